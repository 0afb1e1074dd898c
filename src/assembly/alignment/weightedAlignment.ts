import { getArenaMark, allocateArray, releaseToMark } from './arena';
import {
  getColumnStep,
  DELETION,
  INSERTION,
  Operations,
  Region,
  getRowStep,
  SUBSTITUTION,
} from './operations';

export interface EditCosts {
  getPairCost(row: i32, column: i32): f64;
  getDeletionCost(row: i32): f64;
  getInsertionCost(): f64;
}

/**
 * Appends a minimum-cost alignment under `costs` to `output`, with every pair coded as a
 * substitution. It fills the full table of `region`, so callers keep regions small. Ties prefer
 * pairing, then insertion, then deletion.
 */
export function addMinCostAlignment<Costs extends EditCosts>(
  region: Region,
  costs: Costs,
  output: Operations,
): void {
  const arenaMark = getArenaMark();
  const width = region.columnCount + 1;
  const backpointers = allocateArray<u8>((region.rowCount + 1) * width);
  const scores = allocateArray<f64>(width);
  const insertionCost = costs.getInsertionCost();
  for (let column = 0; column < width; column++) {
    scores[column] = column * insertionCost;
    backpointers[column] = INSERTION;
  }
  for (let row = 1; row <= region.rowCount; row++) {
    const deletionCost = costs.getDeletionCost(region.firstRow + row - 1);
    let diagonal = scores[0];
    scores[0] += deletionCost;
    backpointers[row * width] = DELETION;
    for (let column = 1; column < width; column++) {
      let bestScore =
        diagonal + costs.getPairCost(region.firstRow + row - 1, region.firstColumn + column - 1);
      let operation = SUBSTITUTION;
      if (scores[column - 1] + insertionCost < bestScore) {
        bestScore = scores[column - 1] + insertionCost;
        operation = INSERTION;
      }
      if (scores[column] + deletionCost < bestScore) {
        bestScore = scores[column] + deletionCost;
        operation = DELETION;
      }
      diagonal = scores[column];
      scores[column] = bestScore;
      backpointers[row * width + column] = operation;
    }
  }
  traceBack(backpointers, (region.rowCount + 1) * width - 1, width, output);
  releaseToMark(arenaMark);
}

function traceBack(
  backpointers: StaticArray<u8>,
  lastCell: i32,
  width: i32,
  output: Operations,
): void {
  const codes = output.codes;
  let first = output.length;
  for (
    let cell = lastCell;
    cell > 0;
    cell -= getRowStep(backpointers[cell]) * width + getColumnStep(backpointers[cell])
  ) {
    output.push(backpointers[cell]);
  }
  for (let last = output.length - 1; first < last; first++, last--) {
    const temporary = codes[first];
    codes[first] = codes[last];
    codes[last] = temporary;
  }
}
