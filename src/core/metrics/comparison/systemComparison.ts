import type { ErrorCounts } from '../../alignment/errorCounts.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import type { Interval } from '../../numeric/significance/bootstrap.ts';
import { getErrorProfile } from '../errors/errorProfile.ts';
import { requireAlignment } from '../errors/requireAlignment.ts';
import type { ErrorKind } from '../kinds/errorKind.ts';
import type { BaseScore, Metric } from '../metric.ts';
import { requireMetric } from '../metricRegistry.ts';
import { cachePerMetric, getMetricScores } from '../metricScores.ts';
import { getUnits } from '../units.ts';
import { WORD_ERROR_RATE } from '../wordErrorRate.ts';
import {
  getBootstrap,
  computeInterval,
  computeIntervals,
  type Resampling,
} from './bootstrapIntervals.ts';
import {
  adjustForMultiplePairs,
  testPair,
  type SystemErrorCounts,
  type PairTests,
} from './pairTests.ts';
import { canDivideUtterances } from './resamplingGroups.ts';
import { assessSignificance, type SignificanceResult } from './significanceResult.ts';

const MAX_CHANGED_UNITS = 20;

/** Also has the other counts and rates of the metric. */
interface ComparedSystem extends BaseScore, Partial<Omit<ErrorCounts, keyof BaseScore>> {
  readonly name: string;
  readonly interval: Interval | null;
  readonly missingUtterances: number;
  readonly extraUtterances: number;
}

export interface KindDifference {
  readonly kind: ErrorKind;
  readonly firstErrors: number;
  readonly secondErrors: number;
  /** Over all kinds, these sum to the pair's difference. */
  readonly difference: number | null;
}

/** An utterance, or a recording if that is the unit of the metric. */
export interface ChangedUnit {
  /** The index of its first utterance. */
  readonly utterance: number;
  readonly id: string;
  readonly firstErrors: number;
  readonly secondErrors: number;
}

export interface PairComparison extends SignificanceResult {
  readonly first: string;
  readonly second: string;
  readonly firstIndex: number;
  readonly secondIndex: number;
  /** The error rate of `first` minus that of `second`: negative when `first` is better. */
  readonly difference: number | null;
  readonly interval: Interval | null;
  readonly tests: PairTests;
  /** Sorted by descending absolute difference. Empty if the errors of the metric have no kinds. */
  readonly kinds: readonly KindDifference[];
  /** The first `MAX_CHANGED_UNITS` results of {@link findChangedUnits}. */
  readonly mostChanged: readonly ChangedUnit[];
}

export interface Comparison {
  /** The name of the metric that is compared. */
  readonly metric: string;
  readonly resampling: Resampling;
  readonly systems: readonly ComparedSystem[];
  /** Every pair, in the order in which the systems were given. */
  readonly pairs: readonly PairComparison[];
}

const getSystemErrorCounts = cachePerMetric((evaluation, metric): SystemErrorCounts[] =>
  getMetricScores(evaluation, metric).map((scores, index) => ({
    alignment: canDivideUtterances(evaluation, metric)
      ? requireAlignment(evaluation, index)
      : undefined,
    byUnit: scores.getColumn('errors'),
    byGroup: getBootstrap(evaluation, metric).errors[index],
  })),
);

/** Throws an `InputError` if the metric is unknown, or the files do not support it. */
export function compareSystems(
  evaluation: Evaluation,
  metricName = WORD_ERROR_RATE.name,
): Comparison {
  return getComparison(evaluation, requireMetric(evaluation, metricName));
}

const getComparison = cachePerMetric((evaluation, metric): Comparison => {
  const { resampling, intervals } = computeIntervals(evaluation, metric.name);
  const { replicates } = getBootstrap(evaluation, metric);
  const errorCounts = getSystemErrorCounts(evaluation, metric);
  const systems = evaluation.systems.map(({ name, coverage }, index): ComparedSystem => ({
    name,
    ...getMetricScores(evaluation, metric)[index].computeTotal(),
    interval: intervals[index],
    missingUtterances: coverage.missingUtterances,
    extraUtterances: coverage.extraUtterances,
  }));
  const indices = [...systems.keys()];
  const indexPairs = indices.flatMap((first) =>
    indices.slice(first + 1).map((second) => [first, second]),
  );
  const rawTests = indexPairs.map(([first, second], pairIndex) => {
    evaluation.progress.report('Comparing', pairIndex / indexPairs.length);
    return testPair(errorCounts[first], errorCounts[second]);
  });
  const pairs = adjustForMultiplePairs(rawTests).map((tests, pairIndex): PairComparison => {
    const [firstIndex, secondIndex] = indexPairs[pairIndex];
    const differences = replicates[firstIndex].map(
      (rate, resampleIndex) => rate - replicates[secondIndex][resampleIndex],
    );
    const pairStatistics = {
      first: systems[firstIndex].name,
      second: systems[secondIndex].name,
      firstIndex,
      secondIndex,
      difference: computeRateDifference(systems[firstIndex], systems[secondIndex]),
      interval: computeInterval(differences, resampling),
      tests,
    };
    const changedUnits = findChangedUnits(evaluation, metric, firstIndex, secondIndex);
    return {
      ...pairStatistics,
      ...assessSignificance(pairStatistics, resampling.unit),
      kinds: metric.countsAlignmentErrors
        ? computeKindDifferences(evaluation, firstIndex, secondIndex)
        : [],
      mostChanged: changedUnits.slice(0, MAX_CHANGED_UNITS),
    };
  });
  return { metric: metric.name, resampling, systems, pairs };
});

/** Returns every unit in which the two systems' errors differ, by descending absolute difference. */
function findChangedUnits(
  evaluation: Evaluation,
  metric: Metric,
  firstIndex: number,
  secondIndex: number,
): ChangedUnit[] {
  const errorCounts = getSystemErrorCounts(evaluation, metric);
  const units = getUnits(evaluation, metric.unit);
  const changed: ChangedUnit[] = [];
  units.ids.forEach((id, unit) => {
    const firstErrors = errorCounts[firstIndex].byUnit[unit];
    const secondErrors = errorCounts[secondIndex].byUnit[unit];
    if (firstErrors !== secondErrors) {
      changed.push({ utterance: units.getUtterances(unit)[0], id, firstErrors, secondErrors });
    }
  });
  return changed.sort(compareByLargestChange);
}

function computeKindDifferences(
  evaluation: Evaluation,
  firstIndex: number,
  secondIndex: number,
): KindDifference[] {
  const secondKinds = getErrorProfile(evaluation, secondIndex).kinds;
  const differences = getErrorProfile(evaluation, firstIndex).kinds.map((first, index) => ({
    kind: first.kind,
    firstErrors: first.errors,
    secondErrors: secondKinds[index].errors,
    difference: computeRateDifference(first, secondKinds[index]),
  }));
  return differences
    .filter(({ firstErrors, secondErrors }) => firstErrors + secondErrors > 0)
    .sort(compareByLargestChange);
}

type HasErrorRate = Pick<ErrorCounts, 'errorRate'>;
type ErrorCountPair = Pick<ChangedUnit, 'firstErrors' | 'secondErrors'>;

function computeRateDifference(
  { errorRate: first }: HasErrorRate,
  { errorRate: second }: HasErrorRate,
): number | null {
  return first === null || second === null ? null : first - second;
}

function compareByLargestChange(a: ErrorCountPair, b: ErrorCountPair): number {
  return Math.abs(b.firstErrors - b.secondErrors) - Math.abs(a.firstErrors - a.secondErrors);
}
