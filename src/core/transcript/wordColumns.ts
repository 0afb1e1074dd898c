import { copyRange } from '../base/copyRange.ts';
import { ensureCapacity } from '../base/ensureCapacity.ts';
import { LabelColumnBuilder } from './labelColumnBuilder.ts';
import type { Words } from './transcript.ts';
import type { Vocabulary } from './vocabulary.ts';

/** PocketSphinx's rounding gives posteriors such as 1.001. */
export const MAX_ROUNDED_CONFIDENCE = 1.01;

type Column = Int32Array | Float64Array;
export type TimeColumn = 'beginSeconds' | 'durationSeconds' | 'confidences';

/** The growable columns of a transcript's words. */
export class WordColumns {
  count = 0;
  ids: Int32Array = new Int32Array(0);
  starts: Int32Array = new Int32Array(0);
  ends: Int32Array = new Int32Array(0);
  /** These three stay empty until a word has times. */
  beginSeconds: Float64Array = new Float64Array(0);
  durationSeconds: Float64Array = new Float64Array(0);
  confidences: Float64Array = new Float64Array(0);
  readonly speakers = new LabelColumnBuilder();
  private hasSourceOffsets = true;
  private readonly expectedCount: number;

  constructor(expectedCount: number) {
    this.expectedCount = expectedCount;
  }

  /** Stores only `ids` from now on, not `starts` and `ends`. */
  disableSourceOffsets(): void {
    this.hasSourceOffsets = false;
  }

  add(id: number, start: number, end: number): void {
    this.reserve(1);
    if (this.hasSourceOffsets) {
      this.starts[this.count] = start;
      this.ends[this.count] = end;
    }
    this.ids[this.count++] = id;
  }

  /** Appends the first `count` words of other columns. */
  addFrom({ ids, starts, ends }: Pick<Words, 'ids' | 'starts' | 'ends'>, count: number): void {
    this.reserve(count);
    if (this.hasSourceOffsets) {
      copyRange(starts, 0, count, this.starts, this.count);
      copyRange(ends, 0, count, this.ends, this.count);
    }
    copyRange(ids, 0, count, this.ids, this.count);
    this.count += count;
  }

  /** Like `setLastTiming`, for the last `count` words. */
  copyLastTimings(times: Record<TimeColumn, Float64Array>, count: number): void {
    this.reserveTimes();
    this.beginSeconds.set(times.beginSeconds.subarray(0, count), this.count - count);
    this.durationSeconds.set(times.durationSeconds.subarray(0, count), this.count - count);
    this.confidences.set(times.confidences.subarray(0, count), this.count - count);
  }

  /**
   * Sets the times and confidence of the last added word. A reader calls it for all its words or
   * for none.
   */
  setLastTiming(beginSeconds: number, durationSeconds: number, confidence: number): void {
    this.reserveTimes();
    this.beginSeconds[this.count - 1] = beginSeconds;
    this.durationSeconds[this.count - 1] = durationSeconds;
    this.confidences[this.count - 1] = confidence;
  }

  /**
   * Like `setLastTiming`, for all words from `firstWord` on, which divide the time span equally.
   */
  distributeTiming(
    firstWord: number,
    beginSeconds: number,
    endSeconds: number,
    confidence: number,
  ): void {
    const duration = Math.max(0, endSeconds - beginSeconds) / (this.count - firstWord);
    const probability =
      confidence >= 0 && confidence <= MAX_ROUNDED_CONFIDENCE ? Math.min(confidence, 1) : NaN;
    this.reserveTimes();
    for (let word = firstWord; word < this.count; word++) {
      this.beginSeconds[word] = beginSeconds + (word - firstWord) * (duration || 0);
      this.durationSeconds[word] = duration;
      this.confidences[word] = probability;
    }
  }

  /**
   * Applies `respell` to the words from `firstWord` on, to decode escapes. Their source offsets are
   * unchanged.
   */
  respellFrom(firstWord: number, vocabulary: Vocabulary, respell: (word: string) => string): void {
    for (let word = firstWord; word < this.count; word++) {
      this.ids[word] = vocabulary.intern(respell(vocabulary.words[this.ids[word]]));
    }
  }

  private reserve(extraCount: number): void {
    if (this.count + extraCount > this.ids.length) {
      this.ids = ensureCapacity(this.ids, Math.max(this.count + extraCount, this.expectedCount));
      if (this.hasSourceOffsets) {
        this.starts = ensureCapacity(this.starts, this.ids.length);
        this.ends = ensureCapacity(this.ends, this.ids.length);
      }
    }
  }

  private reserveTimes(): void {
    if (this.confidences.length < this.count) {
      this.beginSeconds = ensureCapacity(this.beginSeconds, this.ids.length);
      this.durationSeconds = ensureCapacity(this.durationSeconds, this.ids.length);
      this.confidences = ensureCapacity(this.confidences, this.ids.length);
    }
  }

  /** Keeps the words at the indices in `order`, in that order. */
  select(order: readonly number[]): void {
    const columns: Column[] = [this.ids, this.starts, this.ends];
    if (this.confidences.length > 0) {
      columns.push(this.beginSeconds, this.durationSeconds, this.confidences);
    }
    const speakers = this.speakers.toColumn(this.count);
    if (speakers) {
      columns.push(speakers.ids);
    }
    for (const column of columns) {
      const original = column.slice(0, this.count);
      for (let index = 0; index < order.length; index++) {
        column[index] = original[order[index]];
      }
    }
    this.count = order.length;
  }

  finish(): Words {
    const beginSeconds = this.beginSeconds.subarray(0, this.count);
    const durationSeconds = this.durationSeconds.subarray(0, this.count);
    const confidences = this.confidences.subarray(0, this.count);
    const speakers = this.speakers.toColumn(this.count);
    // Times that are all zero are placeholders for columns that the format requires.
    const isTimed = beginSeconds.some(isPositive) || durationSeconds.some(isPositive);
    return {
      ids: this.ids.subarray(0, this.count),
      starts: this.starts.subarray(0, this.count),
      ends: this.ends.subarray(0, this.count),
      ...(isTimed && { beginSeconds, durationSeconds }),
      ...(confidences.some((confidence) => confidence >= 0) && { confidences }),
      ...(speakers && { speakers }),
    };
  }
}

function isPositive(value: number): boolean {
  return value > 0;
}
