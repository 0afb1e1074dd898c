import type { ProgressReporter } from '../../base/progressReporter.ts';
import { collectFeatureNames } from '../../learning/featureTable.ts';
import { computeOutOfFold } from '../../learning/outcomeCounts.ts';
import { FusionCounts } from '../learned/fusionCounts.ts';
import type { ModelStage } from '../learned/fusionModel.ts';
import type { TrainingBatch } from './trainingBatch.ts';
import { trainPass, type StageOptions } from './trainStages.ts';

/** The trees are cross-validated over this many folds. */
export const TREE_FOLDS = 4;

/** Counts use smaller folds, so that the counts in training are close to those at inference. */
export const COUNT_FOLDS = 3 * TREE_FOLDS;

/** The first pass fits the user's data; the second makes neighbouring decisions consistent. */
const PASS_OPTIONS: readonly StageOptions[] = [
  { rounds: 160, learningRate: 0.12 },
  { rounds: 60, learningRate: 0.1 },
];
const TREE_OPTIONS: StageOptions = {
  leafCount: 31,
  l2: 20,
  featureFraction: 0.35,
  earlyStoppingRounds: 15,
};

export interface UserPasses {
  readonly fusionCounts: FusionCounts;
  readonly passes: ModelStage[];
}

/**
 * Trains the passes that follow the built-in ones, and leaves held-out posteriors in each batch.
 * A pass is kept only if it lowers `countHeldOutErrors`, which scores the current posteriors.
 * `batches` are in up to `COUNT_FOLDS` folds, numbered without gaps.
 */
export function trainUserPasses(
  batches: readonly TrainingBatch[],
  countHeldOutErrors: () => number,
  seed: number,
  progress: ProgressReporter,
): UserPasses {
  const fusionCounts = new FusionCounts();
  const updateCounts = (batch: TrainingBatch, amount: 1 | -1): void => {
    progress.report('Counting', batches.indexOf(batch) / batches.length);
    for (const { candidateSet, referenceTokens, targetTokens } of batch.examples) {
      fusionCounts.addUtterance(candidateSet, referenceTokens, targetTokens, amount);
    }
  };
  batches.forEach((batch) => updateCounts(batch, 1));
  const passes: ModelStage[] = [];
  let errorCount = countHeldOutErrors();
  for (const [index, passOptions] of PASS_OPTIONS.entries()) {
    const featureNames = collectFeatureNames(
      computeOutOfFold(
        batches,
        ({ fold }) => fold,
        updateCounts,
        ({ candidateScorer }) => candidateScorer.computeFeatures(fusionCounts),
      ),
    );
    const createStepOptions = (step: number): StageOptions => {
      const report = (_: string, fraction: number): void =>
        progress.report(
          `Learning pass ${index + 1} of ${PASS_OPTIONS.length}`,
          (step + fraction) / (TREE_FOLDS + 1),
        );
      return { ...TREE_OPTIONS, ...passOptions, seed, progress: { report } };
    };
    const previousPosteriors = batches.map(({ candidateScorer }) => candidateScorer.posteriors);
    const passesByFold = trainFoldPasses(batches, featureNames, createStepOptions);
    const rounds = passesByFold[0].trees.trees.length;
    const pass = trainPass(batches, featureNames, { ...createStepOptions(TREE_FOLDS), rounds });
    batches.forEach(({ candidateScorer, fold }) =>
      candidateScorer.applyPass(passesByFold[fold % passesByFold.length]),
    );
    const newErrorCount = countHeldOutErrors();
    if (newErrorCount >= errorCount) {
      batches.forEach(({ candidateScorer }, batchIndex) => {
        candidateScorer.posteriors = previousPosteriors[batchIndex];
      });
      break;
    }
    errorCount = newErrorCount;
    passes.push(pass);
  }
  return { fusionCounts: passes.length > 0 ? fusionCounts : new FusionCounts(), passes };
}

/** Returns, for each fold, a pass trained on the other folds. */
function trainFoldPasses(
  batches: readonly TrainingBatch[],
  featureNames: string[],
  createStepOptions: (step: number) => StageOptions,
): ModelStage[] {
  const foldCount = Math.min(TREE_FOLDS, new Set(batches.map(({ fold }) => fold)).size);
  const getTrainingBatches = (heldOutFold: number): TrainingBatch[] =>
    batches.filter(({ fold }) => fold % foldCount !== heldOutFold);
  // Fold 0 selects the number of trees, so that the other folds are evaluated without selection
  // bias.
  const validationBatches = batches.filter(({ fold }) => fold % foldCount === 0);
  const passesByFold = [
    trainPass(getTrainingBatches(0), featureNames, createStepOptions(0), validationBatches),
  ];
  const rounds = passesByFold[0].trees.trees.length;
  for (let fold = 1; fold < foldCount; fold++) {
    const options = { ...createStepOptions(fold), rounds };
    passesByFold.push(trainPass(getTrainingBatches(fold), featureNames, options));
  }
  return passesByFold;
}
