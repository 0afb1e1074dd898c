import { scanningCode } from '../../kernels/compiled.js';
import {
  createSharedKernel,
  type Address,
  type Instantiate,
  type KernelExports,
} from '../../kernels/kernel.ts';
import { isSpace } from '../../transcript/characters.ts';
import type { EntryKeys } from '../../transcript/entryColumns.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { TimeColumn } from '../../transcript/wordColumns.ts';

// Every host has it, but TypeScript declares it only along with Node or the DOM.
declare const TextEncoder: new () => {
  encodeInto(text: string, bytes: Uint8Array): { read: number; written: number };
};

type Constant = 'WINDOW_LENGTH' | 'units' | 'bytes';
type WordColumn = 'wordIds' | 'wordStarts' | 'wordEnds';
type KeyColumn = 'keyStarts' | 'keyEnds' | 'keyFirstWords' | 'keyHashes';
type Addresses = Record<Constant | WordColumn | TimeColumn | KeyColumn, { value: Address }>;

/** See src/assembly/scanning. */
interface Exports extends KernelExports, Addresses {
  clearWordCache(textLength: number): void;
  widenBytes(length: number): void;
  splitText(length: number): void;
  beginScan(windowStart: number, previousWordCount: number): void;
  scanWords(): void;
  scanPlainLines(): number;
  scanKaldiLines(): number;
  scanCtmLines(): number;
  getWordCount(): number;
  getKeyCount(): number;
}

export type LineScan = 'scanPlainLines' | 'scanKaldiLines' | 'scanCtmLines';

const SPACE = 0x20;
/** Up to this length, a loop is faster than `TextEncoder.encodeInto`. */
const MAX_LOOP_COPY_LENGTH = 48;

/** A range of text that the scanning kernel splits into a builder's words. */
class TextWindow {
  readonly capacity: number;
  /** The offsets of the range in `text`. */
  private start = 0;
  private end = 0;
  private text = '';
  /** The vocabulary whose ids the kernel has cached. */
  private vocabulary!: Vocabulary;
  private readonly uncachedIds = new Map<string, number>();
  private readonly kernel: Exports;
  private readonly encoder = new TextEncoder();
  private readonly bytes: Uint8Array;
  private readonly units: Uint16Array;
  private readonly words: Record<'ids' | 'starts' | 'ends', Int32Array>;
  private readonly times: Record<TimeColumn, Float64Array>;
  private readonly keys: EntryKeys;

  constructor(instantiate: Instantiate<Exports>) {
    const kernel = instantiate({
      internNewWord: (start: number, end: number) =>
        this.vocabulary.internDistinct(this.getWord(start, end)),
      internUncachedWord: (start: number, end: number) =>
        this.internUncachedWord(this.getWord(start, end)),
    });
    const { buffer } = kernel.memory;
    const createInt32View = (name: keyof Addresses): Int32Array =>
      new Int32Array(buffer, kernel[name].value);
    const createFloat64View = (name: keyof Addresses): Float64Array =>
      new Float64Array(buffer, kernel[name].value);
    this.kernel = kernel;
    this.capacity = kernel.WINDOW_LENGTH.value;
    this.bytes = new Uint8Array(buffer, kernel.bytes.value, this.capacity);
    this.units = new Uint16Array(buffer, kernel.units.value, this.capacity);
    this.words = {
      ids: createInt32View('wordIds'),
      starts: createInt32View('wordStarts'),
      ends: createInt32View('wordEnds'),
    };
    this.times = {
      beginSeconds: createFloat64View('beginSeconds'),
      durationSeconds: createFloat64View('durationSeconds'),
      confidences: createFloat64View('confidences'),
    };
    this.keys = {
      starts: createInt32View('keyStarts'),
      ends: createInt32View('keyEnds'),
      firstWords: createInt32View('keyFirstWords'),
      hashes: createFloat64View('keyHashes'),
    };
  }

  /** `end - start` must not exceed `capacity`. */
  load(text: string, start: number, end: number): void {
    const length = end - start;
    this.text = text;
    this.start = start;
    this.end = end;
    if (length > MAX_LOOP_COPY_LENGTH && this.loadAscii(text.slice(start, end))) {
      this.kernel.widenBytes(length);
    } else {
      const { units } = this;
      for (let index = 0; index < length; index++) {
        const code = text.charCodeAt(start + index);
        units[index] = code > SPACE && isSpace(code) ? SPACE : code;
      }
    }
    this.kernel.splitText(length);
  }

  addWords(builder: TranscriptBuilder): void {
    this.beginScan(builder);
    this.kernel.scanWords();
    this.flushWords(builder);
  }

  /**
   * Adds the words of the next lines. Returns the start of the first line that `scan` rejects, or
   * the window's end.
   */
  addLines(builder: TranscriptBuilder, scan: LineScan): number {
    this.beginScan(builder);
    const stopOffset = this.kernel[scan]();
    const count = this.flushWords(builder);
    if (scan === 'scanCtmLines' && count > 0) {
      builder.words.copyLastTimings(this.times, count);
    }
    return stopOffset < 0 ? this.end : this.start + stopOffset;
  }

  /** The keys of the last scan. The next scan overwrites them. */
  getScannedKeys(): EntryKeys {
    const count = this.kernel.getKeyCount();
    const { starts, ends, firstWords, hashes } = this.keys;
    return {
      starts: starts.subarray(0, count),
      ends: ends.subarray(0, count),
      firstWords: firstWords.subarray(0, count),
      hashes: hashes.subarray(0, count),
    };
  }

  private getWord(start: number, end: number): string {
    return this.text.slice(this.start + start, this.start + end);
  }

  private internUncachedWord(word: string): number {
    let id = this.uncachedIds.get(word);
    if (id === undefined) {
      id = this.vocabulary.internDistinct(word);
      this.uncachedIds.set(word, id);
    }
    return id;
  }

  private loadAscii(chunk: string): boolean {
    const { read, written } = this.encoder.encodeInto(chunk, this.bytes);
    return read === chunk.length && written === read;
  }

  private beginScan({ vocabulary, characterCount, words }: TranscriptBuilder): void {
    if (vocabulary !== this.vocabulary) {
      this.vocabulary = vocabulary;
      vocabulary.flushPendingWords();
      this.uncachedIds.clear();
      this.kernel.clearWordCache(characterCount);
    }
    this.kernel.beginScan(this.start, words.count);
  }

  private flushWords({ words }: TranscriptBuilder): number {
    const count = this.kernel.getWordCount();
    words.addFrom(this.words, count);
    return count;
  }
}

export const getTextWindow = createSharedKernel(
  scanningCode,
  (instantiate: Instantiate<Exports>) => new TextWindow(instantiate),
);
