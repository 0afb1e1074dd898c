import { InputError } from '../base/problem.ts';
import { computeInterval } from '../metrics/comparison/bootstrapIntervals.ts';
import {
  adjustForMultiplePairs,
  testPair,
  type PairTests,
  type SystemErrorCounts,
} from '../metrics/comparison/pairTests.ts';
import {
  assessSignificance,
  type SignificanceResult,
} from '../metrics/comparison/significanceResult.ts';
import { computeRatio } from '../metrics/metric.ts';
import { bootstrapRates, type Interval } from '../numeric/significance/bootstrap.ts';
import { groupCounts, type ScoredCell, type CellCounts } from './benchmarkCell.ts';
import type { StoredRun } from './storedRun.ts';

/** One cell against the same cell of the baseline. */
export interface BaselineComparison extends SignificanceResult {
  readonly testSet: string;
  readonly system: string;
  readonly baselineErrorRate: number | null;
  /** The error rate now minus that of the baseline: positive for a loss. */
  readonly difference: number | null;
  readonly interval: Interval | null;
  /** `adjustedP` is corrected over all the cells that are compared. */
  readonly tests: PairTests;
  /** Whether the loss is significant. */
  readonly isRegression: boolean;
}

export interface BaselineResult {
  readonly path: string;
  readonly comparisons: readonly BaselineComparison[];
  /** The cells of the baseline that this run lacks. */
  readonly missing: readonly { readonly testSet: string; readonly system: string }[];
}

const BASELINE_NAME = 'the baseline';

/** Throws an `InputError` if the baseline was made under other settings or references. */
export function compareWithBaseline(
  cells: readonly ScoredCell[],
  baseline: StoredRun & { readonly path: string },
  { metric, seed }: { readonly metric: string; readonly seed: number },
): BaselineResult {
  const { path } = baseline;
  if (baseline.metric !== metric) {
    throw InputError.fromMessage(
      path,
      `has the metric ${baseline.metric}, but this run has ${metric}.`,
    );
  }
  // With one system on each side, a new checkpoint may have a new name.
  const isSingleSystem = [baseline.counts, cells.map(({ counts }) => counts)].every(
    (run) => new Set(run.map(({ system }) => system)).size === 1,
  );
  const findCell = ({ testSet, system }: CellCounts): ScoredCell | undefined =>
    cells.find(
      ({ counts }) => counts.testSet === testSet && (isSingleSystem || counts.system === system),
    );
  const pairs = baseline.counts.flatMap((stored) => {
    const current = findCell(stored);
    return current ? [{ stored, current }] : [];
  });
  if (pairs.length === 0) {
    const names = baseline.counts
      .slice(0, 3)
      .map(({ testSet, system }) => `${system} on ${testSet}`);
    throw InputError.fromMessage(
      path,
      `has no system and test set in common with this run. It has ${names.join(', ')}.`,
    );
  }
  pairs.forEach(({ stored, current }) => validateComparable(path, stored, current.counts));
  const errorCounts = pairs.map(({ stored, current }) =>
    [current.counts, stored].map((counts): SystemErrorCounts => {
      const byGroup = groupCounts(counts, current.groups);
      return {
        byUnit: Float64Array.from(current.groups.groupByUnit ? counts.errors : byGroup.numerators),
        byGroup,
      };
    }),
  );
  const allTests = adjustForMultiplePairs(
    errorCounts.map(([current, stored]) => testPair(current, stored)),
  );
  const comparisons = pairs.map(({ stored, current: { counts, groups } }, index) => {
    const [replicates, baselineReplicates] = bootstrapRates(
      errorCounts[index].map(({ byGroup }) => byGroup),
      seed,
    );
    const differences = replicates.map((rate, resample) => rate - baselineReplicates[resample]);
    const [errorRate, baselineErrorRate] = [counts, stored].map(computeErrorRate);
    const statistics = {
      difference:
        errorRate === null || baselineErrorRate === null ? null : errorRate - baselineErrorRate,
      interval: computeInterval(differences, { groups: groups.count }),
      tests: allTests[index],
    };
    const { testSet, system } = counts;
    const significance = assessSignificance(
      { first: system, second: BASELINE_NAME, ...statistics },
      groups.unit,
    );
    const isRegression = significance.better !== null && statistics.difference! > 0;
    return { testSet, system, baselineErrorRate, ...statistics, ...significance, isRegression };
  });
  const missing = baseline.counts
    .filter((stored) => !findCell(stored))
    .map(({ testSet, system }) => ({ testSet, system }));
  return { path, comparisons, missing };
}

function computeErrorRate({ errors, referenceLengths }: CellCounts): number | null {
  const [errorCount, length] = [errors, referenceLengths].map((values) =>
    values.reduce((sum, value) => sum + value, 0),
  );
  return computeRatio(errorCount, length);
}

function validateComparable(path: string, stored: CellCounts, current: CellCounts): void {
  const formatSetting = ({ settings }: CellCounts, name: string): string =>
    JSON.stringify(settings[name]) ?? 'unset';
  const name = Object.keys({ ...stored.settings, ...current.settings }).find(
    (key) => formatSetting(stored, key) !== formatSetting(current, key),
  );
  const advice = 'Store a new baseline, or restore';
  if (name !== undefined) {
    const values = `${formatSetting(stored, name)} there and ${formatSetting(current, name)} here`;
    throw InputError.fromMessage(
      path,
      `was made under other settings: ${name} is ${values}. ${advice} the setting.`,
    );
  }
  if (
    stored.referenceChecksum !== current.referenceChecksum ||
    !stored.blocks !== !current.blocks
  ) {
    throw InputError.fromMessage(
      path,
      `was made with another reference for ${stored.testSet}. ${advice} the reference.`,
    );
  }
}
