import { computeInterval } from '../metrics/comparison/bootstrapIntervals.ts';
import type { Interval } from '../numeric/significance/bootstrap.ts';
import type { BenchmarkCell, ScoredCell } from './benchmarkCell.ts';
import { computeRtfx } from './decodingTime.ts';

/** One row of the table. */
export interface BenchmarkSystem {
  readonly name: string;
  /** By test set. Null where the system lacks that set. */
  readonly results: Readonly<Record<string, BenchmarkCell | null>>;
  /** The mean of its error rates. This and the next three are null if it lacks a set. */
  readonly average: number | null;
  readonly interval: Interval | null;
  /** From 1 for the lowest average. Equal averages have equal ranks. */
  readonly rank: number | null;
  /** All its seconds of audio over all its seconds of decoding. */
  readonly rtfx: number | null;
}

/** Returns a row for each system, best first. */
export function createBenchmarkRows(
  setNames: readonly string[],
  cells: readonly ScoredCell[],
): BenchmarkSystem[] {
  const rows = Array.from(
    Map.groupBy(cells, ({ counts }) => counts.system),
    ([name, systemCells]) => {
      const cellsBySet = new Map(systemCells.map(({ cell, counts }) => [counts.testSet, cell]));
      const isComplete = setNames.every(
        (setName) => (cellsBySet.get(setName)?.errorRate ?? null) !== null,
      );
      const rateSum = systemCells.reduce((sum, { cell }) => sum + cell.errorRate!, 0);
      return {
        name,
        results: Object.fromEntries(
          setNames.map((setName) => [setName, cellsBySet.get(setName) ?? null]),
        ),
        average: isComplete ? rateSum / setNames.length : null,
        interval: isComplete ? computeAverageInterval(systemCells) : null,
        rtfx: isComplete ? computeRtfx(systemCells.map(({ time }) => time)) : null,
      };
    },
  );
  const averages = rows.flatMap(({ average }) => average ?? []);
  return rows
    .map((row) => ({
      ...row,
      rank:
        row.average === null ? null : 1 + averages.filter((other) => other < row.average!).length,
    }))
    .sort((a, b) => (a.rank ?? rows.length + 1) - (b.rank ?? rows.length + 1));
}

/** The test sets are independent, so each resample of one is combined with another of the next. */
function computeAverageInterval(cells: readonly ScoredCell[]): Interval | null {
  const averages = cells[0].replicates.map((_, resample) =>
    cells.reduce(
      (sum, { replicates }, index) =>
        sum + replicates[(resample + index) % replicates.length] / cells.length,
      0,
    ),
  );
  return computeInterval(averages, {
    groups: Math.min(...cells.map(({ groups }) => groups.count)),
  });
}
