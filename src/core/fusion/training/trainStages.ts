import type { Examples } from '../../learning/boosting/model.ts';
import { trainBoostedTrees, type BoostingOptions } from '../../learning/boosting/train.ts';
import { collectFeatureNames } from '../../learning/featureTable.ts';
import { sum } from '../../numeric/vectors.ts';
import { WINNER_FEATURES } from '../learned/fusionFeatureNames.ts';
import type { ModelStage } from '../learned/fusionModel.ts';
import { computeWinnerFeatures } from '../learned/winnerFeatures.ts';
import { getCandidateLabels, type TrainingBatch } from './trainingBatch.ts';

export type StageOptions = Omit<BoostingOptions, 'task' | 'featureCount' | 'validation'>;

/** The batches' features must have been computed. */
function buildChoiceExamples(
  batches: readonly TrainingBatch[],
  featureNames: readonly string[],
): Examples {
  const rowCount = sum(batches.map(({ candidateScorer }) => candidateScorer.posteriors.length));
  const values = new Float32Array(rowCount * featureNames.length);
  const initialScores = new Float64Array(rowCount);
  const labels = new Uint8Array(rowCount);
  const weights = new Float32Array(rowCount).fill(1);
  const groupStarts = [0];
  let row = 0;
  for (const batch of batches) {
    const rows = batch.candidateScorer.buildRows(featureNames);
    values.set(rows.values, row * featureNames.length);
    initialScores.set(rows.initialScores, row);
    labels.set(getCandidateLabels(batch), row);
    weights.set(batch.rowWeights ?? [], row);
    for (let group = 1; group < rows.groupStarts.length; group++) {
      groupStarts.push(row + rows.groupStarts[group]);
    }
    row += rows.initialScores.length;
  }
  return { values, initialScores, labels, weights, groupStarts };
}

/**
 * Trains a pass on features that have already been computed. Stops early if `validationBatches` is
 * given.
 */
export function trainPass(
  batches: readonly TrainingBatch[],
  featureNames: string[],
  options: StageOptions,
  validationBatches?: readonly TrainingBatch[],
): ModelStage {
  const validation = validationBatches && buildChoiceExamples(validationBatches, featureNames);
  const settings = {
    ...options,
    task: 'choice',
    featureCount: featureNames.length,
    validation,
  } as const;
  return {
    featureNames,
    trees: trainBoostedTrees(buildChoiceExamples(batches, featureNames), settings),
  };
}

/**
 * Trains the probability that a winner is correct, from the held-out posteriors of `batches`. Uses
 * those of `allowedFeatures` that the batches have.
 */
export function trainCalibration(
  batches: readonly TrainingBatch[],
  options: StageOptions,
  allowedFeatures: readonly string[] = WINNER_FEATURES,
): ModelStage {
  const labels: number[] = [];
  const weights: number[] = [];
  const builders = batches.map(({ examples, candidateScorer, weight = 1 }) => {
    const posteriors = candidateScorer.computePooledPosteriors();
    for (const { candidateSet, targetTokens } of examples) {
      targetTokens.forEach((token, slot) => {
        const winner = candidateSet.getToken(slot, candidateSet.getTopVoter(slot, posteriors));
        labels.push(Number(token === winner));
        weights.push(weight);
      });
    }
    return computeWinnerFeatures(candidateScorer.candidateSets, posteriors, allowedFeatures);
  });
  const featureNames = collectFeatureNames(builders).filter((name) =>
    allowedFeatures.includes(name),
  );
  const values = new Float32Array(labels.length * featureNames.length);
  let offset = 0;
  for (const builder of builders) {
    values.set(builder.build(featureNames).values, offset);
    offset += builder.rowCount * featureNames.length;
  }
  const treeOptions = {
    rounds: 40,
    learningRate: 0.2,
    leafCount: 12,
    depth: 5,
    minHessian: 10,
    featureFraction: 1,
  };
  const settings = {
    ...treeOptions,
    ...options,
    task: 'binary',
    featureCount: featureNames.length,
  } as const;
  return { featureNames, trees: trainBoostedTrees({ values, labels, weights }, settings) };
}
