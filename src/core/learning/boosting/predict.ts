import { cachePerOwner } from '../../base/resultCache.ts';
import { applyKernelModel } from '../learningKernel.ts';
import { compileForest } from './forest.ts';
import { toProbabilities } from './losses.ts';
import type { BoostedTrees, Rows } from './model.ts';

const getForest = cachePerOwner(compileForest);

/** Row-major: for each row its log-odds, its classes' scores, or its score as a candidate. */
export function predictScores(model: BoostedTrees, rows: Rows): Float64Array {
  const scores = computeInitialScores(model, rows);
  applyKernelModel(getForest(model), rows.values, scores);
  return scores;
}

/** Laid out like the scores. Candidates' probabilities sum to 1 within each group. */
export function predictProbabilities(model: BoostedTrees, rows: Rows): Float64Array {
  return toProbabilities(model, predictScores(model, rows), rows);
}

/**
 * Each feature's contribution to one row's score: the change in node value at each split is
 * attributed to the split's feature (Saabas). The contributions sum to the score minus a constant.
 */
export function computeFeatureContributions(
  model: BoostedTrees,
  row: Float32Array,
  output = 0,
): Float64Array {
  const contributions = new Float64Array(model.featureCount);
  for (let index = output; index < model.trees.length; index += model.baseScores.length) {
    const { splits, values } = model.trees[index];
    // A node's split comes after its parent's, so one pass over `splits` follows the whole path.
    let node = 0;
    for (let splitIndex = 0; splitIndex < splits.length; splitIndex++) {
      if (splits[splitIndex][0] === node) {
        const { 1: feature, 2: threshold, 3: missingSide } = splits[splitIndex];
        const child =
          2 * splitIndex +
          1 +
          (Number.isNaN(row[feature]) ? missingSide : Number(row[feature] >= threshold));
        contributions[feature] += values[child] - values[node];
        node = child;
      }
    }
  }
  return contributions;
}

export function computeInitialScores(
  { baseScores, featureCount }: BoostedTrees,
  rows: Rows,
): Float64Array {
  const scores = new Float64Array((rows.values.length / featureCount) * baseScores.length);
  for (let start = 0; start < scores.length; start += baseScores.length) {
    for (let output = 0; output < baseScores.length; output++) {
      scores[start + output] = baseScores[output] + (rows.initialScores?.[start + output] ?? 0);
    }
  }
  return scores;
}
