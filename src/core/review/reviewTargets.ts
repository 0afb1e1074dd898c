import { catchInputError } from '../base/catchInputError.ts';
import { InputError } from '../base/problem.ts';
import { cachePerOwner } from '../base/resultCache.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { createPermutation, createSeededRandom } from '../numeric/random.ts';
import { sum } from '../numeric/vectors.ts';
import { getEstimateInputs } from '../quality/estimate.ts';
import { estimateUtterances, getExpectedErrors } from '../quality/expectedErrors.ts';
import { rankReviewSpans } from '../quality/reviewSpans.ts';
import { getUtteranceIds } from '../transcript/entryIds.ts';
import { isTextBreak, type BreakLimits } from '../transcript/textBreaks.ts';
import { getWordEntry, type Transcript } from '../transcript/transcript.ts';
import { isSameGap } from './correctedTranscript.ts';
import type { ReviewTarget } from './reviewTypes.ts';

/** The fraction of the duration that the worst spans cover. */
const WORST_FRACTION = 0.25;
/** Lengths are in written words. Dropped speech lasts a second, so it is between two passages. */
const PASSAGE_LIMITS: BreakLimits = { targetLength: 12, maxLength: 30, maxPauseSeconds: 1 };

/** The first system's expected errors. */
export interface PredictedErrors {
  /** For each written word. */
  readonly wordErrors: Float64Array;
  readonly droppedSpeech: readonly { readonly target: ReviewTarget; readonly errors: number }[];
  readonly totalErrors: number;
}

/** Returns an `InputError` if nothing predicts the first system's errors, as for bare text. */
export const getPredictedErrors = cachePerOwner((evaluation: Evaluation) =>
  catchInputError((): PredictedErrors => {
    const { unlabelled } = getEstimateInputs(evaluation);
    const { transcript, words } = unlabelled.systems[0].tokenized;
    const { recordings, channels } = unlabelled.utteranceSet;
    const { tokenErrors, droppedSpans } = getExpectedErrors(unlabelled, 0);
    const wordErrors = new Float64Array(transcript.words.ids.length);
    words.forEach((word, token) => (wordErrors[word] += tokenErrors[token]));
    const droppedSpeech = droppedSpans.map(({ utterance, beginSeconds, endSeconds, deletions }) => {
      const channel = channels?.[utterance] ?? null;
      const gap = { id: recordings[utterance], channel, beginSeconds, endSeconds };
      return { target: { firstWord: 0, endWord: 0, gap }, errors: deletions };
    });
    return {
      wordErrors,
      droppedSpeech,
      totalErrors: sum(estimateUtterances(unlabelled, 0).errors),
    };
  }),
);

function listDroppedSpeech(evaluation: Evaluation): ReviewTarget[] {
  const predicted = getPredictedErrors(evaluation);
  return predicted instanceof InputError ? [] : predicted.droppedSpeech.map(({ target }) => target);
}

/** The most expected errors per second first. Spans within one written word are one target. */
export const getWorstTargets = cachePerOwner((evaluation: Evaluation): ReviewTarget[] => {
  const droppedSpeech = listDroppedSpeech(evaluation);
  const targets = rankReviewSpans(evaluation, 0, WORST_FRACTION).spans.map((span) => {
    const { id, channel, beginSeconds, endSeconds, firstWordIndex, lastWordIndex } = span;
    if (firstWordIndex !== null && lastWordIndex !== null) {
      return { firstWord: firstWordIndex, endWord: lastWordIndex + 1 };
    }
    const gap = { id, channel, beginSeconds: beginSeconds!, endSeconds: endSeconds! };
    return droppedSpeech.find((target) => isSameGap(target.gap, gap))!;
  });
  return [...new Map(targets.map((target) => [JSON.stringify(target), target])).values()];
});

/** Finds the first word of the recording `id` that begins after the middle of `gap`, or else its end. */
export function findWordAfter(
  transcript: Transcript,
  { id, channel, beginSeconds, endSeconds }: NonNullable<ReviewTarget['gap']>,
): number {
  const { entries, words } = transcript;
  const midpoint = (beginSeconds + endSeconds) / 2;
  let word = 0;
  for (const [entry, entryId] of entries.ids.entries()) {
    if (
      entryId === id &&
      (channel === null || (entries.channels?.[entry] ?? channel) === channel)
    ) {
      for (word = entries.wordOffsets[entry]; word < entries.wordOffsets[entry + 1]; word++) {
        if ((words.beginSeconds?.[word] ?? entries.beginSeconds?.[entry] ?? NaN) > midpoint) {
          return word;
        }
      }
    }
  }
  return word;
}

function splitIntoPassages(transcript: Transcript): ReviewTarget[] {
  const { list } = transcript.entries;
  const passages: ReviewTarget[] = [];
  const wordCount = transcript.words.ids.length;
  let firstWord = 0;
  for (let word = 1; word <= wordCount; word++) {
    if (
      word === wordCount ||
      isTextBreak(transcript, word - 1, word, word - firstWord, PASSAGE_LIMITS)
    ) {
      passages.push({ firstWord, endWord: word });
      firstWord = word;
    }
  }
  return passages.filter((passage) => !list?.ranks[getWordEntry(transcript, passage.firstWord)]);
}

/** Every word of the first system and all dropped speech, in order, by recording id. */
export const getPassagesByRecording = cachePerOwner((evaluation: Evaluation) => {
  const { transcript } = evaluation.systems[0];
  const ids = getUtteranceIds(transcript);
  const positioned = [...listDroppedSpeech(evaluation), ...splitIntoPassages(transcript)].map(
    (target) => ({
      target,
      word: target.gap ? findWordAfter(transcript, target.gap) : target.firstWord,
    }),
  );
  return Map.groupBy(
    positioned.sort((a, b) => a.word - b.word).map(({ target }) => target),
    ({ gap, firstWord }) => gap?.id ?? ids[getWordEntry(transcript, firstWord)],
  );
});

/** With `isShuffled`, whichever recordings the user completes are a random sample. */
export function listPassages(evaluation: Evaluation, isShuffled: boolean): ReviewTarget[] {
  const recordings = [...getPassagesByRecording(evaluation).values()];
  if (!isShuffled) {
    return recordings.flat();
  }
  const random = createSeededRandom(evaluation.settings.seed ?? 1);
  return Array.from(
    createPermutation(recordings.length, random),
    (index) => recordings[index],
  ).flat();
}
