/**
 * The textbook dynamic-programming edit distance: the independent oracle for every faster method.
 */
export function computeEditDistance(
  reference: ArrayLike<unknown>,
  hypothesis: ArrayLike<unknown>,
): number {
  let previousRow = Int32Array.from({ length: hypothesis.length + 1 }, (_, column) => column);
  for (let row = 1; row <= reference.length; row++) {
    const currentRow = new Int32Array(previousRow.length);
    currentRow[0] = row;
    for (let column = 1; column < previousRow.length; column++) {
      const mismatch = reference[row - 1] === hypothesis[column - 1] ? 0 : 1;
      currentRow[column] = Math.min(
        previousRow[column - 1] + mismatch,
        previousRow[column] + 1,
        currentRow[column - 1] + 1,
      );
    }
    previousRow = currentRow;
  }
  return previousRow[hypothesis.length];
}
