/**
 * Solves the linear assignment problem on the square matrix `costs` by shortest augmenting paths
 * (Jonker and Volgenant, 1987), in cubic time. Returns the column of each row.
 */
function solveAssignment(costs: readonly ArrayLike<number>[]): Int32Array {
  const size = costs.length;
  const rowPotentials = new Float64Array(size);
  // The extra column is the root of each search.
  const columnPotentials = new Float64Array(size + 1);
  const rowByColumn = new Int32Array(size + 1).fill(-1);
  const previousColumns = new Int32Array(size + 1);
  for (let newRow = 0; newRow < size; newRow++) {
    const distances = new Float64Array(size).fill(Infinity);
    const isVisited = new Uint8Array(size + 1);
    let current = size;
    rowByColumn[current] = newRow;
    while (rowByColumn[current] >= 0) {
      isVisited[current] = 1;
      const row = rowByColumn[current];
      let nearest = -1;
      for (let column = 0; column < size; column++) {
        const reducedCost = costs[row][column] - rowPotentials[row] - columnPotentials[column];
        if (!isVisited[column] && reducedCost < distances[column]) {
          distances[column] = reducedCost;
          previousColumns[column] = current;
        }
        if (!isVisited[column] && (nearest < 0 || distances[column] < distances[nearest])) {
          nearest = column;
        }
      }
      const step = distances[nearest];
      for (let column = 0; column <= size; column++) {
        if (isVisited[column]) {
          rowPotentials[rowByColumn[column]] += step;
          columnPotentials[column] -= step;
        } else {
          distances[column] -= step;
        }
      }
      current = nearest;
    }
    for (; current !== size; current = previousColumns[current]) {
      rowByColumn[current] = rowByColumn[previousColumns[current]];
    }
  }
  const columnByRow = new Int32Array(size);
  rowByColumn.subarray(0, size).forEach((row, column) => (columnByRow[row] = column));
  return columnByRow;
}

/**
 * Pairs rows with columns one to one, for the greatest total of `getGain`. Returns the column of
 * each row, or -1 where there are too few columns.
 */
export function maximizeGain(
  rowCount: number,
  columnCount: number,
  getGain: (row: number, column: number) => number,
): Int32Array {
  const size = Math.max(rowCount, columnCount);
  const costs = Array.from({ length: size }, (_, row) =>
    Float64Array.from({ length: size }, (_, column) =>
      row < rowCount && column < columnCount ? -getGain(row, column) : 0,
    ),
  );
  return solveAssignment(costs)
    .slice(0, rowCount)
    .map((column) => (column < columnCount ? column : -1));
}
