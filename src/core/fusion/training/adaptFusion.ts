import { countErrors, poolErrors, type ErrorCounts } from '../../alignment/errorCounts.ts';
import { InputError } from '../../base/problem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { createGroupedFolds } from '../../learning/folds.ts';
import { DEFAULT_SEED } from '../../settings/settings.ts';
import { getPhrase } from '../../transcript/tokenizedTranscript.ts';
import { applyAdaptedWeights, type AdaptedWeights } from '../learned/adaptedWeights.ts';
import { computeEnsembleStatistics } from '../learned/computeEnsembleStatistics.ts';
import { selectModel } from '../learned/loadFusionModel.ts';
import { requireEnsemble } from '../output/fusedTranscript.ts';
import { fitAdaptedWeights } from './fitAdaptedWeights.ts';
import { createTrainingBatch, getPredictedTokens } from './trainingBatch.ts';

/** What `--adapt` learned from, and its cross-validated effect there. */
export interface FusionAdaptation {
  readonly utteranceCount: number;
  readonly contestedSlots: number;
  /** The errors of the model without adaptation. */
  readonly before: ErrorCounts;
  /** Each utterance is fused with weights from the other folds. Null with only one utterance. */
  readonly heldOut: ErrorCounts | null;
}

/** Weights the systems by the utterances that the reference of `evaluation` covers. */
export function adaptFusion(evaluation: Evaluation): {
  weights: AdaptedWeights;
  summary: FusionAdaptation;
} {
  const { reference, utteranceIds, scorer, progress, settings } = evaluation;
  if (!reference) {
    const message = '--adapt needs a reference for some utterances (--ref).';
    throw InputError.fromMessage(undefined, message);
  }
  const ensemble = requireEnsemble(evaluation);
  const model = selectModel(evaluation, ensemble);
  const statistics = computeEnsembleStatistics(
    evaluation,
    ensemble,
    model.trained?.hasTranscribers,
  );
  const batch = createTrainingBatch(ensemble, statistics, [...utteranceIds.keys()]);
  const { examples, candidateScorer } = batch;
  candidateScorer.runPasses(model.passes);
  candidateScorer.runPasses(model.trained?.passes ?? [], model.fusionCounts);
  const countPredictionErrors = (): ErrorCounts =>
    poolErrors(
      getPredictedTokens(batch).map((tokens, utterance) =>
        countErrors(scorer.score(getPhrase(reference, utterance), { tokens })),
      ),
    );
  const before = countPredictionErrors();
  const weights = fitAdaptedWeights(examples, candidateScorer.posteriors);
  const { count, foldIndices } = createGroupedFolds([...utteranceIds.keys()], {
    seed: settings.seed ?? DEFAULT_SEED,
  });
  const heldOutPosteriors = candidateScorer.posteriors.slice();
  for (let fold = 0; fold < count; fold++) {
    progress.report('Adapting', fold / count);
    const foldWeights = fitAdaptedWeights(
      examples.filter((_, utterance) => foldIndices[utterance] !== fold),
      candidateScorer.posteriors,
    );
    examples
      .filter((_, utterance) => foldIndices[utterance] === fold)
      .forEach(({ candidateSet }) =>
        applyAdaptedWeights(foldWeights, candidateSet, heldOutPosteriors),
      );
  }
  candidateScorer.posteriors = heldOutPosteriors;
  return {
    weights,
    summary: {
      utteranceCount: utteranceIds.length,
      contestedSlots: candidateScorer.contestedSlotCount,
      before,
      heldOut: count > 1 ? countPredictionErrors() : null,
    },
  };
}
