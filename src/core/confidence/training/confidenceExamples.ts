import type { FeatureTable } from '../../learning/featureTable.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';

/** Feature rows, with their labels from the reference. */
export interface ConfidenceExamples {
  readonly rows: FeatureRows;
  readonly causes: readonly string[];
  /** For "wrong" and then for each cause, a 0 or 1 for each row. */
  readonly targets: readonly Uint8Array[];
  /** For each row, the kind of its error; undefined if it is correct or was not classified. */
  readonly kinds: readonly (string | undefined)[];
  /** For each sequence, its speaker or another group that must not be split across folds. */
  readonly groups: readonly string[];
  /** For each sequence, the reference's words; empty if another sequence has them. */
  readonly referenceWords: readonly (readonly string[])[];
}

/** A subset of the sequences. */
export interface SequenceSubset {
  readonly sequences: readonly number[];
  readonly rows: Int32Array;
  /** Row offsets within the subset. */
  readonly offsets: Int32Array;
}

export function createSubset(
  offsets: Int32Array,
  includes: (sequence: number) => boolean,
): SequenceSubset {
  const sequences = [...offsets.subarray(1).keys()].filter(includes);
  const rows: number[] = [];
  const ends = sequences.map((sequence) => {
    for (let row = offsets[sequence]; row < offsets[sequence + 1]; row++) {
      rows.push(row);
    }
    return rows.length;
  });
  return { sequences, rows: Int32Array.from(rows), offsets: Int32Array.from([0].concat(ends)) };
}

export function gatherValues({ names, values }: FeatureTable, rows: Int32Array): Float32Array {
  const width = names.length;
  const selected = new Float32Array(rows.length * width);
  rows.forEach((row, index) =>
    selected.set(values.subarray(row * width, (row + 1) * width), index * width),
  );
  return selected;
}

export function selectRows(allRows: FeatureRows, { rows, offsets }: SequenceSubset): FeatureRows {
  const gatherWords = (words: readonly string[]): string[] => Array.from(rows, (row) => words[row]);
  return {
    names: allRows.names,
    values: gatherValues(allRows, rows),
    offsets,
    words: gatherWords(allRows.words),
    competitors: gatherWords(allRows.competitors),
  };
}

export function gatherColumn<Column extends Uint8Array | Float64Array>(
  column: Column,
  rows: Int32Array,
): Column {
  return column.slice(0, rows.length).map((_, index) => column[rows[index]]) as Column;
}

export function scatterColumn(column: Float64Array, rows: Int32Array, values: Float64Array): void {
  rows.forEach((row, index) => (column[row] = values[index]));
}

export interface Fold {
  readonly training: SequenceSubset;
  readonly heldOut: SequenceSubset;
}
