import type { Evaluation } from '../../../corpus/evaluation.ts';
import type { Resampling } from '../../../metrics/comparison/bootstrapIntervals.ts';
import {
  compareSystems,
  type PairComparison,
  type KindDifference,
} from '../../../metrics/comparison/systemComparison.ts';
import { getMetric } from '../../../metrics/metricRegistry.ts';
import { getUnitErrors } from '../live/liveLists.ts';
import { createLabelledKind, type LabelledKind } from './errorSummary.ts';

/** The p-values in `tests` are two-sided, so they hold for either order of the systems. */
export interface PairSummary extends Pick<
  PairComparison,
  'first' | 'second' | 'difference' | 'interval' | 'tests' | 'verdict'
> {
  readonly resampling: Resampling;
  readonly pairCount: number;
  readonly kinds: readonly (Omit<KindDifference, 'kind'> & LabelledKind)[];
  /** For each of the two systems, the number of units in which it makes fewer errors. */
  readonly wins: readonly [number, number];
}

/** Null without a reference, or unless `first` comes before `second` among the systems. */
export function computePairSummary(
  evaluation: Evaluation,
  first: number,
  second: number,
  metricName: string,
): PairSummary | null {
  const comparison = evaluation.reference && compareSystems(evaluation, metricName);
  const pair = comparison?.pairs.find(
    (candidate) => candidate.firstIndex === first && candidate.secondIndex === second,
  );
  if (!comparison || !pair) {
    return null;
  }
  const { errorsBySystem } = getUnitErrors(evaluation, getMetric(metricName));
  const countWins = (system: number, other: number): number =>
    errorsBySystem[system].filter((errors, unit) => errors < errorsBySystem[other][unit]).length;
  return {
    first: pair.first,
    second: pair.second,
    difference: pair.difference,
    interval: pair.interval,
    tests: pair.tests,
    verdict: pair.verdict,
    resampling: comparison.resampling,
    pairCount: comparison.pairs.length,
    kinds: pair.kinds.map((row) => ({ ...row, ...createLabelledKind(row.kind) })),
    wins: [countWins(first, second), countWins(second, first)],
  };
}
