import { UNSPACED_SCRIPT } from '../scanning/looseTokens.ts';
import type { Cell } from '../tables/cells.ts';

export const PUNCTUATION = /^[.,?!;:…。、，？！؟،।]+$/;
/** Thai's sara am is a letter, but belongs to the syllable before it as a mark does. */
export const LEADING_MARK = /^[\p{M}\u0e33]/u;

export interface TimeSpan {
  readonly beginSeconds: number;
  readonly endSeconds: number;
}

/** A word, or a piece of one, with what the recogniser states about it. */
export interface WordItem extends TimeSpan {
  readonly word: Cell;
  readonly confidence: number;
  readonly speaker: string;
  readonly channel: string;
  /** An event such as laughter, which is in the text but is not speech. */
  readonly isSound?: boolean;
}

export function createUntimedItem(word: Cell): WordItem {
  return { word, beginSeconds: NaN, endSeconds: NaN, confidence: NaN, speaker: '', channel: '' };
}

/**
 * Whether `before` and `after` can be stored as two words though no space separates them. That
 * holds where scoring splits them anyway, and lets each keep its own time and confidence.
 */
export function isUnspacedBoundary(before: string, after: string): boolean {
  return (
    UNSPACED_SCRIPT.test(before.slice(-1) + after.slice(0, 1)) &&
    /^[\p{L}\p{N}]/u.test(after) &&
    !LEADING_MARK.test(after)
  );
}

/** The concatenation of `pieces`, with the source offsets of the first. */
export function concatenatePieces(pieces: readonly WordItem[]): Cell {
  return { ...pieces[0].word, value: pieces.map(({ word }) => word.value).join('') };
}

/** As in Whisper, a word's confidence is the mean over its pieces, excluding punctuation. */
export function mergePieces(pieces: readonly WordItem[], word: Cell): WordItem {
  const wordPieces = pieces.filter((piece) => !PUNCTUATION.test(piece.word.value));
  const spokenPieces = wordPieces.length > 0 ? wordPieces : pieces;
  const confidences = spokenPieces.map(({ confidence }) => confidence).filter(Number.isFinite);
  return {
    ...spokenPieces[0],
    word,
    endSeconds: spokenPieces[spokenPieces.length - 1].endSeconds,
    confidence: confidences.reduce((sum, confidence) => sum + confidence, 0) / confidences.length,
  };
}
