import {
  Operation,
  REFERENCE_TOKENS,
  getEditType,
  type Alignment,
} from '../../alignment/alignment.ts';
import { countErrors } from '../../alignment/errorCounts.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import type { GroupedRate } from '../../numeric/significance/bootstrap.ts';
import { getGroupings } from '../breakdown/utteranceGroupings.ts';
import type { Metric } from '../metric.ts';
import { getUnits, factorize, findSharedValues } from '../units.ts';

/** With fewer groups than this, the variance between groups cannot be estimated reliably. */
export const MIN_GROUP_COUNT = 5;

/** In reference tokens. An utterance longer than a block is, in effect, a recording. */
const MAX_BLOCK_LENGTH = 200;
const MIN_BLOCK_LENGTH = 25;
const TARGET_BLOCK_COUNT = 20;

/** For each operation, its contribution to the reference length. */
const REFERENCE_LENGTH_BY_OPERATION = REFERENCE_TOKENS.map(
  (_, operation) => countErrors(Uint8Array.of(operation)).referenceLength,
);

export type ResamplingUnit = 'speaker' | 'recording' | 'utterance' | 'block';

/** The parts of the test set that are assumed to be mutually independent. */
export interface ResamplingGroups {
  readonly unit: ResamplingUnit;
  readonly count: number;
  /** Blocks may cross utterance boundaries; all other groups consist of whole units of the metric. */
  readonly blockLength?: number;
  readonly groupByUnit?: Int32Array;
}

/**
 * Selects the largest unit with at least `MIN_GROUP_COUNT` groups, since errors cluster by speaker
 * and by recording.
 */
export function selectResamplingGroups(evaluation: Evaluation, metric: Metric): ResamplingGroups {
  const { utteranceIds, recordings } = evaluation.utteranceSet;
  const units = getUnits(evaluation, metric.unit);
  const referenceLength = evaluation.references.at(0)?.tokens.length ?? 0;
  const createGroups = (unit: ResamplingUnit, names: readonly string[]): ResamplingGroups => {
    const { distinct, codes } = factorize(names);
    return { unit, count: distinct.length, groupByUnit: codes };
  };
  const unitRecordings = units.ids.map((_, unit) => recordings[units.getUtterances(unit)[0]]);
  const { speakers } = getGroupings(evaluation);
  const unitSpeakers =
    speakers &&
    findSharedValues(units, (utterance) => (speakers[utterance] ? [speakers[utterance]] : []));
  const bySpeaker = unitSpeakers?.some((values) => values.length > 0)
    ? createGroups(
        'speaker',
        unitSpeakers.map((values, unit) => values.at(0) ?? `\0${unitRecordings[unit]}`),
      )
    : undefined;
  if (bySpeaker && bySpeaker.count >= MIN_GROUP_COUNT) {
    return bySpeaker;
  }
  const byRecording = createGroups('recording', unitRecordings);
  if (byRecording.count >= MIN_GROUP_COUNT) {
    const areUtterances =
      metric.unit === 'utterance' &&
      byRecording.count === utteranceIds.length &&
      referenceLength <= MAX_BLOCK_LENGTH * byRecording.count;
    return areUtterances ? { ...byRecording, unit: 'utterance' } : byRecording;
  }
  const targetLength = Math.floor(referenceLength / TARGET_BLOCK_COUNT);
  const blockLength = Math.max(MIN_BLOCK_LENGTH, Math.min(MAX_BLOCK_LENGTH, targetLength));
  const blockCount = Math.floor(referenceLength / blockLength);
  return canDivideUtterances(evaluation, metric) && blockCount >= MIN_GROUP_COUNT
    ? { unit: 'block', count: blockCount, blockLength }
    : createGroups(metric.unit, units.ids);
}

/** Blocks and segments are spans of the reference, so all systems must be aligned with one text. */
export function canDivideUtterances({ references }: Evaluation, metric: Metric): boolean {
  return metric.countsAlignmentErrors === true && references.length === 1;
}

/** Returns the sum of `values`, indexed by unit, in each of `groupCount` groups. */
export function sumByGroup(
  values: ArrayLike<number>,
  groupByUnit: Int32Array,
  groupCount: number,
): Float64Array {
  const sums = new Float64Array(groupCount);
  groupByUnit.forEach((group, unit) => (sums[group] += values[unit]));
  return sums;
}

/** Returns the errors (`numerators`) and reference length (`denominators`) of each block. */
export function countErrorsByBlock(
  { operations }: Alignment,
  { count, blockLength = 1 }: ResamplingGroups,
): GroupedRate {
  const numerators = new Float64Array(count);
  const denominators = new Float64Array(count);
  let position = 0;
  for (const operation of operations) {
    const block = Math.min(count - 1, Math.floor(position / blockLength));
    numerators[block] += Number(getEditType(operation) !== Operation.Correct);
    denominators[block] += REFERENCE_LENGTH_BY_OPERATION[operation];
    position += REFERENCE_TOKENS[operation];
  }
  return { numerators, denominators };
}
