export interface CommonAffixes {
  /** The length of the common prefix. */
  readonly prefixLength: number;
  /**
   * The start of the common suffix in the reference (`lastRow`) and in the hypothesis
   * (`lastColumn`).
   */
  readonly lastRow: number;
  readonly lastColumn: number;
}

/** The suffix is matched first, because the backtrace starts at the end. */
export function findCommonAffixes(reference: Int32Array, hypothesis: Int32Array): CommonAffixes {
  let lastRow = reference.length;
  let lastColumn = hypothesis.length;
  while (lastRow > 0 && lastColumn > 0 && reference[lastRow - 1] === hypothesis[lastColumn - 1]) {
    lastRow--;
    lastColumn--;
  }
  let prefixLength = 0;
  while (
    prefixLength < lastRow &&
    prefixLength < lastColumn &&
    reference[prefixLength] === hypothesis[prefixLength]
  ) {
    prefixLength++;
  }
  return { prefixLength, lastRow, lastColumn };
}
