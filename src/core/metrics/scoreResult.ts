import type { ErrorCounts } from '../alignment/errorCounts.ts';
import type { Problem } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { pickSettings } from '../settings/settings.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import { getBreakdowns } from './breakdown/breakdowns.ts';
import { getGroupings } from './breakdown/utteranceGroupings.ts';
import { computeConfidenceQuality } from './confidenceQuality.ts';
import { getErrorProfile, type Confusion, type KindTotal } from './errors/errorProfile.ts';
import { listMeaningErrors, type MeaningError } from './errors/meaningErrors.ts';
import { requireAlignment } from './errors/requireAlignment.ts';
import type { BaseScore, Metric } from './metric.ts';
import { requireMetric } from './metricRegistry.ts';
import { getMetricScores } from './metricScores.ts';
import { computeListErrors, type ListErrors } from './nbestListErrors.ts';
import { listReferenceSuspects, type ReferenceSuspect } from './referenceSuspects.ts';
import {
  scoreReferencePairs,
  scoreEachReference,
  type ReferenceScore,
} from './references/referenceAlignments.ts';
import { TERM_ERROR_RATE } from './terms/termErrorRate.ts';
import { computeUtteranceScores, type UtteranceScore } from './utteranceScores.ts';
import { WORD_ERROR_RATE, type WordErrorScore } from './wordErrorRate.ts';

const MAX_LISTED_CONFUSIONS = 20;

/** Selects the optional results, which cost more to compute than the totals. */
export interface ScoreOptions {
  /** The names of the metrics to add to each system's `metrics`. */
  readonly metrics?: readonly string[];
  readonly details?: boolean;
  readonly kinds?: boolean;
  readonly breakdown?: boolean;
  /** How many utterances to list for each system, by descending error count. */
  readonly worst?: number;
  /** Lists where all the systems agree against the reference. */
  readonly suspects?: boolean;
  /** Reads each system's sidecar N-best list. Implied for a system whose file is itself a list. */
  readonly oracle?: boolean;
}

export type ListedConfusion = Omit<Confusion, 'utterances'>;

/** Also has the other counts and rates of the metric. */
interface GroupScore extends BaseScore, Partial<Omit<ErrorCounts, keyof BaseScore>> {
  readonly value: string | null;
  readonly utteranceCount: number;
}

interface BreakdownScores {
  readonly name: string;
  readonly groups: readonly GroupScore[];
  readonly note?: string;
}

/** Also has the other counts, the rates and the details of the metric. */
interface MetricResult extends BaseScore {
  readonly breakdowns?: readonly BreakdownScores[];
  /** With `details`: the score of each utterance or recording. */
  readonly units?: readonly (BaseScore & { readonly id: string })[];
  readonly [key: string]: unknown;
}

export interface SystemScore extends WordErrorScore {
  readonly name: string;
  readonly path: string;
  /** The normalised cross entropy of the confidences in the file. */
  readonly nce: number | null;
  readonly eer: number | null;
  readonly missingUtterances: number;
  readonly extraUtterances: number;
  readonly list?: ListErrors;
  /** With several references: the counts against each alone. */
  readonly references?: readonly ReferenceScore[];
  readonly metrics?: Readonly<Record<string, MetricResult>>;
  readonly breakdowns?: readonly BreakdownScores[];
  /** Sorted by descending error count. */
  readonly kinds?: readonly Omit<KindTotal, 'utterances'>[];
  readonly meaningErrors?: readonly MeaningError[];
  readonly topConfusions?: readonly ListedConfusion[];
  readonly topInsertions?: readonly ListedConfusion[];
  readonly topDeletions?: readonly ListedConfusion[];
  readonly utterances?: readonly UtteranceScore[];
  readonly worst?: readonly UtteranceScore[];
}

/** What `misheard score --json` prints. */
export interface ScoreResult {
  readonly settings: ExplicitSettings & { readonly reference: string };
  readonly problems: readonly Problem[];
  readonly systems: readonly SystemScore[];
  readonly suspects?: readonly ReferenceSuspect[];
  /** With several references: each pair of them, the second scored against the first. */
  readonly referencePairs?: readonly (ReferenceScore & { readonly other: string })[];
}

/** Requires a reference. Throws an `InputError` if the files do not support one of the metrics. */
export function computeScoreResult(
  evaluation: Evaluation,
  options: ScoreOptions = {},
): ScoreResult {
  const hasSeveralReferences = evaluation.references.length > 1;
  const systems = evaluation.systems.map((_, systemIndex) =>
    computeSystemScore(evaluation, systemIndex, options),
  );
  const reference = requireAlignment(evaluation, 0).reference.transcript.path;
  const settings = pickSettings(evaluation.settings, [
    'reading',
    'text',
    'alignment',
    'evidence',
    'metrics',
  ]);
  const problems = [
    ...evaluation.problems,
    ...(options.breakdown ? getGroupings(evaluation).problems : []),
  ];
  if (options.breakdown && systems[0].breakdowns?.length === 0) {
    const message =
      'There is no breakdown, because no speakers, STM labels or conditions were found. Pass --conditions.';
    problems.push({ severity: 'warning', message, file: reference });
  }
  return {
    settings: { reference, ...settings },
    problems,
    systems,
    suspects: options.suspects ? listReferenceSuspects(evaluation) : undefined,
    referencePairs: hasSeveralReferences ? scoreReferencePairs(evaluation) : undefined,
  };
}

function computeSystemScore(
  evaluation: Evaluation,
  systemIndex: number,
  options: ScoreOptions,
): SystemScore {
  const system = evaluation.systems[systemIndex];
  const { name, transcript, coverage } = system;
  const alignment = requireAlignment(evaluation, systemIndex);
  const totals: BaseScore = getMetricScores(evaluation, WORD_ERROR_RATE)[
    systemIndex
  ].computeTotal();
  const impliedNames = evaluation.settings.terms === undefined ? [] : [TERM_ERROR_RATE.name];
  const metricResults = [...new Set([...(options.metrics ?? []), ...impliedNames])].map(
    (metricName) => {
      const metric = requireMetric(evaluation, metricName);
      return [metricName, computeMetricResult(evaluation, metric, systemIndex, options)] as const;
    },
  );
  const quality = computeConfidenceQuality(alignment, evaluation.settings.nist ?? false);
  return {
    name,
    path: transcript.path,
    ...(totals as WordErrorScore),
    nce: quality?.nce ?? null,
    eer: quality?.eer ?? null,
    missingUtterances: coverage.missingUtterances,
    extraUtterances: coverage.extraUtterances,
    list:
      options.oracle || transcript.entries.list ? computeListErrors(evaluation, system) : undefined,
    references:
      evaluation.references.length > 1 ? scoreEachReference(evaluation, systemIndex) : undefined,
    metrics: metricResults.length > 0 ? Object.fromEntries(metricResults) : undefined,
    breakdowns: options.breakdown
      ? computeGroupScores(evaluation, WORD_ERROR_RATE, systemIndex)
      : undefined,
    ...(options.kinds ? computeKindScores(evaluation, systemIndex) : {}),
    worst:
      options.worst === undefined
        ? undefined
        : computeUtteranceScores(
            evaluation,
            systemIndex,
            false,
            listWorstUtterances(evaluation, systemIndex, options.worst),
          ),
    utterances: options.details
      ? computeUtteranceScores(evaluation, systemIndex, options.kinds ?? false)
      : undefined,
  };
}

/** Of utterances with equally many errors, the one with the higher rate is worse. */
function listWorstUtterances(evaluation: Evaluation, systemIndex: number, count: number): number[] {
  const scores = getMetricScores(evaluation, WORD_ERROR_RATE)[systemIndex];
  const [errors, lengths] = ['errors', 'referenceLength'].map((key) => scores.getColumn(key));
  return [...errors.keys()]
    .filter((utterance) => errors[utterance] > 0)
    .sort((a, b) => errors[b] - errors[a] || lengths[a] - lengths[b])
    .slice(0, count);
}

function computeMetricResult(
  evaluation: Evaluation,
  metric: Metric,
  systemIndex: number,
  options: ScoreOptions,
): MetricResult {
  const scores = getMetricScores(evaluation, metric)[systemIndex];
  return {
    ...scores.computeTotal(),
    ...scores.getDetails(),
    breakdowns: options.breakdown ? computeGroupScores(evaluation, metric, systemIndex) : undefined,
    units: options.details
      ? scores.units.ids.map((id, unit) => ({ id, ...scores.poolUnits([unit]) }))
      : undefined,
  };
}

function computeGroupScores(
  evaluation: Evaluation,
  metric: Metric,
  systemIndex: number,
): BreakdownScores[] {
  return getBreakdowns(evaluation, metric).map(({ name, rows, note }) => ({
    name,
    note,
    groups: rows.map(({ value, utterances, counts }) => ({
      value,
      utteranceCount: utterances.length,
      ...counts[systemIndex],
    })),
  }));
}

function computeKindScores(evaluation: Evaluation, systemIndex: number): Partial<SystemScore> {
  const profile = getErrorProfile(evaluation, systemIndex);
  const takeTopConfusions = (confusions: readonly Confusion[]): ListedConfusion[] =>
    confusions
      .slice(0, MAX_LISTED_CONFUSIONS)
      .map(({ reference, hypothesis, kind, count, errors }) => ({
        reference,
        hypothesis,
        kind,
        count,
        errors,
      }));
  return {
    kinds: profile.kinds
      .map(({ kind, changesMeaning, events, errors, errorRate }) => ({
        kind,
        changesMeaning,
        events,
        errors,
        errorRate,
      }))
      .sort((a, b) => b.errors - a.errors),
    meaningErrors: listMeaningErrors(evaluation, systemIndex),
    topConfusions: takeTopConfusions(profile.confusions),
    topInsertions: takeTopConfusions(profile.insertions),
    topDeletions: takeTopConfusions(profile.deletions),
  };
}
