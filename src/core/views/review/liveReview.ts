import { InputError } from '../../base/problem.ts';
import { cachePerOwner, ResultCache } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { CorrectedTranscript } from '../../review/correctedTranscript.ts';
import { listReviewedPartExtensions, writeReviewedParts } from '../../review/reviewedParts.ts';
import {
  computeRemainingErrors,
  findNextTarget,
  computeWordFingerprint,
} from '../../review/reviewProgress.ts';
import { getPredictedErrors, getWorstTargets, listPassages } from '../../review/reviewTargets.ts';
import type {
  ReviewDecision,
  ReviewedFile,
  ReviewMode,
  ReviewOutput,
  ReviewRequest,
  ReviewState,
  ReviewTarget,
} from '../../review/reviewTypes.ts';
import { listCorrectedExtensions, writeCorrected } from '../../review/writeCorrected.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { createDecodeItem, createReferenceItem } from './reviewItem.ts';
import { getSuspectTargets } from './suspectTargets.ts';

const TARGET_LISTERS: Record<ReviewMode, (evaluation: Evaluation) => readonly ReviewTarget[]> = {
  worst: getWorstTargets,
  sequential: (evaluation) => listPassages(evaluation, false),
  sample: (evaluation) => listPassages(evaluation, true),
  reference: getSuspectTargets,
};

const getFingerprintCache = cachePerOwner((_: Evaluation) => new ResultCache());

function getReviewedTranscript({ reference, systems }: Evaluation, mode: ReviewMode): Transcript {
  if (mode === 'reference' && !reference) {
    throw InputError.fromMessage(undefined, 'There is no reference to review.');
  }
  return (mode === 'reference' ? reference! : systems[0]).transcript;
}

export function getReviewedFile(evaluation: Evaluation, mode: ReviewMode): ReviewedFile {
  const transcript = getReviewedTranscript(evaluation, mode);
  return {
    path: transcript.path,
    fingerprint: getFingerprintCache(evaluation).getOrCompute(transcript, () =>
      computeWordFingerprint(transcript),
    ),
    extensions: {
      transcript: listCorrectedExtensions(transcript),
      reviewedParts: listReviewedPartExtensions(transcript),
    },
  };
}

/** Returns the next span that `decisions` do not cover, and the progress. */
export function getReviewState(
  evaluation: Evaluation,
  request: ReviewRequest,
  decisions: readonly ReviewDecision[],
): ReviewState {
  const predicted = getPredictedErrors(evaluation);
  const unrankedReason =
    predicted instanceof InputError ? predicted.problems[0].message : undefined;
  const mode = request.mode === 'worst' && unrankedReason ? 'sequential' : request.mode;
  const isAvailable: Record<ReviewMode, boolean> = {
    worst: unrankedReason === undefined,
    sequential: true,
    sample: new Set(evaluation.systems[0].transcript.entries.ids).size > 1,
    reference: evaluation.reference !== undefined && evaluation.systems.length > 1,
  };
  const corrected = new CorrectedTranscript(getReviewedTranscript(evaluation, mode), decisions);
  const targets = TARGET_LISTERS[mode](evaluation);
  const target = findNextTarget(targets, corrected, request);
  const reviewedCount = targets.filter((other) => corrected.isReviewed(other)).length;
  const createItem = mode === 'reference' ? createReferenceItem : createDecodeItem;
  return {
    mode,
    availableModes: (Object.keys(isAvailable) as ReviewMode[]).filter((name) => isAvailable[name]),
    unrankedReason,
    item: target ? createItem(evaluation, corrected, target) : null,
    decisionCount: decisions.length,
    reviewedCount,
    pendingCount: targets.length - reviewedCount,
    correctedErrors: corrected.foundErrors + corrected.recurringErrors,
    remainingErrors: mode === 'reference' ? null : computeRemainingErrors(evaluation, corrected),
    recurrenceCount: corrected.recurrenceCount,
  };
}

export function writeReviewOutput(
  evaluation: Evaluation,
  mode: ReviewMode,
  decisions: readonly ReviewDecision[],
  output: ReviewOutput,
  extension: string,
): string {
  const corrected = new CorrectedTranscript(getReviewedTranscript(evaluation, mode), decisions);
  return output === 'reviewedParts' && mode !== 'reference'
    ? writeReviewedParts(evaluation, corrected, extension.toLowerCase())
    : writeCorrected(corrected, extension.toLowerCase());
}
