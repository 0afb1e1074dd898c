/** Named features for a number of rows, in the layout that every learner reads. */
export interface FeatureTable {
  readonly names: readonly string[];
  /** Row-major; NaN is missing. */
  readonly values: Float32Array;
}

/** Every value is initially missing. */
export function allocateFeatureTable(names: readonly string[], rowCount: number): FeatureTable {
  return { names, values: new Float32Array(rowCount * names.length).fill(NaN) };
}

/** Returns an allocator whose tables share one buffer, so that each is valid until the next. */
export function createReusingAllocator(): typeof allocateFeatureTable {
  let buffer = new Float32Array();
  return (names, rowCount) => {
    const length = rowCount * names.length;
    if (buffer.length < length) {
      buffer = new Float32Array(length);
    }
    return { names, values: buffer.subarray(0, length).fill(NaN) };
  };
}

/** Whether any of `values` from `start` up to `end` is not missing. */
export function hasValue(values: Float32Array, start = 0, end = values.length): boolean {
  for (let index = start; index < end; index++) {
    if (!Number.isNaN(values[index])) {
      return true;
    }
  }
  return false;
}

/** Allocating a short column takes longer than computing it, so short ones share a buffer. */
const MAX_SHARED_ROWS = 4096;
const COLUMNS_PER_ALLOCATION = 16;

/** Collects features column by column. Which columns exist depends on the available evidence. */
export class FeatureTableBuilder<Name extends string = string> {
  readonly columns = new Map<string, Float32Array>();
  readonly rowCount: number;
  private unusedValues = new Float32Array();

  constructor(rowCount: number) {
    this.rowCount = rowCount;
  }

  /** Creates the column, filled with NaN, if it does not exist. */
  getColumn(name: Name): Float32Array {
    let column = this.columns.get(name);
    if (!column) {
      if (this.unusedValues.length < this.rowCount) {
        const columnCount = this.rowCount < MAX_SHARED_ROWS ? COLUMNS_PER_ALLOCATION : 1;
        this.unusedValues = new Float32Array(columnCount * this.rowCount).fill(NaN);
      }
      column = this.unusedValues.subarray(0, this.rowCount);
      this.unusedValues = this.unusedValues.subarray(this.rowCount);
      this.columns.set(name, column);
    }
    return column;
  }

  /** A feature without a column is missing. A model's `names` are validated when it is read. */
  build(names: readonly string[]): FeatureTable {
    const { rowCount } = this;
    const table = allocateFeatureTable(names, rowCount);
    const { values } = table;
    names.forEach((name, featureIndex) => {
      const column = this.columns.get(name);
      for (let row = 0; column && row < rowCount; row++) {
        values[row * names.length + featureIndex] = column[row];
      }
    });
    return table;
  }
}

/** Sorted, so that a model does not depend on the order of its inputs. */
export function collectFeatureNames(
  builders: readonly Pick<FeatureTableBuilder, 'columns'>[],
  isIncluded: (column: Float32Array) => boolean = () => true,
): string[] {
  const names = new Set<string>();
  for (const { columns } of builders) {
    for (const [name, column] of columns) {
      if (!names.has(name) && isIncluded(column)) {
        names.add(name);
      }
    }
  }
  return [...names].sort();
}
