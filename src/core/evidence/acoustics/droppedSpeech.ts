import { STEPS_PER_SECOND, type AcousticTracks } from '../../audio/conditions/acousticTracks.ts';
import type { SpokenWord } from './audioSources.ts';

/** Word times are inexact, so speech this close to a word belongs to it. */
const MARGIN_SECONDS = 0.3;
const MIN_SPEECH_SECONDS = 1;
/** A longer pause divides a gap into separate spans. */
const MAX_PAUSE_SECONDS = 3;
const SPEECH_THRESHOLD = 0.5;
/** Deleted reference words for each second of speech in a span, on `causes/train`. */
const DELETIONS_PER_SECOND = 2;

export interface SpeechGap {
  readonly beginSeconds: number;
  readonly endSeconds: number;
  readonly expectedDeletions: number;
}

/** Finds the spans of speech in a time range that none of `words` covers. */
export function findSpeechGaps(
  tracks: AcousticTracks,
  beginSeconds: number,
  endSeconds: number,
  words: readonly SpokenWord[],
): SpeechGap[] {
  const gaps: SpeechGap[] = [];
  let coveredSeconds = beginSeconds;
  for (const word of words.toSorted((a, b) => a.beginSeconds - b.beginSeconds)) {
    gaps.push(
      ...findSpeech(
        tracks,
        coveredSeconds,
        Math.min(endSeconds, word.beginSeconds - MARGIN_SECONDS),
      ),
    );
    coveredSeconds = Math.max(coveredSeconds, word.endSeconds + MARGIN_SECONDS);
  }
  return [...gaps, ...findSpeech(tracks, coveredSeconds, endSeconds)];
}

function findSpeech(tracks: AcousticTracks, beginSeconds: number, endSeconds: number): SpeechGap[] {
  if (endSeconds - beginSeconds < MIN_SPEECH_SECONDS) {
    return [];
  }
  const { first, end } = tracks.getStepRange(beginSeconds, endSeconds);
  const runs: { first: number; end: number; speechSteps: number }[] = [];
  for (let step = first; step < end; step++) {
    const probability = tracks.getProbability('speech', step);
    if (probability < SPEECH_THRESHOLD) {
      continue;
    }
    const run = runs.at(-1);
    if (run && step - run.end <= MAX_PAUSE_SECONDS * STEPS_PER_SECOND) {
      run.end = step + 1;
      run.speechSteps += probability;
    } else {
      runs.push({ first: step, end: step + 1, speechSteps: probability });
    }
  }
  return runs
    .filter(({ speechSteps }) => speechSteps >= MIN_SPEECH_SECONDS * STEPS_PER_SECOND)
    .map((run) => ({
      beginSeconds: run.first / STEPS_PER_SECOND,
      endSeconds: run.end / STEPS_PER_SECOND,
      expectedDeletions: (DELETIONS_PER_SECOND * run.speechSteps) / STEPS_PER_SECOND,
    }));
}

export function describeDroppedSpeech({
  beginSeconds,
  endSeconds,
  expectedDeletions,
}: SpeechGap): string {
  const times = `${beginSeconds.toFixed(1)} s to ${endSeconds.toFixed(1)} s`;
  return `Dropped speech from ${times}: about ${Math.round(expectedDeletions)} words are missing.`;
}
