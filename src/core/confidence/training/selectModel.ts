import { InputError } from '../../base/problem.ts';
import { sigmoid } from '../../numeric/vectors.ts';
import type { ConfidenceModel } from '../model/confidenceModel.ts';
import { listStageEvidence } from '../model/stages.ts';
import type { CollectedExamples } from './collectExamples.ts';
import { computeConfidenceMetrics, type ConfidenceMetrics } from './confidenceMetrics.ts';
import type { TrainedModel } from './trainModel.ts';

/** A model, with the examples and the cross-validation that it came from. */
export interface ModelCandidate {
  readonly model: ConfidenceModel;
  readonly collected: CollectedExamples;
  readonly trained: TrainedModel;
}

export interface ModelComparison {
  /** The system's own confidence, on the words that have one. */
  readonly baseline: (ConfidenceMetrics & { readonly name: string }) | null;
  /** The built-in model on the same words. */
  readonly builtIn: ConfidenceMetrics;
  /** `built-in` if the trained confidence cross-validated worse than the built-in model. */
  readonly savedConfidence: 'trained' | 'built-in';
}

interface ModelSelection extends ModelComparison {
  readonly model: ConfidenceModel;
}

/**
 * Selects the candidate, or the built-in model if that is better. Throws an `InputError` if the
 * system's own confidence is better than both. `builtInScores` has the built-in model's log-odds
 * that each example is wrong. With `force`, the candidate is always selected.
 */
export function selectModel(
  { model, collected, trained }: ModelCandidate,
  builtInModel: ConfidenceModel,
  builtInScores: Float64Array,
  force = false,
): ModelSelection {
  const { examples, baseline: ownConfidences, baselineName } = collected;
  const isCorrect = examples.targets[0].map((wrong) => 1 - wrong);
  const trainedConfidences = trained.heldOutWrong.map((wrong) => 1 - wrong);
  const builtInConfidences = builtInScores.map((score) => sigmoid(-score));
  const trainedMetrics = computeConfidenceMetrics(trainedConfidences, isCorrect);
  const builtIn = computeConfidenceMetrics(builtInConfidences, isCorrect);
  const isBuiltInBetter = !force && builtIn.nce! > trainedMetrics.nce!;

  const hasOwnConfidence = (_: number, row: number): boolean => !Number.isNaN(ownConfidences[row]);
  const measureOnSharedWords = (confidences: Float64Array): ConfidenceMetrics =>
    computeConfidenceMetrics(
      confidences.filter(hasOwnConfidence),
      isCorrect.filter(hasOwnConfidence),
    );
  const baseline =
    baselineName === undefined
      ? null
      : { name: baselineName, ...measureOnSharedWords(ownConfidences) };
  const { nce } = measureOnSharedWords(isBuiltInBetter ? builtInConfidences : trainedConfidences);
  if (!force && baseline && (baseline.nce ?? -Infinity) > (nce ?? Infinity)) {
    throw InputError.fromMessage(
      undefined,
      `The system's ${baseline.name} (NCE ${baseline.nce!.toFixed(3)}) is better than the model in cross-validation (${nce!.toFixed(3)}). No model was saved: use that confidence, train on more words, or give --force.`,
    );
  }

  const { normalize, unit, textSettings, requiredEvidence } = model;
  const builtInEvidence = listStageEvidence(builtInModel.stages ?? []);
  const selected = isBuiltInBetter
    ? {
        ...builtInModel,
        normalize,
        unit,
        textSettings,
        requiredEvidence: requiredEvidence.filter((kind) => builtInEvidence.includes(kind)),
      }
    : model;
  const { calibrationError } = isBuiltInBetter ? builtIn : trainedMetrics;
  return {
    model: { ...selected, calibrationError: calibrationError ?? undefined },
    baseline,
    builtIn,
    savedConfidence: isBuiltInBetter ? 'built-in' : 'trained',
  };
}
