import {
  CONDITIONS,
  STEPS_PER_SECOND,
  type AcousticTracks,
} from '../../audio/conditions/acousticTracks.ts';
import type { SpokenWord } from './audioSources.ts';

/** Spellings of sibilants in the Latin and Cyrillic scripts. */
const SIBILANT_PATTERN = /[szxßсзцчшщж]|ch|c[ei]|ti[oa]/i;
/** A longer gap between words may be dropped speech, and is not compared with the audio. */
const MAX_PAUSE_SECONDS = 2;
const MIN_WORD_COUNT = 15;
/** With fewer steps between words, their times do not show the pauses. */
const MIN_PAUSE_FRACTION = 0.02;
/**
 * On `causes/train`, the two correlations sum to about 1 for a transcript's own audio and about 0 for
 * another recording. The threshold is lowered by the standard error of a correlation.
 */
const MIN_AGREEMENT = 0.3;
/** If many words begin after the audio ends, it must agree this well to be only truncated. */
const MIN_TRUNCATED_AGREEMENT = 0.5;
const MAX_LATE_FRACTION = 0.1;
/** A likelier condition hides pauses and sibilants. */
const MAX_CONDITION_PROBABILITY = 0.5;

/** Whether the times and spellings of `words` are unrelated to the audio. */
export function isOtherRecording(tracks: AcousticTracks, words: readonly SpokenWord[]): boolean {
  const presentWords = words.filter((word) => word.beginSeconds <= tracks.durationSeconds);
  const timedWords = presentWords
    .filter((word) => word.isTimed)
    .sort((a, b) => a.beginSeconds - b.beginSeconds);
  const isTruncated = presentWords.length < (1 - MAX_LATE_FRACTION) * words.length;
  const distinctCount = countDistinctTrigrams(timedWords);
  if (distinctCount < MIN_WORD_COUNT) {
    return isTruncated && words.length - presentWords.length >= MIN_WORD_COUNT;
  }
  const correlations = [
    correlateSibilants(tracks, timedWords),
    correlatePauses(tracks, timedWords),
  ].filter(Number.isFinite);
  // NaN if neither can be computed, which fails both comparisons below.
  const agreement = (2 * correlations.reduce((sum, value) => sum + value, 0)) / correlations.length;
  if (isTruncated) {
    return agreement < MIN_TRUNCATED_AGREEMENT;
  }
  const [{ beginSeconds }, { endSeconds }] = [timedWords[0], timedWords.at(-1)!];
  const isClear = (): boolean =>
    CONDITIONS.every(
      (name) =>
        tracks.getMeanProbability(name, beginSeconds, endSeconds) < MAX_CONDITION_PROBABILITY,
    );
  return agreement < MIN_AGREEMENT - 1 / Math.sqrt(distinctCount) && isClear();
}

/** The number of words that are evidence: a repetition loop is unrelated even to its own audio. */
function countDistinctTrigrams(words: readonly SpokenWord[]): number {
  const spellings = words.map(({ spelling }) => spelling);
  return new Set(
    spellings.map((_, index) => spellings.slice(Math.max(0, index - 2), index + 1).join(' ')),
  ).size;
}

/** NaN if every word or none has a sibilant, as in other scripts. */
function correlateSibilants(tracks: AcousticTracks, words: readonly SpokenWord[]): number {
  return computeCorrelation(
    words.map(({ spelling }) => Number(SIBILANT_PATTERN.test(spelling))),
    words.map((word) => tracks.getMaxDecibels('sibilance', word.beginSeconds, word.endSeconds)),
  );
}

/** Correlates speech activity with being inside a word; NaN if the words leave no pause. */
function correlatePauses(tracks: AcousticTracks, words: readonly SpokenWord[]): number {
  const isInWord: number[] = [];
  const activity: number[] = [];
  let nextStep = 0;
  for (const word of words) {
    const { first, end } = tracks.getStepRange(word.beginSeconds, word.endSeconds);
    const isAfterPause =
      isInWord.length > 0 && first - nextStep <= MAX_PAUSE_SECONDS * STEPS_PER_SECOND;
    for (let step = isAfterPause ? nextStep : first; step < end; step++) {
      isInWord.push(Number(step >= first));
      activity.push(tracks.getProbability('speech', step));
    }
    nextStep = Math.max(nextStep, end);
  }
  const pauseCount = isInWord.filter((value) => value === 0).length;
  return pauseCount < MIN_PAUSE_FRACTION * isInWord.length
    ? NaN
    : computeCorrelation(isInWord, activity);
}

/** Pearson's correlation; NaN if `a` or `b` is constant. */
function computeCorrelation(a: readonly number[], b: readonly number[]): number {
  const center = (values: readonly number[]): number[] => {
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return values.map((value) => value - mean);
  };
  const multiply = (left: number[], right: number[]): number =>
    left.reduce((sum, value, index) => sum + value * right[index], 0);
  const [centeredA, centeredB] = [center(a), center(b)];
  return (
    multiply(centeredA, centeredB) /
    Math.sqrt(multiply(centeredA, centeredA) * multiply(centeredB, centeredB))
  );
}
