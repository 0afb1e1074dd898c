import type { Interval } from '../../numeric/significance/bootstrap.ts';
import type { PairTests } from './pairTests.ts';
import type { ResamplingUnit } from './resamplingGroups.ts';

const SIGNIFICANCE_LEVEL = 0.05;

/**
 * With fewer segments, the exact p-value exceeds 0.05 even if all favour one system, regardless of
 * the normal approximation.
 */
const MIN_DIFFERING_SEGMENTS = 6;

export interface SignificanceResult {
  /** The name of the significantly better system; null when the result is inconclusive. */
  readonly better: string | null;
  /** The result as a sentence for the user. */
  readonly verdict: string;
}

interface PairStatistics {
  readonly first: string;
  readonly second: string;
  readonly difference: number | null;
  readonly interval: Interval | null;
  readonly tests: PairTests;
}

/** MAPSSWE treats segments as independent, so the interval over whole groups must agree with it. */
export function assessSignificance(
  statistics: PairStatistics,
  unit: ResamplingUnit,
): SignificanceResult {
  const { first, second, difference, interval, tests } = statistics;
  const createInconclusiveResult = (message: string): SignificanceResult => ({
    better: null,
    verdict: message,
  });
  if (difference === null) {
    return createInconclusiveResult(
      'The reference has no words, so there are no rates to compare.',
    );
  }
  if (difference === 0) {
    return createInconclusiveResult(`${first} and ${second} have the same error rate.`);
  }
  const [betterSystem, worseSystem] = difference < 0 ? [first, second] : [second, first];
  const points = 100 * Math.abs(difference);
  const margin = `${points < 0.01 ? 'less than 0.01' : points.toFixed(2)} points`;
  const marginText = `${betterSystem} is ${margin} ahead of ${worseSystem}`;
  if (!interval || tests.mapsswe.differingSegments < MIN_DIFFERING_SEGMENTS) {
    return createInconclusiveResult(
      `${marginText}, but there is too little data to tell that from chance.`,
    );
  }
  if (tests.mapsswe.adjustedP >= SIGNIFICANCE_LEVEL) {
    return createInconclusiveResult(`${marginText}, but that could be chance.`);
  }
  if (interval.low <= 0 && interval.high >= 0) {
    return createInconclusiveResult(
      `${marginText} on these ${unit}s, but that may not hold for others.`,
    );
  }
  return {
    better: betterSystem,
    verdict: `${betterSystem} is better than ${worseSystem}, by ${margin}: too much to be chance.`,
  };
}
