import { ensureCapacity } from '../base/ensureCapacity.ts';
import type { Source } from '../base/source.ts';

/** The id span, first word and id hash of each entry in a batch. */
export interface EntryKeys {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly firstWords: Int32Array;
  readonly hashes: Float64Array;
}

/** The growable columns of a transcript's entries. */
export class EntryColumns {
  count = 0;
  /** A reader that reorders the words rewrites these. */
  firstWords: Int32Array = new Int32Array(0);
  sources: Int32Array = new Int32Array(0);
  starts: Int32Array = new Int32Array(0);
  ends: Int32Array = new Int32Array(0);
  private hashes: Float64Array = new Float64Array(0);
  private hashCount = 0;
  private readonly materializedIds: string[] = [];
  private readonly sourceFiles: readonly Source[];

  constructor(sourceFiles: readonly Source[]) {
    this.sourceFiles = sourceFiles;
  }

  /**
   * Ids added by `addKeys` are converted to strings on first access, because scoring often does not
   * need them.
   */
  get ids(): string[] {
    const { materializedIds, sourceFiles, sources, starts, ends } = this;
    for (let entry = materializedIds.length; entry < this.count; entry++) {
      materializedIds.push(sourceFiles[sources[entry]].text.slice(starts[entry], ends[entry]));
    }
    return materializedIds;
  }

  /** Undefined unless every entry was added by `addKeys`. */
  get idHashes(): Float64Array | undefined {
    const { count } = this;
    return count > 0 && count === this.hashCount ? this.hashes.subarray(0, count) : undefined;
  }

  add(id: string, firstWord: number, source: number, start: number, end: number): number {
    this.ids.push(id);
    this.reserve(1);
    this.firstWords[this.count] = firstWord;
    this.sources[this.count] = source;
    this.starts[this.count] = start;
    this.ends[this.count] = end;
    return this.count++;
  }

  /** Adds entries whose ids are spans of the source text. */
  addKeys(keys: EntryKeys, source: number): void {
    const { hashes } = keys;
    this.addSpans(keys, source);
    this.hashes = ensureCapacity(this.hashes, this.hashCount + hashes.length);
    this.hashes.set(hashes, this.hashCount);
    this.hashCount += hashes.length;
  }

  /** Adds entries whose ids are their numbers, from 1. */
  addNumberedLines(keys: EntryKeys, source: number): void {
    const { ids } = this;
    this.addSpans(keys, source);
    while (ids.length < this.count) {
      ids.push(String(ids.length + 1));
    }
  }

  removeLast(): void {
    this.ids.pop();
    this.count--;
  }

  private addSpans({ starts, ends, firstWords }: EntryKeys, source: number): void {
    const { count } = this;
    this.reserve(starts.length);
    this.count += starts.length;
    this.firstWords.set(firstWords, count);
    this.sources.fill(source, count, this.count);
    this.starts.set(starts, count);
    this.ends.set(ends, count);
  }

  private reserve(extraCount: number): void {
    const capacity = this.count + extraCount;
    if (capacity > this.starts.length) {
      this.firstWords = ensureCapacity(this.firstWords, capacity);
      this.sources = ensureCapacity(this.sources, capacity);
      this.starts = ensureCapacity(this.starts, capacity);
      this.ends = ensureCapacity(this.ends, capacity);
    }
  }
}
