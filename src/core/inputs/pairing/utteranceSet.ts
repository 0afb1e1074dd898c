import type { Transcript } from '../../transcript/transcript.ts';

/**
 * What an utterance is in one evaluation: a line, a timed segment, everything under one id, or the
 * single recording that each file holds.
 */
export type PairingUnit = 'line' | 'segment' | 'id' | 'whole';

/** The utterances of an evaluation, in order. Every tokenized transcript has one row for each. */
export interface UtteranceSet {
  readonly pairingUnit: PairingUnit;
  readonly utteranceCount: number;
  /** Distinct, for display. */
  readonly utteranceIds: readonly string[];
  /** The id that the files use, without channel or times. */
  readonly recordings: readonly string[];
  readonly channels?: readonly string[];
  /** When `pairingUnit` is `segment`: the transcript whose segments are the utterances. */
  readonly segmentation?: Transcript;
}

/** Maps a transcript's entries to the utterances of an `UtteranceSet`. */
export interface UtteranceMapping {
  readonly transcript: Transcript;
  /**
   * For each entry, its utterance index; `ABSENT` when the utterance set lacks it; or {@link
   * UNSCORED}.
   */
  readonly utterances: Int32Array;
  /** For each entry, its sort key among the entries that are joined into one utterance. */
  readonly order?: Int32Array;
  /** For each word, its utterance index, when words are mapped individually by their times. */
  readonly wordUtterances?: Int32Array;
  /** With `wordUtterances`: for each utterance, the entry that covers its recording. */
  readonly coveringEntries?: Int32Array;
}

/**
 * The utterance index of intentionally excluded entries and words: ignored segments and blank
 * lines.
 */
export const UNSCORED = -2;
