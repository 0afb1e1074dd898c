import type { PairSummary } from '../../src/protocol/report.ts';

const negateValue = (value: number | null): number | null => (value === null ? null : 0 - value);

/** Swaps the two systems. The verdict and the p-values do not depend on their order. */
export function reversePair(pair: PairSummary): PairSummary {
  const { first, second, difference, interval, kinds, wins } = pair;
  return {
    ...pair,
    first: second,
    second: first,
    difference: negateValue(difference),
    interval: interval && { low: 0 - interval.high, high: 0 - interval.low },
    kinds: kinds.map((row) => ({
      ...row,
      firstErrors: row.secondErrors,
      secondErrors: row.firstErrors,
      difference: negateValue(row.difference),
    })),
    wins: [wins[1], wins[0]],
  };
}
