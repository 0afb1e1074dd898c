import type { OPERATION_NAMES } from '../../alignment/alignment.ts';

/** A written word, a character of a script without spaces, or a gap where words were deleted. */
export interface TranscriptWord {
  /** As written. Empty for a gap, and for the placeholder of an utterance without words. */
  readonly text: string;
  /** The index, within the utterance, of its first token, or else of the nearest token. */
  readonly position: number;
  /** 0 for a gap, and for a word that normalisation removes. */
  readonly tokenCount: number;
  /** The indices, in the transcript, of the words that it shows or is a part of. */
  readonly writtenWords?: { readonly first: number; readonly end: number };
  /** No space precedes it. */
  readonly isJoined?: boolean;
  readonly beginSeconds?: number;
  readonly error?: Exclude<(typeof OPERATION_NAMES)[number], 'correct'>;
  /** The reference words of a substitution or deletion. */
  readonly referenceText?: string;
  readonly confidence?: number;
  /** Predicted. A word that the reference shows to be correct has none. */
  readonly cause?: string;
  /** Speech beside this word for which the transcript has no words. */
  readonly droppedSpeech?: { readonly placement: 'before' | 'after'; readonly description: string };
}

export interface TranscriptParagraph {
  readonly utterance: number;
  /** The utterance's id, if it differs from that of the previous paragraph. */
  readonly heading?: string;
  readonly speaker?: string;
  readonly beginSeconds?: number;
  /** Added to a time, gives the time in the audio file. Undefined without audio. */
  readonly audioOffsetSeconds?: number;
  /** The name of its audio file without a directory, or else its recording's id. */
  readonly audioName: string;
  readonly isRightToLeft: boolean;
  /** The acoustic condition that covers most of its words. */
  readonly condition?: string;
  /** Never empty. Both detail levels have the same words. */
  readonly words: readonly TranscriptWord[];
}

export interface TranscriptOutline {
  readonly systemName: string;
  readonly hasReference: boolean;
  readonly paragraphCount: number;
  readonly paragraphsPerPage: number;
  /** The number of utterances that an exported file omits. */
  readonly omittedUtteranceCount: number;
}

/** Indices of a paragraph and of one of its words. */
export interface TranscriptPosition {
  readonly paragraph: number;
  readonly word: number;
}

/** What a review changes at one word of the view. A word may have several. */
export interface WordCorrection extends TranscriptPosition {
  /** False for a recurrence, which the user has not heard. */
  readonly isReviewed?: boolean;
  /** Empty if the word is deleted, and undefined if it is kept. */
  readonly replacement?: string;
  /** What the user heard in the dropped speech beside the word. */
  readonly insertion?: { readonly placement: 'before' | 'after'; readonly text: string };
}

export interface TranscriptMatch extends TranscriptPosition {
  readonly wordCount: number;
}

export interface TranscriptSearchResult {
  /** The first matches, in order. */
  readonly matches: readonly TranscriptMatch[];
  readonly totalCount: number;
}

/** One bin of the strip. Each bin has an equal number of words. */
export interface StripBin {
  readonly start: TranscriptPosition;
  readonly errorCount: number;
  readonly lowConfidenceCount: number;
  readonly wordCount: number;
  readonly condition?: string;
}
