import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { computeNormalTail, computeStudentCriticalValue } from './distributions.ts';

export const RESAMPLE_COUNT = 2000;
export const INTERVAL_LEVEL = 0.95;

/**
 * If there are more groups than this, they are randomly assigned to this many buckets, which are
 * then resampled. This preserves the variance of a total, and makes the running time independent of
 * the corpus size.
 */
const MAX_BUCKETS = 1000;

/**
 * The numerator and denominator of a pooled rate in each group, such as errors and words per
 * speaker.
 */
export interface GroupedRate {
  readonly numerators: ArrayLike<number>;
  readonly denominators: ArrayLike<number>;
}

export interface Interval {
  readonly low: number;
  readonly high: number;
}

type Random = ReturnType<typeof xoroshiro128plus>;

/**
 * Each rate's value in every resample of the groups (Bisani and Ney, 2004). All rates see the same
 * resamples, so their differences are paired. A resample whose denominator is zero gives NaN.
 */
export function bootstrapRates(rates: readonly GroupedRate[], seed: number): Float64Array[] {
  const random = xoroshiro128plus(seed);
  // The generator's first outputs are correlated with a small seed.
  random.jump();
  const groupCount = rates[0]?.numerators.length ?? 0;
  const bucketCount = Math.min(groupCount, MAX_BUCKETS);
  const buckets = assignBuckets(groupCount, bucketCount, random);
  const sumByBucket = (values: ArrayLike<number>): Float64Array => {
    const totals = new Float64Array(bucketCount);
    buckets.forEach((bucket, group) => (totals[bucket] += values[group]));
    return totals;
  };
  const numerators = rates.map((rate) => sumByBucket(rate.numerators));
  const denominators = rates.map((rate) => sumByBucket(rate.denominators));
  const replicates = rates.map(() => new Float64Array(RESAMPLE_COUNT));
  const sampleIndices = new Int32Array(bucketCount);
  for (let resample = 0; resample < RESAMPLE_COUNT; resample++) {
    drawSampleIndices(sampleIndices, random);
    for (let rate = 0; rate < rates.length; rate++) {
      replicates[rate][resample] = computePooledRate(
        numerators[rate],
        denominators[rate],
        sampleIndices,
      );
    }
  }
  return replicates;
}

/**
 * The 95% interval; null if there is nothing to resample. Plain percentiles are too narrow for a
 * few groups, so they are moved outwards as in Hesterberg's (2015) expanded percentile interval.
 */
export function computePercentileInterval(
  replicates: Float64Array,
  groupCount: number,
): Interval | null {
  const sorted = replicates.filter(Number.isFinite).sort();
  if (groupCount < 2 || sorted.length === 0) {
    return null;
  }
  const degreesOfFreedom = groupCount - 1;
  const tail = computeNormalTail(
    Math.sqrt(groupCount / degreesOfFreedom) * computeStudentCriticalValue(degreesOfFreedom),
  );
  const tailCount = Math.floor(tail * sorted.length);
  return { low: sorted[tailCount], high: sorted[sorted.length - 1 - tailCount] };
}

/** Returns each group's bucket. Bucket sizes differ by at most one group. */
function assignBuckets(groupCount: number, bucketCount: number, random: Random): Int32Array {
  const buckets = new Int32Array(groupCount);
  for (let group = 0; group < groupCount; group++) {
    const swapIndex = uniformInt(random, 0, group);
    buckets[group] = buckets[swapIndex];
    buckets[swapIndex] = group % bucketCount;
  }
  return buckets;
}

function drawSampleIndices(sampleIndices: Int32Array, random: Random): void {
  // Scaling avoids the divisions of `uniformInt`; its bias is below one in a million.
  const scale = sampleIndices.length / 2 ** 32;
  for (let index = 0; index < sampleIndices.length; index++) {
    sampleIndices[index] = (random.next() >>> 0) * scale;
  }
}

function computePooledRate(
  numerators: Float64Array,
  denominators: Float64Array,
  sampleIndices: Int32Array,
): number {
  let numerator = 0;
  let denominator = 0;
  for (let index = 0; index < sampleIndices.length; index++) {
    numerator += numerators[sampleIndices[index]];
    denominator += denominators[sampleIndices[index]];
  }
  return denominator === 0 ? NaN : numerator / denominator;
}
