import { sigmoid, softmax } from '../../numeric/vectors.ts';
import type { BoostedTrees, Examples, Rows } from './model.ts';

const MIN_PROBABILITY = 1e-15;

type OutputSpec = Pick<BoostedTrees, 'task' | 'baseScores'>;

/** Turns scores into probabilities, in place. */
export function toProbabilities(
  outputSpec: OutputSpec,
  scores: Float64Array,
  rows: Rows,
): Float64Array {
  if (outputSpec.task === 'binary') {
    for (let row = 0; row < scores.length; row++) {
      scores[row] = sigmoid(scores[row]);
    }
  } else if (outputSpec.task === 'classes') {
    const classCount = outputSpec.baseScores.length;
    for (let start = 0; start < scores.length; start += classCount) {
      softmax(scores, start, start + classCount);
    }
  } else {
    const starts = getGroupStarts(rows);
    for (let group = 0; group + 1 < starts.length; group++) {
      softmax(scores, starts[group], starts[group + 1]);
    }
  }
  return scores;
}

/** The target probabilities and their weights, both with the same layout as the scores. */
export interface Targets {
  readonly values: Float32Array;
  readonly weights: Float32Array;
}

export function createTargets(
  task: OutputSpec['task'],
  outputCount: number,
  examples: Examples,
): Targets {
  const { labels } = examples;
  const values = new Float32Array(labels.length * outputCount);
  const weights = new Float32Array(values.length);
  if (task !== 'choice') {
    for (let row = 0; row < labels.length; row++) {
      const start = row * outputCount;
      if (task === 'binary') {
        values[start] = labels[row];
      } else {
        values[start + labels[row]] = 1;
      }
      weights.fill(examples.weights?.[row] ?? 1, start, start + outputCount);
    }
    return { values, weights };
  }
  const starts = getGroupStarts(examples);
  for (let group = 0; group + 1 < starts.length; group++) {
    const start = starts[group];
    const end = starts[group + 1];
    let correctCount = 0;
    for (let row = start; row < end; row++) {
      correctCount += labels[row];
    }
    for (let row = start; row < end && correctCount > 0 && end - start > 1; row++) {
      values[row] = labels[row] / correctCount;
      weights[row] = examples.weights?.[start] ?? 1;
    }
  }
  return { values, weights };
}

/** The constant scores that minimise the loss. */
export function computePriorScores(
  task: OutputSpec['task'],
  outputCount: number,
  targets: Targets,
): number[] {
  // A pseudocount of 0.5 keeps the score of an unseen class finite.
  const positiveWeights = new Array<number>(outputCount).fill(0.5);
  const negativeWeights = [...positiveWeights];
  targets.values.forEach((target, index) => {
    positiveWeights[index % outputCount] += targets.weights[index] * target;
    negativeWeights[index % outputCount] += targets.weights[index] * (1 - target);
  });
  if (task === 'classes') {
    return positiveWeights.map((weight, output) =>
      Math.log(weight / (weight + negativeWeights[output])),
    );
  }
  return [task === 'binary' ? Math.log(positiveWeights[0] / negativeWeights[0]) : 0];
}

/** The weighted mean loss per example, in nats. */
export function computeCrossEntropy(
  outputSpec: OutputSpec,
  probabilities: Float64Array,
  targets: Targets,
): number {
  let loss = 0;
  let totalWeight = 0;
  const addLoss = (weight: number, probability: number): void => {
    if (weight > 0) {
      loss -= weight * Math.log(Math.max(probability, MIN_PROBABILITY));
      totalWeight += weight;
    }
  };
  for (let index = 0; index < probabilities.length; index++) {
    addLoss(targets.weights[index] * targets.values[index], probabilities[index]);
    if (outputSpec.task === 'binary') {
      addLoss(targets.weights[index] * (1 - targets.values[index]), 1 - probabilities[index]);
    }
  }
  return totalWeight > 0 ? loss / totalWeight : 0;
}

function getGroupStarts({ groupStarts }: Rows): ArrayLike<number> {
  if (!groupStarts) {
    throw new RangeError('groupStarts is required when task is "choice".');
  }
  return groupStarts;
}
