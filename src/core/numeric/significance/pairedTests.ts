import { computeBinomialTail, computeNormalTail } from './distributions.ts';

// Every p-value is two-sided, and is 1 when nothing differs.

/**
 * Up to this sample size, the exact distribution of the rank sum takes at most a few milliseconds.
 */
const MAX_EXACT_WILCOXON_SIZE = 100;

export interface SignTest {
  readonly positive: number;
  readonly negative: number;
  readonly ties: number;
  readonly p: number;
}

export interface WilcoxonTest {
  readonly positiveRankSum: number;
  readonly negativeRankSum: number;
  readonly exact: boolean;
  readonly p: number;
}

export interface MatchedPairsTest {
  /** Null when the differences do not vary. */
  readonly z: number | null;
  readonly p: number;
}

/** The exact binomial test on the items that are wrong in only one of two systems. */
export function computeMcNemarPValue(onlyFirst: number, onlySecond: number): number {
  if (Math.abs(onlyFirst - onlySecond) <= 1) {
    return 1;
  }
  return 2 * computeBinomialTail(Math.min(onlyFirst, onlySecond), onlyFirst + onlySecond);
}

/** The exact sign test. Ties have no direction, so they are excluded. */
export function runSignTest(differences: readonly number[]): SignTest {
  const positive = differences.filter((difference) => difference > 0).length;
  const negative = differences.filter((difference) => difference < 0).length;
  const ties = differences.length - positive - negative;
  return { positive, negative, ties, p: computeMcNemarPValue(positive, negative) };
}

/** The signed-rank test. Zeros are excluded, and equal magnitudes get their mean rank. */
export function runWilcoxonTest(differences: readonly number[]): WilcoxonTest {
  const sorted = differences.filter((difference) => difference !== 0);
  sorted.sort((a, b) => Math.abs(a) - Math.abs(b));
  const ranks = computeMeanRanks(sorted.map(Math.abs));
  const positiveRankSum = sum(ranks.filter((_, index) => sorted[index] > 0));
  const negativeRankSum = sum(ranks) - positiveRankSum;
  const exact = ranks.length <= MAX_EXACT_WILCOXON_SIZE;
  const deviation = Math.sqrt(sum(ranks.map((rank) => rank * rank)));
  const tail = exact
    ? computeRankSumTail(ranks, Math.min(positiveRankSum, negativeRankSum))
    : computeNormalTail(Math.abs(positiveRankSum - negativeRankSum) / deviation);
  return { positiveRankSum, negativeRankSum, exact, p: Math.min(1, 2 * tail) };
}

/**
 * Gillick and Cox (1989). If all differences are equal, z is undefined and the sign test is used.
 */
export function runMatchedPairsTest(differences: readonly number[]): MatchedPairsTest {
  if (differences.every((difference) => difference === differences[0])) {
    return { z: null, p: runSignTest(differences).p };
  }
  const count = differences.length;
  const mean = sum(differences) / count;
  const variance = sum(differences.map((difference) => (difference - mean) ** 2)) / (count - 1);
  const z = mean / Math.sqrt(variance / count);
  return { z, p: 2 * computeNormalTail(Math.abs(z)) };
}

/** Holm's (1979) adjustment for testing all of these at once, in the order given. */
export function applyHolmCorrection(pValues: readonly number[]): number[] {
  const order = [...pValues.keys()].sort((a, b) => pValues[a] - pValues[b]);
  const adjusted = [...pValues];
  let runningMax = 0;
  order.forEach((index, rank) => {
    runningMax = Math.max(runningMax, (pValues.length - rank) * pValues[index]);
    adjusted[index] = Math.min(1, runningMax);
  });
  return adjusted;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function computeMeanRanks(sorted: readonly number[]): number[] {
  const ranks = new Array<number>(sorted.length);
  let start = 0;
  for (let end = 1; end <= sorted.length; end++) {
    if (sorted[end] !== sorted[start]) {
      ranks.fill((start + 1 + end) / 2, start, end);
      start = end;
    }
  }
  return ranks;
}

/**
 * The probability that the sum of `ranks`, each included with probability 1/2, is at most `limit`.
 */
function computeRankSumTail(ranks: readonly number[], limit: number): number {
  // Mean ranks are multiples of 1/2, so `subsetCounts` is indexed by twice the sum.
  const subsetCounts = new Float64Array(2 * limit + 1);
  subsetCounts[0] = 1;
  for (const rank of ranks) {
    for (let doubledSum = 2 * limit; doubledSum >= 2 * rank; doubledSum--) {
      subsetCounts[doubledSum] += subsetCounts[doubledSum - 2 * rank];
    }
  }
  return subsetCounts.reduce((total, count) => total + count) / 2 ** ranks.length;
}
