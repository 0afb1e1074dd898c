import { getWordEntry, getWordSpeaker, getWordSpelling, type Transcript } from './transcript.ts';

const PAUSE_SECONDS = 0.5;
const SENTENCE_END_PATTERN = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"']*$/u;

export interface BreakLimits {
  /** A run of this length ends at the next sentence end or pause. */
  readonly targetLength: number;
  readonly maxLength: number;
  /** A pause this long ends a run of any length. */
  readonly maxPauseSeconds: number;
}

/** Whether a run of `runLength` that ends with `previousWord` is broken before `word`. */
export function isTextBreak(
  transcript: Transcript,
  previousWord: number,
  word: number,
  runLength: number,
  limits: BreakLimits,
): boolean {
  const { beginSeconds, durationSeconds } = transcript.words;
  const pauseSeconds =
    beginSeconds && durationSeconds
      ? beginSeconds[word] - beginSeconds[previousWord] - durationSeconds[previousWord]
      : 0;
  return (
    runLength >= limits.maxLength ||
    pauseSeconds >= limits.maxPauseSeconds ||
    getWordEntry(transcript, word) !== getWordEntry(transcript, previousWord) ||
    getWordSpeaker(transcript, word) !== getWordSpeaker(transcript, previousWord) ||
    (runLength >= limits.targetLength &&
      (pauseSeconds >= PAUSE_SECONDS ||
        SENTENCE_END_PATTERN.test(getWordSpelling(transcript, previousWord))))
  );
}
