import { InputError } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { sum } from '../numeric/vectors.ts';
import { getWordSpelling, type Transcript } from '../transcript/transcript.ts';
import { isSameGap, type CorrectedTranscript } from './correctedTranscript.ts';
import { getPredictedErrors } from './reviewTargets.ts';
import type { ReviewRequest, ReviewTarget } from './reviewTypes.ts';

/** The weight of the model's estimate against the user's findings, in expected errors. */
const PRIOR_ERROR_COUNT = 10;

/** Identifies the words that the indices of a `ReviewDecision` refer to. */
export function computeWordFingerprint(transcript: Transcript): string {
  // The 32-bit FNV-1a hash.
  let hash = 0x811c9dc5;
  for (const word of transcript.words.ids.keys()) {
    for (const character of `${getWordSpelling(transcript, word)} `) {
      hash = Math.imul(hash ^ character.codePointAt(0)!, 0x01000193);
    }
  }
  return `${transcript.words.ids.length}-${hash >>> 0}`;
}

/** Returns the first of `targets`, from the requested word on, that has not been reviewed. */
export function findNextTarget<Target extends ReviewTarget>(
  targets: readonly Target[],
  corrected: CorrectedTranscript,
  { startWord = -1, reopensStart }: ReviewRequest,
): Target | undefined {
  const start = targets.findIndex(
    ({ firstWord, endWord }) => firstWord <= startWord && startWord < endWord,
  );
  if (reopensStart && start >= 0) {
    return targets[start];
  }
  const isPending = (target: Target): boolean => !corrected.isReviewed(target);
  return targets.slice(Math.max(0, start)).find(isPending) ?? targets.find(isPending);
}

/** The first system's errors that are predicted in the unreviewed part of `target`. */
export function computeExpectedErrors(
  evaluation: Evaluation,
  corrected: CorrectedTranscript,
  { firstWord, endWord, gap }: ReviewTarget,
): number {
  const predicted = getPredictedErrors(evaluation);
  if (predicted instanceof InputError) {
    return 0;
  }
  if (gap) {
    return predicted.droppedSpeech.find(({ target }) => isSameGap(target.gap, gap))!.errors;
  }
  const wordErrors = predicted.wordErrors.subarray(firstWord, endWord);
  return sum(wordErrors.filter((_, index) => !corrected.reviewedWords.has(firstWord + index)));
}

/** Scales the errors expected in the unreviewed words by the ratio of found to expected errors so far. */
export function estimateRemainingErrors(
  totalErrors: number,
  reviewedErrors: number,
  foundErrors: number,
): number {
  const ratio = (foundErrors + PRIOR_ERROR_COUNT) / (reviewedErrors + PRIOR_ERROR_COUNT);
  return Math.max(0, totalErrors - reviewedErrors) * ratio;
}

/** Without a prediction, extrapolates from the reviewed words; null until there are some. */
export function computeRemainingErrors(
  evaluation: Evaluation,
  { transcript, decisions, reviewedWords, foundErrors, recurringErrors }: CorrectedTranscript,
): number | null {
  const predicted = getPredictedErrors(evaluation);
  const reviewedErrors = sum(decisions.map(({ expectedErrors }) => expectedErrors));
  const errors =
    predicted instanceof InputError
      ? foundErrors * (transcript.words.ids.length / reviewedWords.size - 1)
      : estimateRemainingErrors(predicted.totalErrors, reviewedErrors, foundErrors);
  return Number.isFinite(errors) ? Math.max(0, errors - recurringErrors) : null;
}
