import { allocateArray } from './arena';

// As in src/core/alignment/alignment.ts.
export const CORRECT: u8 = 0;
export const SUBSTITUTION: u8 = 1;
export const DELETION: u8 = 2;
export const INSERTION: u8 = 3;

export function getRowStep(operation: u8): i32 {
  return i32(operation !== INSERTION);
}

export function getColumnStep(operation: u8): i32 {
  return i32(operation !== DELETION);
}

/** A fixed-capacity list of edit operations. */
@unmanaged
export class Operations {
  length: i32 = 0;

  constructor(readonly codes: StaticArray<u8>) {}

  static withCapacity(capacity: i32): Operations {
    return new Operations(allocateArray<u8>(capacity));
  }

  push(operation: u8): void {
    this.codes[this.length++] = operation;
  }
}

@unmanaged
export class Tokens {
  constructor(
    readonly ids: StaticArray<i32>,
    readonly length: i32,
  ) {}
}

export function getMaxToken(tokens: StaticArray<i32>, length: i32): i32 {
  let maxToken = 0;
  for (let index = 0; index < length; index++) {
    maxToken = max(maxToken, tokens[index]);
  }
  return maxToken;
}

/** A rectangle of the edit table: rows are the reference side, columns the hypothesis side. */
@unmanaged
export class Region {
  firstRow: i32 = 0;
  rowCount: i32 = 0;
  firstColumn: i32 = 0;
  columnCount: i32 = 0;

  extendBy(operation: u8): void {
    this.rowCount += getRowStep(operation);
    this.columnCount += getColumnStep(operation);
  }

  /**
   * Resets the region to size zero, starting `pairCount` rows and columns after its current end.
   */
  skipPairs(pairCount: i32): void {
    this.firstRow += this.rowCount + pairCount;
    this.firstColumn += this.columnCount + pairCount;
    this.rowCount = 0;
    this.columnCount = 0;
  }
}
