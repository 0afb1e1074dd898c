import type { ProgressReporter } from '../../base/progressReporter.ts';
import { ensureCapacity } from '../../base/ensureCapacity.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { NetworkBuffer } from './networkBuffer.ts';

// rover adds 32-bit floats, and its ties depend on their rounding.
export const Cost = { Gap: 3, Mismatch: 4, WordOnNull: 1, SkipNull: Math.fround(0.001) } as const;

/**
 * Cells that exceed the bound by at most this much are kept, so that rounding prunes no tied path.
 */
const PRUNING_MARGIN = 1;

/**
 * The unpruned cells after `index` slots: the minimum cost of consuming `low` words, `low + 1`, and
 * so on.
 */
export interface CostRow {
  readonly index: number;
  readonly low: number;
  readonly length: number;
  /** The offset of the cells in the table's buffer. */
  readonly start: number;
}

/** A cell to reach at a cost of at most `bound`. */
export interface TargetCell {
  readonly row: number;
  readonly column: number;
  readonly bound: number;
}

/**
 * The cost table of NIST rover, with one cell for the cheapest entry of each slot instead of one
 * for every entry, and pruned to the cells from which the target is reachable within its bound.
 */
export class CostTable {
  private words: Int32Array = new Int32Array();
  private slots!: NetworkBuffer;
  /** For each row, how many of the slots before it have no null entry. */
  private fullSlotCounts = new Int32Array();
  private buffer = new Float32Array(4096);
  private bufferLength = 0;
  private previousRow = new Float32Array();
  private currentRow = new Float32Array();
  /** By token, the last `stepCount` at which a slot contained it. */
  private lastSeenSteps = new Float64Array();
  private stepCount = 0;
  private readonly vocabulary: Vocabulary;
  private readonly progress: ProgressReporter;

  constructor(vocabulary: Vocabulary, progress: ProgressReporter) {
    this.vocabulary = vocabulary;
    this.progress = progress;
  }

  /** Returns the row before the first slot. */
  load(slots: NetworkBuffer, words: Int32Array): CostRow {
    const { slotCount, width, hypothesisCount, tokens } = slots;
    this.slots = slots;
    this.words = words;
    if (this.lastSeenSteps.length < this.vocabulary.words.length) {
      this.lastSeenSteps = new Float64Array(this.vocabulary.words.length);
    }
    if (this.previousRow.length <= words.length) {
      this.previousRow = new Float32Array(2 * words.length + 1);
      this.currentRow = new Float32Array(2 * words.length + 1);
    }
    if (this.fullSlotCounts.length <= slotCount) {
      this.fullSlotCounts = new Int32Array(2 * slotCount + 1);
    }
    for (let slot = 0; slot < slotCount; slot++) {
      let isFull = 1;
      for (let cell = slot * width; cell < slot * width + hypothesisCount; cell++) {
        isFull = tokens[cell] === Markup.Null ? 0 : isFull;
      }
      this.fullSlotCounts[slot + 1] = this.fullSlotCounts[slot] + isFull;
    }
    for (let column = 0; column <= words.length; column++) {
      this.previousRow[column] = Cost.Gap * column;
    }
    this.bufferLength = 0;
    return this.storeRow(0, 0, words.length);
  }

  getCost({ low, length, start }: CostRow, column: number): number {
    return column >= low && column < low + length ? this.buffer[start + column - low] : Infinity;
  }

  /**
   * A lower bound, from the words that must still be inserted or the full slots that must still be
   * skipped.
   */
  computeMinRemainingCost(row: number, column: number, target: Omit<TargetCell, 'bound'>): number {
    const remainingWords = target.column - column;
    const skipped = this.fullSlotCounts[target.row] - this.fullSlotCounts[row] - remainingWords;
    return Cost.Gap * Math.max(0, skipped, remainingWords - (target.row - row));
  }

  /**
   * Returns `first`, every `stride`th row after it, and the target's row, unless every path exceeds
   * the bound earlier. Overwrites the rows stored after `first`.
   */
  fillRows(first: CostRow, target: TargetCell, stride: number): CostRow[] {
    const rows = [first];
    let low = first.low;
    let high = Math.min(target.column, low + first.length - 1);
    this.bufferLength = first.start + first.length;
    this.previousRow.set(this.buffer.subarray(first.start, this.bufferLength), low);
    for (let row = first.index + 1; row <= target.row; row++) {
      high = this.computeNextRow(row, low, high, target);
      while (low <= high && !this.isWithinBound(this.previousRow[low], row, low, target)) {
        low++;
      }
      while (low <= high && !this.isWithinBound(this.previousRow[high], row, high, target)) {
        high--;
      }
      if (low > high) {
        break;
      }
      if ((row - first.index) % stride === 0 || row === target.row) {
        rows.push(this.storeRow(row, low, high));
        if (stride > 1) {
          this.progress.report('Aligning a long recording', row / target.row);
        }
      }
    }
    return rows;
  }

  /**
   * Replaces `previousRow`, valid from `low` to `high`, with the next row. Returns its last column.
   */
  private computeNextRow(row: number, low: number, high: number, target: TargetCell): number {
    const { previousRow, currentRow, words, lastSeenSteps } = this;
    const { tokens, width, hypothesisCount } = this.slots;
    const step = ++this.stepCount;
    for (let cell = (row - 1) * width; cell < (row - 1) * width + hypothesisCount; cell++) {
      lastSeenSteps[tokens[cell]] = step;
    }
    const hasNull = lastSeenSteps[Markup.Null] === step;
    const skipCost = hasNull ? Cost.SkipNull : Cost.Gap;
    const mismatchCost = hasNull ? Cost.WordOnNull : Cost.Mismatch;
    const last = Math.min(high + 1, target.column);
    if (last > high) {
      previousRow[last] = Infinity;
    }
    let cost = (currentRow[low] = Math.fround(previousRow[low] + skipCost));
    let column = low + 1;
    for (; column <= last; column++) {
      const paired =
        previousRow[column - 1] + (lastSeenSteps[words[column - 1]] === step ? 0 : mismatchCost);
      const skipped = previousRow[column] + skipCost;
      const entered = paired < skipped ? paired : skipped;
      const inserted = cost + Cost.Gap;
      cost = currentRow[column] = Math.fround(entered < inserted ? entered : inserted);
    }
    for (
      ;
      column <= target.column && this.isWithinBound(cost + Cost.Gap, row, column, target);
      column++
    ) {
      cost = currentRow[column] = Math.fround(cost + Cost.Gap);
    }
    this.previousRow = currentRow;
    this.currentRow = previousRow;
    return column - 1;
  }

  private isWithinBound(cost: number, row: number, column: number, target: TargetCell): boolean {
    return (
      cost + this.computeMinRemainingCost(row, column, target) <= target.bound + PRUNING_MARGIN
    );
  }

  private storeRow(index: number, low: number, high: number): CostRow {
    const row = { index, low, length: high - low + 1, start: this.bufferLength };
    this.bufferLength += row.length;
    this.buffer = ensureCapacity(this.buffer, this.bufferLength);
    for (let column = low; column <= high; column++) {
      this.buffer[row.start + column - low] = this.previousRow[column];
    }
    return row;
  }
}
