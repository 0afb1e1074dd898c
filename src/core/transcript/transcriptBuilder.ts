import type { Span } from '../base/problem.ts';
import { ProblemList } from '../base/problemList.ts';
import { offsetToPosition, type Source } from '../base/source.ts';
import { EntryColumns } from './entryColumns.ts';
import { areDistinct } from './entryIds.ts';
import type { Entries, KeyType, Transcript } from './transcript.ts';
import { Vocabulary } from './vocabulary.ts';
import { WordColumns } from './wordColumns.ts';

/** A low estimate, so that the columns of most files never grow. Untouched memory costs nothing. */
const CHARACTERS_PER_WORD = 5;

/** The columns of the entries that only some formats have. */
export type EntryDetails = Omit<
  Entries,
  'ids' | 'idHashes' | 'wordOffsets' | 'sources' | 'starts' | 'ends'
>;

/** Accumulates a reader's output. Words belong to the entry that was added last. */
export class TranscriptBuilder {
  readonly vocabulary = new Vocabulary();
  readonly words: WordColumns;
  readonly problems: ProblemList;
  readonly entries: EntryColumns;
  readonly characterCount: number;
  /** The index of the source that new entries and problems refer to. */
  sourceIndex = 0;
  readonly path: string;
  readonly sources: readonly Source[];

  constructor(path: string, sources: readonly Source[]) {
    this.path = path;
    this.sources = sources;
    this.characterCount = sources.reduce((sum, source) => sum + source.text.length, 0);
    this.words = new WordColumns(Math.ceil(this.characterCount / CHARACTERS_PER_WORD));
    this.entries = new EntryColumns(sources);
    this.problems = new ProblemList(path);
  }

  get ids(): readonly string[] {
    return this.entries.ids;
  }

  /** Makes each source the current one in turn. */
  forEachSource(readSource: (source: Source) => void): void {
    this.sources.forEach((source, index) => {
      this.sourceIndex = index;
      readSource(source);
    });
  }

  addEntry(id: string, start: number, end: number, firstWord = this.words.count): number {
    return this.entries.add(id, firstWord, this.sourceIndex, start, end);
  }

  /** Adds the word at offsets `start` up to `end` of the current source. */
  addWord(start: number, end: number): void {
    const { text } = this.sources[this.sourceIndex];
    this.words.add(this.vocabulary.internSpan(text, start, end), start, end);
  }

  addWarning(start: number, end: number, message: string): void {
    this.problems.add({ source: this.sources[this.sourceIndex], start, end }, 'warning', message);
  }

  /** Reports an error for each duplicate key, since it is ambiguous which entry is meant. */
  validateUniqueKeys(customKeys?: readonly string[], keyName = 'id'): void {
    const { idHashes } = this.entries;
    if (!customKeys && idHashes && areDistinct(idHashes)) {
      return;
    }
    const keys = customKeys ?? this.ids;
    // Most files are sorted, and checking that is faster than building a set.
    const isSorted = keys.every((key, entry) => entry === 0 || keys[entry - 1] < key);
    if (isSorted || new Set(keys).size === keys.length) {
      return;
    }
    const firstEntries = new Map<string, number>();
    keys.forEach((key, entry) => {
      const firstEntry = firstEntries.get(key);
      if (firstEntry === undefined) {
        firstEntries.set(key, entry);
        return;
      }
      const span = this.getEntrySpan(entry);
      const { source, start } = this.getEntrySpan(firstEntry);
      const fileSuffix = source === span.source ? '' : ` of ${source.path}`;
      const location = `line ${offsetToPosition(source, start).line}${fileSuffix}`;
      this.problems.add(
        span,
        'error',
        `Duplicate ${keyName} "${this.ids[entry]}", first on ${location}.`,
      );
    });
  }

  /** Throws an `InputError` if an error was reported. */
  finish(format: string, keyType: KeyType, details: EntryDetails = {}): Transcript {
    const columns = this.entries;
    const { count, firstWords, sources, starts, ends, idHashes } = columns;
    const wordOffsets = new Int32Array(count + 1);
    wordOffsets.set(firstWords.subarray(0, count));
    wordOffsets[count] = this.words.count;
    const entries = {
      get ids() {
        return columns.ids;
      },
      idHashes,
      wordOffsets,
      sources: sources.subarray(0, count),
      starts: starts.subarray(0, count),
      ends: ends.subarray(0, count),
      ...details,
    };
    return {
      path: this.path,
      format,
      keyType,
      sources: this.sources,
      spellings: this.vocabulary.words,
      entries,
      words: this.words.finish(),
      problems: this.problems.finish(),
    };
  }

  /** For entries that are segments of recordings, with one recording per file. */
  finishNamedByFile(format: string, details: EntryDetails): Transcript {
    return { ...this.finish(format, 'segment', details), isNamedByFile: true };
  }

  private getEntrySpan(entry: number): Span {
    const { sources, starts, ends } = this.entries;
    return { source: this.sources[sources[entry]], start: starts[entry], end: ends[entry] };
  }
}
