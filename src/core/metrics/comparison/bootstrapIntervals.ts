import type { Evaluation } from '../../corpus/evaluation.ts';
import {
  RESAMPLE_COUNT,
  INTERVAL_LEVEL,
  bootstrapRates,
  computePercentileInterval,
  type GroupedRate,
  type Interval,
} from '../../numeric/significance/bootstrap.ts';
import { DEFAULT_SEED } from '../../settings/settings.ts';
import { requireAlignment } from '../errors/requireAlignment.ts';
import { requireMetric } from '../metricRegistry.ts';
import { cachePerMetric, getMetricScores } from '../metricScores.ts';
import { WORD_ERROR_RATE } from '../wordErrorRate.ts';
import {
  MIN_GROUP_COUNT,
  selectResamplingGroups,
  countErrorsByBlock,
  sumByGroup,
  type ResamplingUnit,
} from './resamplingGroups.ts';

/** The parameters of the bootstrap that produced the intervals. */
export interface Resampling {
  readonly unit: ResamplingUnit;
  /** How many speakers, recordings, utterances or blocks there are. */
  readonly groups: number;
  /** In reference tokens. */
  readonly blockLength?: number;
  readonly resamples: number;
  readonly level: number;
  readonly seed: number;
}

export interface Intervals {
  readonly resampling: Resampling;
  /**
   * The confidence interval of each system's error rate; null when there are too few groups to
   * resample.
   */
  readonly intervals: readonly (Interval | null)[];
}

/** For each system, its errors in each group and its error rate in each resample. */
export const getBootstrap = cachePerMetric((evaluation, metric) => {
  const groups = selectResamplingGroups(evaluation, metric);
  const { unit, count, blockLength, groupByUnit } = groups;
  const seed = evaluation.settings.seed ?? DEFAULT_SEED;
  const errors = getMetricScores(evaluation, metric).map((scores, systemIndex): GroupedRate => {
    if (!groupByUnit) {
      return countErrorsByBlock(requireAlignment(evaluation, systemIndex), groups);
    }
    return {
      numerators: sumByGroup(scores.getColumn('errors'), groupByUnit, count),
      denominators: sumByGroup(scores.getColumn('referenceLength'), groupByUnit, count),
    };
  });
  const resampling: Resampling = {
    unit,
    groups: count,
    blockLength,
    resamples: RESAMPLE_COUNT,
    level: INTERVAL_LEVEL,
    seed,
  };
  return { resampling, groupByUnit, errors, replicates: bootstrapRates(errors, seed) };
});

export function computeInterval(
  replicates: Float64Array,
  { groups }: Pick<Resampling, 'groups'>,
): Interval | null {
  return groups < MIN_GROUP_COUNT ? null : computePercentileInterval(replicates, groups);
}

/** A system's interval does not depend on which other systems are evaluated with it. */
export function computeIntervals(
  evaluation: Evaluation,
  metricName = WORD_ERROR_RATE.name,
): Intervals {
  const { resampling, replicates } = getBootstrap(
    evaluation,
    requireMetric(evaluation, metricName),
  );
  return {
    resampling,
    intervals: replicates.map((systemReplicates) => computeInterval(systemReplicates, resampling)),
  };
}
