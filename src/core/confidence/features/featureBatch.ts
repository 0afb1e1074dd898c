import { FeatureTableBuilder, hasValue } from '../../learning/featureTable.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getEvidenceKind, type EvidenceKind } from './featureNames.ts';

/** The values of one feature in a batch of utterances. */
export interface FeatureColumn {
  /** For every token. NaN is missing. */
  readonly values: Float32Array;
  /** The start and end rows of each utterance for which the feature was written. */
  readonly spans: number[];
}

/** The features of consecutive utterances, with a row for each token. */
export class FeatureBatch extends FeatureTableBuilder {
  /** The same arrays as `columns`, with the rows that were written. */
  readonly writtenColumns = new Map<string, FeatureColumn>();
  /** For each token, the other hypotheses' most frequent competing token, or `ABSENT`. */
  readonly competitors: Int32Array;
  readonly tokens: Int32Array;
  /** The row at which each utterance begins, then the number of rows. */
  readonly offsets: Int32Array;
  readonly first: number;
  readonly end: number;
  private readonly columnsByKind = new Map<EvidenceKind, Float32Array[]>();
  /** The first row of the selected utterance. */
  selectedRow = 0;
  private selectedLength = 0;

  constructor(tokenized: TokenizedTranscript, first: number, end: number) {
    const firstToken = tokenized.offsets[first];
    super(tokenized.offsets[end] - firstToken);
    this.first = first;
    this.end = end;
    this.tokens = tokenized.tokens.subarray(firstToken, tokenized.offsets[end]);
    this.offsets = tokenized.offsets.slice(first, end + 1).map((offset) => offset - firstToken);
    this.competitors = new Int32Array(this.rowCount).fill(ABSENT);
  }

  /** The kinds of evidence that have written a feature, even if all its values are missing. */
  get kinds(): EvidenceKind[] {
    return [...this.columnsByKind.keys()];
  }

  getTokenCount(utterance: number): number {
    return this.offsets[utterance - this.first + 1] - this.offsets[utterance - this.first];
  }

  hasEvidence(kind: EvidenceKind, utterance: number): boolean {
    const start = this.offsets[utterance - this.first];
    const end = this.offsets[utterance - this.first + 1];
    return this.columnsByKind.get(kind)?.some((column) => hasValue(column, start, end)) ?? false;
  }

  /** For each row, 1 if its utterance has at least one of `kinds`. */
  markRowsWithEvidence(kinds: readonly EvidenceKind[]): Uint8Array {
    const marks = new Uint8Array(this.rowCount);
    for (let utterance = this.first; utterance < this.end; utterance++) {
      if (kinds.some((kind) => this.hasEvidence(kind, utterance))) {
        marks.fill(
          1,
          this.offsets[utterance - this.first],
          this.offsets[utterance - this.first + 1],
        );
      }
    }
    return marks;
  }

  /** Returns the column `name`, for the caller to write all of its rows. */
  openWholeColumn(name: string): Float32Array {
    const { values, spans } = this.writtenColumns.get(name) ?? this.addColumn(name);
    spans.length = 0;
    for (let index = 1; index < this.offsets.length; index++) {
      if (this.offsets[index] > this.offsets[index - 1]) {
        spans.push(this.offsets[index - 1], this.offsets[index]);
      }
    }
    return values;
  }

  /** The methods below apply to `utterance`, and their positions are relative to its start. */
  selectUtterance(utterance: number): void {
    this.selectedRow = this.offsets[utterance - this.first];
    this.selectedLength = this.getTokenCount(utterance);
  }

  /** Writes every position, or only `positions`. */
  fillColumn(
    name: string,
    computeValue: (position: number) => number,
    positions?: readonly number[],
  ): void {
    const column = this.openColumn(name);
    const count = positions ? positions.length : this.selectedLength;
    for (let index = 0; index < count; index++) {
      const position = positions ? positions[index] : index;
      column[this.selectedRow + position] = computeValue(position);
    }
  }

  setColumn(name: string, values: ArrayLike<number>): void {
    const column = this.openColumn(name);
    for (let position = 0; position < this.selectedLength; position++) {
      column[this.selectedRow + position] = values[position];
    }
  }

  fillConstant(name: string, value: number): void {
    const column = this.openColumn(name);
    for (let position = 0; position < this.selectedLength; position++) {
      column[this.selectedRow + position] = value;
    }
  }

  getCompetitor(position: number): number {
    return this.competitors[this.selectedRow + position];
  }

  setCompetitor(position: number, token: number): void {
    this.competitors[this.selectedRow + position] = token;
  }

  /** Returns the column `name`, for the caller to write from `selectedRow`. */
  openColumn(name: string): Float32Array {
    const { values, spans } = this.writtenColumns.get(name) ?? this.addColumn(name);
    if (spans.at(-2) !== this.selectedRow) {
      spans.push(this.selectedRow, this.selectedRow + this.selectedLength);
    }
    return values;
  }

  private addColumn(name: string): FeatureColumn {
    const column = { values: this.getColumn(name), spans: [] };
    const kind = getEvidenceKind(name);
    const kindColumns = this.columnsByKind.get(kind) ?? [];
    kindColumns.push(column.values);
    this.columnsByKind.set(kind, kindColumns);
    this.writtenColumns.set(name, column);
    return column;
  }
}

/** Writes the features that one kind of evidence gives for `utterance`, which is selected. */
export type FeatureWriter = (utterance: number, batch: FeatureBatch) => void;

/** `epsilon` keeps the result finite for a `probability` of 0 or 1. */
export function toLogOdds(probability: number, epsilon = 1e-4): number {
  const bounded = Math.min(1, Math.max(0, probability));
  return Math.log((bounded + epsilon) / (1 - bounded + epsilon));
}

/** Compresses large magnitudes logarithmically and keeps the sign. */
export function toSignedLog(value: number): number {
  return Math.sign(value) * Math.log1p(Math.abs(value));
}
