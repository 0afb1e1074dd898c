import type { ProgressReporter } from '../../base/progressReporter.ts';
import { Operation, REFERENCE_TOKENS } from '../alignment.ts';
import { getAlignmentKernel } from '../alignmentKernel.ts';
import { countErrors } from '../errorCounts.ts';
import { STEP_COSTS } from './stepCosts.ts';

/** The numbers of reference and hypothesis words before a cell of the edit table. */
export interface SplitPoint {
  readonly row: number;
  readonly column: number;
}

export function computeScliteCost(operations: Uint8Array): number {
  const { substitution, gap } = STEP_COSTS.sclite;
  const { substitutions, deletions, insertions } = countErrors(operations);
  return substitution * substitutions + gap * (deletions + insertions);
}

/**
 * Returns a cell near the middle of the table that is on every path of minimum cost under sclite's
 * costs, so that aligning the two sides separately breaks ties as aligning the whole does.
 * `operations` is any good alignment of the two sequences.
 */
export function findSplitPoint(
  reference: Int32Array,
  hypothesis: Int32Array,
  operations: Uint8Array,
  progress: ProgressReporter,
): SplitPoint | undefined {
  const row = findStableRow(operations);
  if (row === undefined) {
    return undefined;
  }
  const maxGapCount = Math.floor(computeScliteCost(operations) / STEP_COSTS.sclite.gap);
  const kernel = getAlignmentKernel();
  kernel.beginJob(progress, undefined);
  const column = kernel.wasmExports.findCrossingColumn(
    kernel.writeTokens(reference),
    kernel.writeTokens(hypothesis),
    row,
    maxGapCount,
  );
  return column < 0 ? undefined : { row, column };
}

/** The row at the centre of the longest run of correct words in the middle third of `operations`. */
function findStableRow(operations: Uint8Array): number | undefined {
  let stableRow: number | undefined;
  let maxRunLength = 1;
  let runLength = 0;
  let row = 0;
  for (let index = 0; 3 * index < 2 * operations.length; index++) {
    row += REFERENCE_TOKENS[operations[index]];
    const isInRun = operations[index] === Operation.Correct && 3 * index >= operations.length;
    runLength = isInRun ? runLength + 1 : 0;
    if (runLength > maxRunLength) {
      maxRunLength = runLength;
      stableRow = row - (runLength >> 1);
    }
  }
  return stableRow;
}
