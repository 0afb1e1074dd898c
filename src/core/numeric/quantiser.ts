import * as v from 'valibot';
import { findLastIndexAtMost } from '../base/binarySearch.ts';

/** More values than this are represented by evenly spaced order statistics. */
const MAX_POINTS = 4096;

/** The boundaries between levels, in ascending order. */
export const quantiserSchema = v.array(v.pipe(v.number(), v.finite()));
export type Quantiser = v.InferOutput<typeof quantiserSchema>;

/**
 * k-means in one dimension, where dynamic programming finds the optimum and needs no seed (Wang
 * and Song, 2011). Missing values are ignored. Few distinct values give fewer levels.
 */
export function trainQuantiser(values: ArrayLike<number>, levelCount = 10): Quantiser {
  const points = sampleOrderStatistics(values);
  const levels = Math.min(levelCount, new Set(points).size);
  const moments = new CumulativeMoments(points);
  let costs = Float64Array.from({ length: points.length + 1 }, (_, end) =>
    moments.computeSquaredError(0, end),
  );
  const lastStarts: Int32Array[] = [];
  for (let level = 1; level < levels; level++) {
    const added = addLevel(costs, moments);
    costs = added.costs;
    lastStarts.unshift(added.starts);
  }
  const means: number[] = [];
  let end = points.length;
  for (const starts of lastStarts) {
    means.unshift(moments.computeMean(starts[end], end));
    end = starts[end];
  }
  means.unshift(moments.computeMean(0, end));
  return means.slice(1).map((mean, level) => (means[level] + mean) / 2);
}

/** Returns the zero-based level with the nearest mean, or −1 for a missing value. */
export function quantiseValue(quantiser: Quantiser, value: number): number {
  return Number.isNaN(value) ? -1 : findLastIndexAtMost(quantiser, value) + 1;
}

function sampleOrderStatistics(values: ArrayLike<number>): Float64Array {
  const sorted = Float64Array.from(values).filter(Number.isFinite).sort();
  const length = Math.min(sorted.length, MAX_POINTS);
  const stride = sorted.length / length;
  return Float64Array.from({ length }, (_, index) => sorted[Math.floor((index + 0.5) * stride)]);
}

/** For each prefix of the points, its cost with one more level and where that level starts. */
function addLevel(
  previousCosts: Float64Array,
  moments: CumulativeMoments,
): { costs: Float64Array<ArrayBuffer>; starts: Int32Array } {
  const costs = new Float64Array(previousCosts.length).fill(Infinity);
  const starts = new Int32Array(previousCosts.length);
  // The optimal start is non-decreasing in the prefix length, which allows divide and conquer.
  const solveRange = (
    firstEnd: number,
    lastEnd: number,
    minStart: number,
    maxStart: number,
  ): void => {
    if (firstEnd > lastEnd) {
      return;
    }
    const end = (firstEnd + lastEnd) >> 1;
    starts[end] = minStart;
    for (let start = minStart; start <= Math.min(maxStart, end - 1); start++) {
      const cost = previousCosts[start] + moments.computeSquaredError(start, end);
      if (cost < costs[end]) {
        costs[end] = cost;
        starts[end] = start;
      }
    }
    solveRange(firstEnd, end - 1, minStart, starts[end]);
    solveRange(end + 1, lastEnd, starts[end], maxStart);
  };
  solveRange(2, previousCosts.length - 1, 1, previousCosts.length - 2);
  return { costs, starts };
}

class CumulativeMoments {
  private readonly sums = [0];
  private readonly squares = [0];
  /** Subtracted from every point, so that the squares keep their precision. */
  private readonly median: number;

  constructor(sorted: Float64Array) {
    this.median = sorted[sorted.length >> 1];
    sorted.forEach((point, index) => {
      this.sums.push(this.sums[index] + (point - this.median));
      this.squares.push(this.squares[index] + (point - this.median) ** 2);
    });
  }

  computeMean(start: number, end: number): number {
    return this.median + (this.sums[end] - this.sums[start]) / (end - start);
  }

  /** The sum of squared distances from the mean. */
  computeSquaredError(start: number, end: number): number {
    const total = this.sums[end] - this.sums[start];
    return this.squares[end] - this.squares[start] - (total * total) / (end - start);
  }
}
