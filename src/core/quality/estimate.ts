import { InputError, type Problem } from '../base/problem.ts';
import { cachePerOwner } from '../base/resultCache.ts';
import { applyModelNormalization } from '../confidence/prediction/annotation.ts';
import { getPrediction } from '../confidence/prediction/prediction.ts';
import { validateSameRecording } from '../confidence/prediction/unrelatedSystems.ts';
import { Evaluation } from '../corpus/evaluation.ts';
import { getEvidenceProblems } from '../evidence/evidenceContext.ts';
import { getGroupings } from '../metrics/breakdown/utteranceGroupings.ts';
import { findBestSystem } from './bestSystem.ts';
import type { Estimate, SystemEstimate } from './estimateResult.ts';
import { getExpectedErrors } from './expectedErrors.ts';
import { MIN_SAMPLE_SIZE } from './predictionPowered.ts';
import { measureRecordings } from './recordings.ts';
import { estimateSystem, predictRecordings } from './systemEstimate.ts';

interface EstimateInputs {
  /** With the reference, if there is one. */
  readonly labelled: Evaluation;
  /** All recordings of the systems, including those that the reference lacks. */
  readonly unlabelled: Evaluation;
}

/** Throws an `InputError` if a system has words whose errors cannot be predicted. */
export const getEstimateInputs = cachePerOwner((evaluation: Evaluation): EstimateInputs => {
  const labelled = applyModelNormalization(evaluation);
  // `corpus` shares its predictions with the other views, but may keep the reference's utterances.
  const { corpus } = labelled;
  const unlabelled =
    corpus instanceof Evaluation && !corpus.reference ? corpus : labelled.withoutReference();
  validateSameRecording(unlabelled);
  const hasWords = unlabelled.systems.some(({ tokenized }) => tokenized.tokens.length > 0);
  unlabelled.systems.forEach(({ transcript, tokenized }, index) => {
    const { problem, source } = getPrediction(unlabelled, index);
    if (problem) {
      throw new InputError([problem]);
    }
    if (source.reason !== undefined && (tokenized.tokens.length > 0 || !hasWords)) {
      throw InputError.fromMessage(transcript.path, source.reason);
    }
  });
  return { labelled, unlabelled };
});

/** Estimates every system's errors. A reference may cover any number of the recordings. */
export const getEstimate = cachePerOwner((evaluation: Evaluation): Estimate => {
  const inputs = getEstimateInputs(evaluation);
  const { labelled, unlabelled } = inputs;
  const counts = unlabelled.systems.map((_, index) => ({
    predicted: predictRecordings(unlabelled, index),
    measured: measureRecordings(labelled, unlabelled, index),
  }));
  const systems = counts.map((own, index) => estimateSystem(unlabelled, index, own));
  return {
    systems,
    best: findBestSystem(systems, counts),
    problems: collectProblems(inputs, systems),
  };
});

/** Recordings that the reference lacks are expected here, so their warnings are omitted. */
function collectProblems(
  { labelled, unlabelled }: EstimateInputs,
  systems: readonly SystemEstimate[],
): Problem[] {
  const problems = [
    ...unlabelled.problems,
    ...(labelled.reference?.transcript.problems ?? []),
    ...getGroupings(unlabelled).problems,
    ...getEvidenceProblems(unlabelled),
  ];
  const addWarning = (file: string, message: string): void =>
    void problems.push({ severity: 'warning', file, message });
  labelled.systems.forEach(({ transcript, coverage }, index) => {
    const { unscoredCount } = getExpectedErrors(unlabelled, index);
    if (unscoredCount > 0) {
      addWarning(
        transcript.path,
        `${unscoredCount} words have no confidence, and are given the mean of the others.`,
      );
    }
    if (labelled.reference && coverage.missingUtterances > 0) {
      addWarning(
        transcript.path,
        `has nothing for ${coverage.missingUtterances} utterances of the reference; scored as deletions.`,
      );
    }
  });
  if (labelled.reference && systems[0].interval === null) {
    addWarning(
      labelled.reference.transcript.path,
      `The reference corrects no estimate: it must have words, and cover at least ${MIN_SAMPLE_SIZE} recordings.`,
    );
  }
  if (labelled.settings.adapt) {
    addWarning(
      labelled.systems[0].transcript.path,
      'estimate ignores the setting "adapt": the reference corrects the estimate instead.',
    );
  }
  return problems;
}
