import { ensureCapacity } from '../../base/ensureCapacity.ts';

/** The attributes of each word. */
export interface SparseRows {
  /** Where each word's entries start, then their total. */
  readonly starts: Int32Array;
  /** Zero-based attribute indices. */
  readonly attributes: Int32Array;
  /** Absent if all are 1, which is faster. */
  readonly values?: Float32Array;
}

export class SparseRowsBuilder {
  private readonly starts = [0];
  private attributes = new Int32Array(1024);
  private values = new Float32Array(1024);
  private length = 0;
  private areAllOne = true;

  /** A missing value (NaN) adds nothing. */
  add(attribute: number, value = 1): void {
    if (!value) {
      return;
    }
    if (this.length === this.attributes.length) {
      this.attributes = ensureCapacity(this.attributes, this.length + 1);
      this.values = ensureCapacity(this.values, this.length + 1);
    }
    this.attributes[this.length] = attribute;
    this.values[this.length++] = value;
    this.areAllOne &&= value === 1;
  }

  endRow(): void {
    this.starts.push(this.length);
  }

  build(): SparseRows {
    return {
      starts: Int32Array.from(this.starts),
      attributes: this.attributes.slice(0, this.length),
      values: this.areAllOne ? undefined : this.values.slice(0, this.length),
    };
  }
}

export function getAttributeCount(rows: SparseRows | undefined): number {
  const attributes = rows?.attributes ?? new Int32Array();
  let maxAttribute = -1;
  for (let entry = 0; entry < attributes.length; entry++) {
    maxAttribute = Math.max(maxAttribute, attributes[entry]);
  }
  return maxAttribute + 1;
}
