import type { Evaluation } from '../../corpus/evaluation.ts';
import type { MetricScore, Units } from '../metric.ts';
import { cachePerMetric, getMetricScores, type MetricScores } from '../metricScores.ts';
import { getUnits, findSharedValues } from '../units.ts';
import { WORD_ERROR_RATE } from '../wordErrorRate.ts';
import { binValues } from './binValues.ts';
import { countBySpeaker, needsSpeakersByWord } from './speakerBreakdown.ts';
import { getGroupings } from './utteranceGroupings.ts';
import type { UtteranceValues } from './utteranceSpeakers.ts';

/** Matches the names of id columns, whose numeric values must not be binned. */
const ID_COLUMN_PATTERN = /^(speaker|spk|id)$|[ _-]id$|^(speaker|spk)id$/i;

const WRONG_SPEAKER_NOTE =
  'By speaker, a correct word that was given to another speaker counts as an error. In the total it does not.';

export interface BreakdownRow {
  /** A speaker, label, value or range of values; null for the utterances that have none. */
  readonly value: string | null;
  readonly utterances: readonly number[];
  /** For each system, pooled over the utterances. */
  readonly counts: readonly MetricScore[];
}

export interface Breakdown {
  /** `speaker`, `label`, or the name of a condition. */
  readonly name: string;
  readonly source: 'speaker' | 'label' | 'condition';
  /** They sum to the totals, unless an utterance has several labels or there is a `note`. */
  readonly rows: readonly BreakdownRow[];
  readonly note?: string;
}

/** One way to group the utterances. */
interface BreakdownKey extends Pick<Breakdown, 'name' | 'source'> {
  readonly getValues: (utterance: number) => readonly string[];
}

/** Does not require a reference. */
export function listBreakdownKeys(evaluation: Evaluation): BreakdownKey[] {
  const { speakers, labels, conditions } = getGroupings(evaluation);
  const keys: BreakdownKey[] = [];
  const createListGetter = (values: UtteranceValues) => (utterance: number) =>
    values[utterance] ? [values[utterance]] : [];
  if (speakers) {
    keys.push({ name: 'speaker', source: 'speaker', getValues: createListGetter(speakers) });
  }
  if (labels) {
    keys.push({ name: 'label', source: 'label', getValues: (utterance) => labels[utterance] });
  }
  for (const [name, values] of conditions) {
    if (values !== speakers) {
      const groupValues = ID_COLUMN_PATTERN.test(name) ? values : binValues(values);
      keys.push({ name, source: 'condition', getValues: createListGetter(groupValues) });
    }
  }
  return keys;
}

/**
 * A recording is in a group only if all its utterances are. A breakdown in which no unit has a
 * value is omitted, such as that by speaker for recordings of conversations.
 */
export const getBreakdowns = cachePerMetric((evaluation, metric): readonly Breakdown[] => {
  const units = getUnits(evaluation, metric.unit);
  const scores = getMetricScores(evaluation, metric);
  const isByWord = metric === WORD_ERROR_RATE && needsSpeakersByWord(evaluation);
  const breakdowns = listBreakdownKeys(evaluation)
    .filter(({ source }) => !(isByWord && source === 'speaker'))
    .map(({ name, source, getValues }) => ({
      name,
      source,
      rows: computeRows(scores, units, findSharedValues(units, getValues)),
    }))
    .filter(({ rows }) => metric.unit === 'utterance' || rows.some(({ value }) => value !== null));
  return isByWord ? [computeSpeakerBreakdown(evaluation, scores), ...breakdowns] : breakdowns;
});

function computeSpeakerBreakdown(
  evaluation: Evaluation,
  scores: readonly MetricScores[],
): Breakdown {
  const rows = countBySpeaker(evaluation).map(({ speaker, utterances, counts }) => ({
    value: speaker,
    utterances,
    counts: counts.map((systemCounts, index) => scores[index].addRates(systemCounts)),
  }));
  const hasWrongSpeakers = rows.some(({ counts }) => counts.some((score) => score.wrongSpeaker));
  return {
    name: 'speaker',
    source: 'speaker',
    rows: rows.sort((a, b) => compareValues(a.value, b.value)),
    note: hasWrongSpeakers ? WRONG_SPEAKER_NOTE : undefined,
  };
}

function computeRows(
  scores: readonly MetricScores[],
  units: Units,
  valueLists: readonly (readonly string[])[],
): BreakdownRow[] {
  const membersByValue = new Map<string | null, number[]>();
  valueLists.forEach((values, unit) => {
    for (const value of values.length === 0 ? [null] : new Set(values)) {
      const members = membersByValue.get(value) ?? [];
      members.push(unit);
      membersByValue.set(value, members);
    }
  });
  const rows = Array.from(membersByValue, ([value, members]) => ({
    value,
    utterances: members.flatMap((unit) => units.getUtterances(unit)),
    counts: scores.map((systemScores) => systemScores.poolUnits(members)),
  }));
  return rows.sort((a, b) => compareValues(a.value, b.value));
}

/** Orders numbers and ranges numerically, then other strings, then null. */
function compareValues(first: string | null, second: string | null): number {
  if (first === null || second === null) {
    return Number(first === null) - Number(second === null);
  }
  const getNumericKey = (value: string): number =>
    /^-?\.?\d/.test(value) ? parseFloat(value) : Infinity;
  return getNumericKey(first) - getNumericKey(second) || (first < second ? -1 : 1);
}
