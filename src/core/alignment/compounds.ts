import { HYPOTHESIS_TOKENS, Operation, REFERENCE_TOKENS, getEditType } from './alignment.ts';

/** A rectangle of the edit table: rows are the reference side, columns the hypothesis side. */
interface Region {
  readonly firstRow: number;
  readonly rowCount: number;
  readonly firstColumn: number;
  readonly columnCount: number;
}

const MAX_COMPOUND_PARTS = 5;
/** In a longer run of errors, two words that join into a third do so by chance. */
const MAX_RUN_LENGTH = 64;

/**
 * Returns the number of `parts` from `start` that concatenate to `compound`, or 0 unless there are
 * at least two.
 */
function countCompoundParts(compound: string, parts: readonly string[], start: number): number {
  let joined = '';
  for (let index = start; index < Math.min(parts.length, start + MAX_COMPOUND_PARTS); index++) {
    joined += parts[index];
    if (!compound.startsWith(joined)) {
      break;
    }
    if (joined === compound) {
      return index > start ? index - start + 1 : 0;
    }
  }
  return 0;
}

/**
 * Finds, within one run of errors, the regions where one side has a single word and the other has
 * its parts. They are in order, and each lowers the number of errors in the run.
 */
export function findCompounds(
  referenceWords: readonly string[],
  hypothesisWords: readonly string[],
): Region[] {
  const compounds: Region[] = [];
  let row = 0;
  let column = 0;
  while (Math.max(referenceWords.length, hypothesisWords.length) <= MAX_RUN_LENGTH) {
    const next = findNextCompound(referenceWords, row, hypothesisWords, column);
    if (!next) {
      break;
    }
    compounds.push(next);
    row = next.firstRow + next.rowCount;
    column = next.firstColumn + next.columnCount;
  }
  return compounds;
}

function findNextCompound(
  referenceWords: readonly string[],
  fromRow: number,
  hypothesisWords: readonly string[],
  fromColumn: number,
): Region | undefined {
  const errorCount = Math.max(referenceWords.length - fromRow, hypothesisWords.length - fromColumn);
  for (let firstRow = fromRow; firstRow < referenceWords.length; firstRow++) {
    for (let firstColumn = fromColumn; firstColumn < hypothesisWords.length; firstColumn++) {
      const rowCount =
        countCompoundParts(hypothesisWords[firstColumn], referenceWords, firstRow) || 1;
      const columnCount =
        countCompoundParts(referenceWords[firstRow], hypothesisWords, firstColumn) || 1;
      const errorsBefore = Math.max(firstRow - fromRow, firstColumn - fromColumn);
      const errorsAfter = Math.max(
        referenceWords.length - firstRow - rowCount,
        hypothesisWords.length - firstColumn - columnCount,
      );
      if (rowCount + columnCount > 2 && errorsBefore + errorsAfter < errorCount) {
        return { firstRow, rowCount, firstColumn, columnCount };
      }
    }
  }
  return undefined;
}

function repeatOperation(operation: Operation, count: number): Operation[] {
  return new Array<Operation>(Math.max(0, count)).fill(operation);
}

function createErrorOperations(referenceCount: number, hypothesisCount: number): Operation[] {
  return [
    ...repeatOperation(Operation.Deletion, referenceCount - hypothesisCount),
    ...repeatOperation(Operation.Insertion, hypothesisCount - referenceCount),
    ...repeatOperation(Operation.Substitution, Math.min(referenceCount, hypothesisCount)),
  ];
}

function createRunOperations(
  compounds: readonly Region[],
  referenceCount: number,
  hypothesisCount: number,
): Operation[] {
  const operations: Operation[] = [];
  let row = 0;
  let column = 0;
  for (const { firstRow, rowCount, firstColumn, columnCount } of compounds) {
    operations.push(
      ...createErrorOperations(firstRow - row, firstColumn - column),
      Operation.Correct,
    );
    operations.push(...repeatOperation(Operation.Omitted, rowCount - 1));
    operations.push(...repeatOperation(Operation.Absorbed, columnCount - 1));
    row = firstRow + rowCount;
    column = firstColumn + columnCount;
  }
  return [...operations, ...createErrorOperations(referenceCount - row, hypothesisCount - column)];
}

/** The same alignment, with the compounds in its runs of errors counted as correct. */
export function withCompoundsMerged(
  operations: Uint8Array,
  referenceWords: readonly string[],
  hypothesisWords: readonly string[],
): number[] {
  const runs: ArrayLike<number>[] = [];
  let row = 0;
  let column = 0;
  for (let index = 0; index < operations.length;) {
    const start = index;
    const firstRow = row;
    const firstColumn = column;
    const isCorrect = getEditType(operations[index]) === Operation.Correct;
    while (
      index < operations.length &&
      isCorrect === (getEditType(operations[index]) === Operation.Correct)
    ) {
      row += REFERENCE_TOKENS[operations[index]];
      column += HYPOTHESIS_TOKENS[operations[index++]];
    }
    const compounds = isCorrect
      ? []
      : findCompounds(
          referenceWords.slice(firstRow, row),
          hypothesisWords.slice(firstColumn, column),
        );
    runs.push(
      compounds.length > 0
        ? createRunOperations(compounds, row - firstRow, column - firstColumn)
        : operations.subarray(start, index),
    );
  }
  return runs.flatMap((run) => Array.from(run));
}
