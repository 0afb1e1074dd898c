import { findLastIndexAtMost } from '../base/binarySearch.ts';
import type { Problem, Span } from '../base/problem.ts';
import type { Source } from '../base/source.ts';

/**
 * The parsed contents of one file, or one directory of files. It is stored as columns, not as an
 * object for each word. An optional column is absent when the format lacks it; a single unknown
 * number is NaN.
 */
export interface Transcript {
  /** The file or directory. */
  readonly path: string;
  readonly format: string;
  /** The recogniser family that the format identifies, such as `whisper` or `deepgram`. */
  readonly recognizer?: string;
  /** For each source, the primary BCP 47 subtag of the language that it states, or empty. */
  readonly languages?: readonly string[];
  readonly keyType: KeyType;
  readonly sources: readonly Source[];
  /** Each distinct word as written, by id. The first ids are the {@link Markup}. */
  readonly spellings: readonly string[];
  readonly entries: Entries;
  readonly words: Words;
  readonly problems: readonly Problem[];
  /** The entries are speaker turns without words, as in an RTTM file. */
  readonly hasOnlySpeakers?: boolean;
  /** Each source is one recording without an id, and the file's stem is used as its id. */
  readonly isNamedByFile?: boolean;
  /**
   * If one file contains a reference and systems: the name of this transcript's column or system.
   */
  readonly part?: string;
}

/**
 * What identifies an entry when it is paired with another transcript. `id`: an utterance or
 * recording id, with a channel in a CTM. `segment`: a time span in a recording, as in an STM.
 * `line`: only its line number.
 */
export type KeyType = 'id' | 'segment' | 'line';

/** An entry is one run of words: an utterance, a segment, or one hypothesis of an N-best list. */
export interface Entries {
  /** As written. For a segment, the recording's id; for a plain line, its line number. */
  readonly ids: readonly string[];
  /**
   * A 53-bit hash of each id, if the reader's kernel computed them. `ids` are then created on first
   * access, which files with equal hashes never need for scoring. `withIds` keeps both consistent.
   */
  readonly idHashes?: Float64Array;
  /** The words of entry `e` are those from `wordOffsets[e]` up to `wordOffsets[e + 1]`. */
  readonly wordOffsets: Int32Array;
  /** Which of the transcript's sources holds the entry and its words. */
  readonly sources: Int32Array;
  /** The span of the id, or an empty span at the start of a line that has none. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly channels?: readonly string[];
  readonly speakers?: readonly string[];
  readonly labels?: readonly (readonly string[])[];
  readonly beginSeconds?: Float64Array;
  readonly endSeconds?: Float64Array;
  /** 1 for a segment that is not scored. The hypothesis words within it are excluded too. */
  readonly ignored?: Uint8Array;
  /** For segments that have their own ids, as in a Kaldi data directory. */
  readonly segmentIds?: readonly string[];
  /** As written in a manifest or table, not yet resolved. */
  readonly audioPaths?: readonly string[];
  /** Where in its audio file an utterance begins, in seconds. */
  readonly audioOffsets?: readonly number[];
  readonly segmentFeatures?: SegmentFeatures;
  /** Present when several entries are alternative hypotheses for one utterance. */
  readonly list?: HypothesisList;
}

/** The statistics that Whisper reports for each segment. */
interface SegmentFeatures {
  readonly averageLogProbability: Float64Array;
  readonly noSpeechProbability: Float64Array;
  readonly compressionRatio: Float64Array;
}

export interface HypothesisList {
  /** For each entry, its utterance: `utt` for the id `utt-3`. */
  readonly utteranceIds: readonly string[];
  /** For each entry, its rank in its utterance's list, from 0 and without gaps. */
  readonly ranks: Int32Array;
  /** For each entry, a natural-log score on the scale of a posterior; higher is better. */
  readonly logScores?: Float64Array;
  /** The files that the scores came from. */
  readonly scoreFiles?: readonly string[];
  /**
   * For each entry, its transcriber. The entries are then independent transcriptions, not a
   * ranking.
   */
  readonly transcribers?: readonly string[];
}

/** Within an entry, words are in spoken order, whatever their order in the file. */
export interface Words {
  /** Indices into the transcript's spellings. */
  readonly ids: Int32Array;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly beginSeconds?: Float64Array;
  readonly durationSeconds?: Float64Array;
  /** The decoder's confidences, from 0 to 1. */
  readonly confidences?: Float64Array;
  /** For formats that name a speaker for each word. Others have `Entries.speakers`. */
  readonly speakers?: LabelColumn;
}

/** One of a few distinct strings for each word. */
export interface LabelColumn {
  /** For each word, an index into `labels`. */
  readonly ids: Int32Array;
  /** The first is the empty string, for words without a label. */
  readonly labels: readonly string[];
}

/**
 * Ids that every vocabulary reserves. `{ a / @ }` is stored as Open, a, Next, Null, Close.
 * Readers guarantee that they are balanced within an entry.
 */
export const Markup = { Null: 0, Open: 1, Next: 2, Close: 3 } as const;
export const MARKUP_SPELLINGS: readonly string[] = ['@', '{', '/', '}'];
export const FIRST_WORD_ID = MARKUP_SPELLINGS.length;

export function getWordEntry(transcript: Transcript, word: number): number {
  return findLastIndexAtMost(transcript.entries.wordOffsets, word);
}

export function getEntrySpan({ sources, entries }: Transcript, entry: number): Span {
  const source = sources[entries.sources[entry]];
  return { source, start: entries.starts[entry], end: entries.ends[entry] };
}

export function getWordSpan(transcript: Transcript, word: number): Span {
  const { source } = getEntrySpan(transcript, getWordEntry(transcript, word));
  return { source, start: transcript.words.starts[word], end: transcript.words.ends[word] };
}

export function getWordSpelling(transcript: Transcript, word: number): string {
  return transcript.spellings[transcript.words.ids[word]];
}

/** The speaker of `word` or else of its entry; empty if neither has one. */
export function getWordSpeaker(transcript: Transcript, word: number): string {
  const { words, entries } = transcript;
  const wordSpeaker = words.speakers?.labels[words.speakers.ids[word]];
  return wordSpeaker || (entries.speakers?.[getWordEntry(transcript, word)] ?? '');
}
