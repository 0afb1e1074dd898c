import type { Json } from './jsonDocuments.ts';
import type { JsonPath } from './jsonPath.ts';

export interface TimingFields {
  readonly begin?: JsonPath;
  readonly end?: JsonPath;
  readonly duration?: JsonPath;
}

export interface WordFields extends TimingFields {
  readonly text: JsonPath;
  readonly confidence?: JsonPath;
  readonly speaker?: JsonPath;
  readonly channel?: JsonPath;
  /** Whether an item is no final word of the speech: a sound, a translation or an interim token. */
  readonly isExcluded?: (item: Json) => boolean;
  /** Matches markers that are not words, among the items and in the text. */
  readonly skip?: RegExp;
  /** Matches a suffix to remove from each word. */
  readonly suffix?: RegExp;
}

/**
 * The JSON paths of one recogniser's output. Documents hold segments, and segments hold hypotheses.
 */
export interface VendorSchema {
  /** Its first word is the recogniser family. */
  readonly name: string;
  /** Where a server's envelope holds the result. The other paths are relative to it. */
  readonly root?: JsonPath;
  readonly language?: JsonPath;
  /** A path that matches in this vendor's documents, and not in those of later `VENDORS`. */
  readonly signature: JsonPath;
  /** An additional check, for vendors that `signature` alone does not identify. */
  readonly matchesDocuments?: (documents: readonly Json[]) => boolean;
  /** In a stream of several kinds of event: the `type` of those that are read. */
  readonly eventType?: RegExp;
  /** Whether the messages of a stream are read as one list, because they divide words. */
  readonly joinsDocuments?: boolean;
  readonly segments: JsonPath;
  readonly segment?: TimingFields & {
    readonly speaker?: JsonPath;
    readonly channel?: JsonPath;
    /**
     * If this is false, `Partial` or a stability score, the segment is interim and a later one
     * supersedes it.
     */
    readonly isFinal?: JsonPath;
    /** Among segments with the same value here, the last replaces the others. */
    readonly turn?: JsonPath;
  };
  /** Whether a segment whose words have speakers may repeat all previous segments. */
  readonly hasSpeakerSummary?: boolean;
  /** Speakers that a document lists apart from its words. */
  readonly speakerTurns?: Readonly<Record<'items' | 'begin' | 'speaker', JsonPath>>;
  /** Whether a segment without a leading space continues the word before it. */
  readonly splitsWordsBetweenSegments?: boolean;
  /** Whether its channels are numbered from 0. A transcript's are numbered from 1. */
  readonly hasChannelZero?: boolean;
  /** Whether each segment is a channel. */
  readonly segmentsAreChannels?: boolean;
  /** Relative to a segment; best first. By default the segment is its only hypothesis. */
  readonly hypotheses?: JsonPath;
  /** Relative to a hypothesis. It gives the spelling and spacing of `words`. */
  readonly text?: JsonPath;
  readonly words?: JsonPath;
  /** Relative to a document: the words of all its segments. */
  readonly sharedWords?: JsonPath;
  readonly word?: WordFields;
  /** Relative to a hypothesis: arrays parallel to `words`. */
  readonly confidences?: JsonPath;
  readonly beginTimes?: JsonPath;
  /** Whether confidences are natural logarithms. */
  readonly hasLogConfidences?: boolean;
  /** Whether a confidence, speaker or channel of 0 means that it is not set. */
  readonly isZeroUnset?: boolean;
  /** Whether an item without a leading space continues the word before it. */
  readonly hasPieces?: boolean;
  /** Whether punctuation marks are separate items. */
  readonly hasPunctuationItems?: boolean;
  /** Applies to times without a unit. Defaults to 1. */
  readonly ticksPerSecond?: number;
}

export const START_END = { begin: 'start', end: 'end' };
export const START_END_TIME = { begin: 'start_time', end: 'end_time' };
