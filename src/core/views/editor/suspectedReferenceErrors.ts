import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { findSharedErrorRuns, type ErrorRun } from '../../metrics/referenceSuspects.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { FileView } from './fileView.ts';
import { createHypothesisViews } from './fileViews.ts';
import { computeCorrection, type ReferenceCorrection } from './referenceCorrection.ts';
import { toSourceLocation, findNearestSpan, type SourceLocation } from './sourceLocation.ts';

const MAX_SUSPECTED_ERRORS = 50;
/**
 * A longer run that all systems delete indicates a common failure, or speech that is missing from
 * the audio.
 */
const MAX_RUN_TOKENS = 4;

/** A location where all systems agree with each other and differ from the reference. */
export interface SuspectedReferenceError extends SourceLocation {
  /** Either `referenceWords` or `hypothesisWords` may be empty. */
  readonly referenceWords: readonly string[];
  readonly hypothesisWords: readonly string[];
  /** Absent if no edit of the text is known to be safe. */
  readonly correction?: ReferenceCorrection;
}

export interface SuspectedReferenceErrors {
  readonly listed: readonly SuspectedReferenceError[];
  readonly total: number;
  readonly systemCount: number;
}

function createSystemViews(evaluation: Evaluation): FileView[] {
  return createHypothesisViews(evaluation, '').filter(({ isAlternative }) => !isAlternative);
}

/** The short errors that all systems share. Empty without a reference or a second system. */
export const getSuspectRuns = cachePerOwner((evaluation: Evaluation): ErrorRun[] => {
  const views = createSystemViews(evaluation);
  if (!evaluation.reference || views.length < 2) {
    return [];
  }
  return findSharedErrorRuns(evaluation, views).filter(
    ({ referencePositions, hypothesisPositions }) =>
      Math.max(referencePositions.length, hypothesisPositions.length) <= MAX_RUN_TOKENS,
  );
});

export function findSuspectedReferenceErrors(evaluation: Evaluation): SuspectedReferenceErrors {
  const views = createSystemViews(evaluation);
  const runs = getSuspectRuns(evaluation);
  const listed = runs
    .slice(0, MAX_SUSPECTED_ERRORS)
    .flatMap((run) => createSuspectedError(views[0], evaluation.reference!, run) ?? []);
  return { listed, total: runs.length, systemCount: views.length };
}

function createSuspectedError(
  view: FileView,
  reference: TokenizedTranscript,
  errorRun: ErrorRun,
): SuspectedReferenceError | undefined {
  const { utterance, referenceStart, referencePositions, hypothesisPositions } = errorRun;
  const firstSpan = findNearestSpan(
    reference,
    utterance,
    referencePositions.at(0) ?? referenceStart,
  );
  const lastSpan = findNearestSpan(
    reference,
    utterance,
    referencePositions.at(-1) ?? referenceStart,
  );
  if (!firstSpan || !lastSpan) {
    return undefined;
  }
  return {
    ...toSourceLocation({ ...firstSpan, end: Math.max(firstSpan.end, lastSpan.end) }),
    referenceWords: view.spellTokens(reference, referencePositions),
    hypothesisWords: view.spellTokens(view.hypothesis, hypothesisPositions),
    correction: computeCorrection(reference, view.hypothesis, errorRun),
  };
}
