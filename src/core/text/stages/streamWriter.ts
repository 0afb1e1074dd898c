import { copyRange } from '../../base/copyRange.ts';
import { ensureCapacity } from '../../base/ensureCapacity.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { TokenStream } from './stage.ts';

/** Most writers change nothing, so their arrays are allocated lazily. */
const EMPTY_ARRAY: Int32Array = new Int32Array(0);

/** Makes an edited copy of a stream, from left to right. Positions are those of the input. */
export class StreamWriter {
  private offsets = EMPTY_ARRAY;
  private tokens = EMPTY_ARRAY;
  private words = EMPTY_ARRAY;
  private lastWords: Int32Array | undefined;
  private marks: Int32Array | undefined;
  private length = 0;
  /** The number of input tokens that have been copied or replaced. */
  private consumedCount = 0;
  private writtenOffsetCount = 0;
  private readonly input: TokenStream;

  constructor(input: TokenStream) {
    this.input = input;
    this.lastWords = input.lastWords && EMPTY_ARRAY;
    this.marks = input.marks && EMPTY_ARRAY;
  }

  /**
   * Skips the tokens from `start` to `end` of one utterance. The tokens added next replace them.
   */
  replace(start: number, end: number): void {
    this.copyUpTo(start);
    this.consumedCount = end;
  }

  /**
   * Adds a token that maps to the input positions from `first` to `last`, and inherits the marks of
   * `first`.
   */
  add(token: number, first: number, last = first, addedMark = 0): void {
    this.fillEmptyBranch(token, first);
    this.reserve(1);
    const { input } = this;
    const position = this.length++;
    const word = input.words[first];
    const lastWord = (input.lastWords ?? input.words)[last];
    const mark = (input.marks?.[first] ?? 0) | addedMark;
    this.tokens[position] = token;
    this.words[position] = word;
    if (this.lastWords || lastWord !== word) {
      this.lastWords ??= this.words.slice();
      this.lastWords[position] = lastWord;
    }
    if (mark !== 0) {
      this.marks ??= new Int32Array(this.tokens.length);
      this.marks[position] = mark;
    }
  }

  /** The input itself, if nothing was replaced. */
  finish(): TokenStream {
    if (this.consumedCount === 0) {
      return this.input;
    }
    this.copyUpTo(this.input.tokens.length);
    const { offsets, length } = this;
    return {
      offsets,
      tokens: this.tokens.subarray(0, length),
      words: this.words.subarray(0, length),
      lastWords: this.lastWords?.subarray(0, length),
      marks: this.marks && new Uint8Array(this.marks.subarray(0, length)),
    };
  }

  private copyUpTo(end: number): void {
    const { input, consumedCount: start } = this;
    const offsets = (this.offsets = ensureCapacity(this.offsets, input.offsets.length));
    if (start < end) {
      this.fillEmptyBranch(input.tokens[start], start);
    }
    this.reserve(end - start);
    const shift = this.length - start;
    while (
      this.writtenOffsetCount < offsets.length &&
      input.offsets[this.writtenOffsetCount] <= end
    ) {
      offsets[this.writtenOffsetCount] = input.offsets[this.writtenOffsetCount++] + shift;
    }
    copyRange(input.tokens, start, end, this.tokens, this.length);
    copyRange(input.words, start, end, this.words, this.length);
    if (this.lastWords) {
      copyRange(input.lastWords ?? input.words, start, end, this.lastWords, this.length);
    }
    if (input.marks) {
      this.marks?.set(input.marks.subarray(start, end), this.length);
    }
    this.length = end + shift;
  }

  /** Inserts the null word into an alternation branch whose words were all removed. */
  private fillEmptyBranch(next: number, position: number): void {
    if (next === Markup.Next || next === Markup.Close) {
      const previous = this.tokens[this.length - 1];
      if (previous === Markup.Open || previous === Markup.Next) {
        this.add(Markup.Null, position);
      }
    }
  }

  private reserve(count: number): void {
    if (this.length + count > this.tokens.length) {
      const capacity = Math.max(this.length + count, Math.ceil(1.0625 * this.input.tokens.length));
      this.tokens = ensureCapacity(this.tokens, capacity);
      this.words = ensureCapacity(this.words, capacity);
      this.lastWords &&= ensureCapacity(this.lastWords, capacity);
      this.marks &&= ensureCapacity(this.marks, capacity);
    }
  }
}
