import { minimize } from '../numeric/lbfgs.ts';
import { sigmoid } from '../numeric/vectors.ts';
import type { FeatureTable } from './featureTable.ts';
import type { Folds } from './folds.ts';

/** Rows whose log-odds are `priorScores` plus a linear function of their features. */
export interface PriorRows extends FeatureTable {
  readonly priorScores: Float64Array;
}

export interface LinearCorrection {
  /** One for each feature, then the bias. All 0 if no correction cross-validates better than none. */
  readonly weights: Float64Array;
  /** Each row's log-odds from the weights that were trained without its fold. */
  readonly heldOutScores: Float64Array;
}

/** The L2 penalties to choose from. */
const PENALTIES = [100, 10, 1];

/** A missing feature contributes nothing. */
function computeScore(
  { names, values, priorScores }: PriorRows,
  row: number,
  weights: Float64Array,
): number {
  let score = priorScores[row] + weights[names.length];
  for (let feature = 0; feature < names.length; feature++) {
    score += weights[feature] * (values[row * names.length + feature] || 0);
  }
  return score;
}

export function computeLinearScores(rows: PriorRows, weights: Float64Array): Float64Array {
  return rows.priorScores.map((_, row) => computeScore(rows, row, weights));
}

function computeLogLoss(score: number, label: number): number {
  return Math.max(score, 0) - label * score + Math.log1p(Math.exp(-Math.abs(score)));
}

function trainWeights(
  rows: PriorRows,
  labels: Uint8Array,
  trainingRows: readonly number[],
  penalty: number,
): Float64Array {
  const { names, values } = rows;
  const computeObjective = (weights: Float64Array, gradient: Float64Array): number => {
    let loss = 0;
    weights.forEach((weight, index) => {
      loss += (penalty * weight * weight) / 2;
      gradient[index] += penalty * weight;
    });
    for (const row of trainingRows) {
      const score = computeScore(rows, row, weights);
      const error = sigmoid(score) - labels[row];
      loss += computeLogLoss(score, labels[row]);
      for (let feature = 0; feature < names.length; feature++) {
        gradient[feature] += error * (values[row * names.length + feature] || 0);
      }
      gradient[names.length] += error;
    }
    return loss;
  };
  return minimize(computeObjective, new Float64Array(names.length + 1), { maxIterations: 50 })
    .weights;
}

/**
 * Logistic regression that is penalised towards the prior. Cross-validation over `folds`, which has
 * an item for each row, chooses the penalty.
 */
export function trainLinearCorrection(
  rows: PriorRows,
  labels: Uint8Array,
  { count, foldIndices }: Folds,
): LinearCorrection {
  const allRows = [...labels.keys()];
  const computeTotalLoss = (scores: Float64Array): number =>
    scores.reduce((total, score, row) => total + computeLogLoss(score, labels[row]), 0);
  let best = { penalty: Infinity, heldOutScores: rows.priorScores };
  for (const penalty of PENALTIES) {
    const weightsByFold = Array.from({ length: count }, (_, fold) =>
      trainWeights(
        rows,
        labels,
        allRows.filter((row) => foldIndices[row] !== fold),
        penalty,
      ),
    );
    const heldOutScores = rows.priorScores.map((_, row) =>
      computeScore(rows, row, weightsByFold[foldIndices[row]]),
    );
    if (computeTotalLoss(heldOutScores) < computeTotalLoss(best.heldOutScores)) {
      best = { penalty, heldOutScores };
    }
  }
  const weights = Number.isFinite(best.penalty)
    ? trainWeights(rows, labels, allRows, best.penalty)
    : new Float64Array(rows.names.length + 1);
  return { weights, heldOutScores: best.heldOutScores };
}
