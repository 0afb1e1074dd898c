import type { ErrorCounts } from '../../../alignment/errorCounts.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import type { Decomposition } from '../../../fusion/decomposition.ts';
import { summarizeEnsemble, type FusionSummary } from '../../../fusion/ensembleSummary.ts';
import { describeInput, listPlannedInputs } from '../../../inputs/plannedInputs.ts';
import { getBreakdowns } from '../../../metrics/breakdown/breakdowns.ts';
import { computeInterval, getBootstrap } from '../../../metrics/comparison/bootstrapIntervals.ts';
import { sumByGroup } from '../../../metrics/comparison/resamplingGroups.ts';
import type { MetricScore, Metric, RateDefinition } from '../../../metrics/metric.ts';
import { listSupportedMetrics, requireMetric } from '../../../metrics/metricRegistry.ts';
import { getMetricScores } from '../../../metrics/metricScores.ts';
import { computeListErrors } from '../../../metrics/nbestListErrors.ts';
import { WORD_ERROR_RATE } from '../../../metrics/wordErrorRate.ts';
import { bootstrapRates, type Interval } from '../../../numeric/significance/bootstrap.ts';
import { getPathSettingNames, pickSettings } from '../../../settings/settings.ts';
import { createMetricColumnKey } from '../live/tableColumns.ts';

export interface SystemTotals {
  readonly name: string;
  /** The key of its column in the utterance table. */
  readonly key: string;
  readonly file: string;
  readonly words: number;
  /** Null without a reference. */
  readonly counts: MetricScore | null;
  readonly missingUtterances: number;
  readonly extraUtterances: number;
}

interface MetricOption {
  readonly name: string;
  readonly rateName: string;
}

interface InputDescription {
  readonly text: string;
  /** Why the file has its role, format and pairing, one per line. */
  readonly reasons: string;
}

/** `rateName`, and the `key` and `counts` of each system, are those of `metric`. */
export interface Totals {
  readonly metric: Pick<Metric, 'name' | 'unit' | 'counts' | 'countsAlignmentErrors'> & {
    readonly rates: readonly Omit<RateDefinition, 'compute'>[];
  };
  /** The metrics that the files support. The first is the default. */
  readonly metricOptions: readonly MetricOption[];
  /** The settings that produced the results, as name-value pairs. */
  readonly settings: readonly (readonly [string, string])[];
  readonly inputs: readonly InputDescription[];
  readonly rateName: string;
  readonly tokenNoun: string;
  readonly referenceFile: string | null;
  readonly utterances: number;
  /** The number of utterances that have an alignment. An exported file may include only the worst. */
  readonly includedUtteranceCount: number;
  /** The file that the user opened comes first. */
  readonly systems: readonly SystemTotals[];
}

export interface FusionTotals extends Decomposition {
  readonly method: string;
  /** The maximum number of hypotheses that vote in one utterance. */
  readonly hypotheses: number;
  /** The files that they come from. */
  readonly files: readonly string[];
  readonly slots: number;
  readonly counts: ErrorCounts | null;
  readonly oracleErrorRate: number | null;
  readonly oracleErrors: number | null;
  readonly interval: Interval | null;
  readonly oracleInterval: Interval | null;
}

export interface ListOracle {
  readonly name: string;
  readonly entries: number;
  readonly counts: ErrorCounts;
}

export interface GroupRates {
  readonly value: string | null;
  readonly utterances: number;
  readonly words: number;
  /** For each system. */
  readonly rates: readonly (number | null)[];
}

export interface BreakdownRates {
  readonly name: string;
  readonly groups: readonly GroupRates[];
  readonly note?: string;
}

/** Reports are shared with others, so they name files without their directories. */
export function getFileName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

export function computeTotals(evaluation: Evaluation, metric: Metric): Totals {
  const { settings, reference, utteranceIds } = evaluation;
  const reportedSettings = pickSettings(settings, ['text', 'alignment', 'evidence']);
  const pathNames: readonly string[] = getPathSettingNames();
  const { name, unit, counts, countsAlignmentErrors } = metric;
  const rates = metric.rates.map(({ key, heading }) => ({ key, heading }));
  return {
    metric: { name, unit, counts, countsAlignmentErrors, rates },
    metricOptions: listSupportedMetrics(evaluation).map((option) => ({
      name: option.name,
      rateName: option.getHeadings(settings).errorRate,
    })),
    settings: Object.entries(reportedSettings)
      .filter(([, value]) => value !== false)
      .map(([name, value]) => [
        name,
        pathNames.includes(name) ? getFileName(String(value)) : String(value),
      ]),
    inputs: describeInputs(evaluation),
    rateName: metric.getHeadings(settings).errorRate,
    tokenNoun: { word: 'word', char: 'character', mixed: 'token' }[settings.unit],
    referenceFile:
      evaluation.references.map(({ transcript }) => getFileName(transcript.path)).join(', ') ||
      null,
    utterances: utteranceIds.length,
    includedUtteranceCount: utteranceIds.length,
    systems: evaluation.systems.map(({ name, transcript, tokenized, coverage }, index) => ({
      name,
      key: createMetricColumnKey(metric, name),
      file: getFileName(transcript.path),
      words: tokenized.tokens.length,
      counts: reference ? getMetricScores(evaluation, metric)[index].computeTotal() : null,
      missingUtterances: coverage.missingUtterances,
      extraUtterances: coverage.extraUtterances,
    })),
  };
}

function describeInputs({ plan, systems }: Evaluation): InputDescription[] {
  // The report uses the sidecar files, which are listed only once they have been searched for.
  void plan.sidecarFiles.value;
  const inputs = listPlannedInputs(plan);
  return inputs.map((input) => {
    const fileName = getFileName(input.path);
    const isAmbiguous = inputs.some(
      ({ path }) => path !== input.path && getFileName(path) === fileName,
    );
    const system = systems.find(({ transcript }) => transcript.path === input.path);
    const path = isAmbiguous && system ? `${fileName} of ${system.name}` : fileName;
    const reasons = Object.entries(input.reasons).flatMap(([decision, reason]) =>
      reason ? `${decision}: ${reason}` : [],
    );
    return { text: describeInput({ ...input, path }), reasons: reasons.join('\n') };
  });
}

export function computeFusionTotals(evaluation: Evaluation): FusionTotals | null {
  const { ensemble, settings } = evaluation;
  if (!ensemble) {
    return null;
  }
  const ensembleSummary = summarizeEnsemble(ensemble);
  const { averageError, diversity, approximateError, slots, fused } = ensembleSummary;
  const paths = new Set(ensemble.members.map(({ tokenized }) => tokenized.transcript.path));
  return {
    method: settings.method,
    hypotheses: ensemble.members.length,
    files: Array.from(paths, getFileName),
    averageError,
    diversity,
    approximateError,
    slots,
    counts: fused,
    oracleErrorRate: ensembleSummary.oracleErrorRate,
    oracleErrors: ensembleSummary.oracleErrors,
    interval: computeFusedInterval(evaluation, ({ fused }) => fused?.errors),
    oracleInterval: computeFusedInterval(evaluation, ({ oracleErrors }) => oracleErrors),
  };
}

/**
 * Uses the same resampling as the systems. Null if that is by blocks, which cross utterance
 * boundaries.
 */
function computeFusedInterval(
  evaluation: Evaluation,
  getErrorCount: (summary: FusionSummary) => number | null | undefined,
): Interval | null {
  const bootstrap = evaluation.reference && getBootstrap(evaluation, WORD_ERROR_RATE);
  if (!bootstrap?.groupByUnit) {
    return null;
  }
  const { groupByUnit, resampling } = bootstrap;
  const { utterances } = summarizeEnsemble(evaluation.ensemble!);
  const errorCounts = utterances.map((summary) => getErrorCount(summary) ?? 0);
  const referenceLengths = utterances.map(({ fused }) => fused?.referenceLength ?? 0);
  const numerators = sumByGroup(errorCounts, groupByUnit, resampling.groups);
  const denominators = sumByGroup(referenceLengths, groupByUnit, resampling.groups);
  const [replicates] = bootstrapRates([{ numerators, denominators }], resampling.seed);
  return computeInterval(replicates, resampling);
}

export function computeListOracles(evaluation: Evaluation): ListOracle[] {
  return evaluation.systems.flatMap((system) => {
    const list = computeListErrors(evaluation, system);
    return list && list.entries > 1
      ? { name: system.name, entries: list.entries, counts: list.oracle }
      : [];
  });
}

/** Conditions come first, since they have few values and speakers many. */
export function computeBreakdownRates(
  evaluation: Evaluation,
  metricName: string,
): BreakdownRates[] {
  const breakdowns = evaluation.reference
    ? getBreakdowns(evaluation, requireMetric(evaluation, metricName))
    : [];
  return breakdowns
    .filter(({ rows }) => rows.length > 1)
    .sort((a, b) => Number(a.source === 'speaker') - Number(b.source === 'speaker'))
    .map(({ name, rows, note }) => ({
      name,
      note,
      groups: rows.map(({ value, utterances, counts }) => ({
        value,
        utterances: utterances.length,
        words: counts[0].referenceLength,
        rates: counts.map(({ errorRate }) => errorRate),
      })),
    }));
}
