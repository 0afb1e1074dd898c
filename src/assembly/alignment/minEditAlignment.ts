import { getSubarray } from './arena';
import { Band } from './band';
import { BandedTable } from './bandedTable';
import { getColumnStep, CORRECT, DELETION, INSERTION, getRowStep, Tokens } from './operations';

/**
 * Writes a minimum-edit-distance alignment to `output`, ending at index `end`, and returns its
 * start index. The table excludes the common prefix and suffix.
 */
export function writeMinEditAlignment(
  reference: Tokens,
  hypothesis: Tokens,
  output: StaticArray<u8>,
  end: i32,
): i32 {
  const referenceIds = reference.ids;
  const hypothesisIds = hypothesis.ids;
  let row = reference.length;
  let column = hypothesis.length;
  let cursor = end;
  for (
    ;
    row > 0 && column > 0 && referenceIds[row - 1] === hypothesisIds[column - 1];
    row--, column--
  ) {
    output[--cursor] = CORRECT;
  }
  let prefixLength = 0;
  while (
    prefixLength < min(row, column) &&
    referenceIds[prefixLength] === hypothesisIds[prefixLength]
  ) {
    prefixLength++;
  }
  if (prefixLength < min(row, column)) {
    const rowIds = getSubarray(referenceIds, prefixLength);
    const columnIds = getSubarray(hypothesisIds, prefixLength);
    const table = new BandedTable(
      new Band(rowIds, row - prefixLength, columnIds, column - prefixLength),
    );
    table.fill();
    while (prefixLength < min(row, column)) {
      const isMatch = referenceIds[row - 1] === hypothesisIds[column - 1];
      const operation = isMatch
        ? CORRECT
        : table.getLastOperation(row - prefixLength, column - prefixLength);
      output[--cursor] = operation;
      row -= getRowStep(operation);
      column -= getColumnStep(operation);
    }
  }
  // The remainder of the shorter sequence is a prefix of the longer one.
  const gapOperation = row > column ? DELETION : INSERTION;
  while (row + column > 0) {
    const isMatch = min(row, column) > 0 && referenceIds[row - 1] === hypothesisIds[column - 1];
    const operation = isMatch ? CORRECT : gapOperation;
    output[--cursor] = operation;
    row -= getRowStep(operation);
    column -= getColumnStep(operation);
  }
  return cursor;
}
