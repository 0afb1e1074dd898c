import { InputError, type Problem } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { CONFIDENCE_NAMES } from '../corpus/wordConfidence.ts';
import { adaptPrediction, getAdaptation } from './prediction/adaptedPrediction.ts';
import { getPrediction, type Prediction } from './prediction/prediction.ts';

interface DisplayedConfidence {
  readonly name: string;
  /** False for a raw score or agreement. */
  readonly isPredicted: boolean;
  /** One for each token of `utterance`; NaN where unknown. */
  getValues(utterance: number): Float64Array;
}

export interface SelectedConfidence {
  /** If `source.reason` is set, it has flags but no confidences or causes. */
  readonly prediction: Prediction;
  /** The predicted confidence, else the system's raw score. Undefined if there is neither. */
  readonly confidence: DisplayedConfidence | undefined;
  /** A warning, if the user's model cannot be read or applied. */
  readonly problem: Problem | undefined;
}

/**
 * Selects the confidence that the editor and the report display for a system's 1-best hypothesis,
 * or for another `rank` of its N-best lists. An unusable model causes a fallback, not an exception.
 * With `labelled`, an evaluation whose corpus is `evaluation`, it is adapted to that reference.
 */
export function selectConfidence(
  evaluation: Evaluation,
  systemIndex = 0,
  rank = 0,
  labelled?: Evaluation,
): SelectedConfidence {
  const original = getPrediction(evaluation, systemIndex, rank || undefined);
  const isPredicted = original.source.reason === undefined;
  const adaptation = labelled && isPredicted && systemIndex === 0 && getAdaptation(labelled);
  const prediction =
    !adaptation || adaptation instanceof InputError
      ? original
      : adaptPrediction(evaluation, original, adaptation);
  const rawConfidence =
    isPredicted || rank > 0 ? undefined : evaluation.systems[systemIndex].confidence;
  const source = isPredicted ? prediction : rawConfidence;
  return {
    prediction,
    confidence: source && {
      name: CONFIDENCE_NAMES[rawConfidence?.source ?? 'model'],
      isPredicted,
      getValues: (utterance) => source.getConfidences(utterance),
    },
    problem: prediction.problem && { ...prediction.problem, severity: 'warning' },
  };
}
