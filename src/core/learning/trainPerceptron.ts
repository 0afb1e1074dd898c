import type { ProgressReporter } from '../base/progressReporter.ts';
import { ResultCache } from '../base/resultCache.ts';
import { createPermutation, createSeededRandom, type Random } from '../numeric/random.ts';
import { roundToPrecision, sigmoid } from '../numeric/vectors.ts';
import {
  computeActivations,
  fillInputs,
  getInputCount,
  computeOutputScore,
  type MultilayerPerceptron,
  type InputScaling,
} from './multilayerPerceptron.ts';

const HIDDEN_UNITS = 32;
const BATCH_SIZE = 64;
const LEARNING_RATE = 0.006;
const WEIGHT_DECAY = 0.1;
const DROPOUT_RATE = 0.15;
/** Adam's decay rates for the first and second moments (Kingma and Ba, 2015). */
const ADAM_BETA_1 = 0.9;
const ADAM_BETA_2 = 0.99;
const STORED_DIGITS = 4;

export interface PerceptronOptions {
  readonly featureCount: number;
  readonly epochs: number;
  /** For each row, a score that the first output is added to. */
  readonly initialScores?: Float64Array;
  readonly seed: number;
  readonly progress: ProgressReporter;
}

/** Weights, with their gradients and Adam's moment estimates. */
export class Layer {
  readonly weights: Float64Array;
  readonly gradients: Float64Array;
  private readonly firstMoments: Float64Array;
  private readonly secondMoments: Float64Array;

  constructor(length: number, fanIn: number, random: Random) {
    this.weights = Float64Array.from({ length }, () => (2 * random() - 1) / Math.sqrt(fanIn));
    this.gradients = new Float64Array(length);
    this.firstMoments = new Float64Array(length);
    this.secondMoments = new Float64Array(length);
  }

  updateWeights(learningRate: number): void {
    const { weights, gradients, firstMoments, secondMoments } = this;
    for (let index = 0; index < weights.length; index++) {
      const gradient = gradients[index];
      firstMoments[index] += (1 - ADAM_BETA_1) * (gradient - firstMoments[index]);
      secondMoments[index] += (1 - ADAM_BETA_2) * (gradient * gradient - secondMoments[index]);
      const update = firstMoments[index] / (Math.sqrt(secondMoments[index]) + 1e-8);
      weights[index] -= learningRate * (update + WEIGHT_DECAY * weights[index]);
    }
    gradients.fill(0);
  }
}

/** Adds the gradients of one row's cross-entropy to those of the layers. */
export class Backpropagation {
  private readonly activations: Float64Array;
  private readonly unitGradients: Float64Array;
  private readonly activeUnits: Int32Array;
  private readonly hidden: Layer;
  private readonly output: Layer;

  constructor(hidden: Layer, output: Layer, units: number) {
    this.hidden = hidden;
    this.output = output;
    this.activations = new Float64Array(units);
    this.unitGradients = new Float64Array(units);
    this.activeUnits = new Int32Array(units);
  }

  addGradients(
    inputs: Float64Array,
    targets: readonly Uint8Array[],
    row: number,
    initialScore = 0,
  ): void {
    const { hidden, output, activations, unitGradients } = this;
    const units = activations.length;
    computeActivations(activations, hidden.weights, inputs);
    unitGradients.fill(0);
    for (let target = 0; target < targets.length; target++) {
      const score =
        computeOutputScore(activations, output.weights, target) + (target === 0 ? initialScore : 0);
      const error = sigmoid(score) - targets[target][row];
      const start = target * (units + 1);
      for (let unit = 0; unit < units; unit++) {
        unitGradients[unit] += error * output.weights[start + unit];
        output.gradients[start + unit] += error * activations[unit];
      }
      output.gradients[start + units] += error;
    }
    this.addHiddenGradients(inputs);
  }

  private addHiddenGradients(inputs: Float64Array): void {
    const { activations, unitGradients, activeUnits } = this;
    const { gradients } = this.hidden;
    let activeCount = 0;
    for (let unit = 0; unit < activations.length; unit++) {
      activeUnits[activeCount] = unit;
      activeCount += Number(activations[unit] > 0);
    }
    for (let input = 0; input < inputs.length; input++) {
      const value = inputs[input];
      const start = input * activations.length;
      for (let index = 0; value !== 0 && index < activeCount; index++) {
        const unit = activeUnits[index];
        gradients[start + unit] += value * unitGradients[unit];
      }
    }
  }
}

/** `targets` holds, for each output, a 0 or 1 for each row. */
export function trainPerceptron(
  values: Float32Array,
  targets: readonly Uint8Array[],
  { featureCount, epochs, initialScores, seed, progress }: PerceptronOptions,
): MultilayerPerceptron {
  const random = createSeededRandom(seed);
  const scaling = computeScaling(values, featureCount);
  const inputs = new Float64Array(getInputCount(scaling));
  const hidden = new Layer(inputs.length * HIDDEN_UNITS, inputs.length, random);
  const output = new Layer(targets.length * (HIDDEN_UNITS + 1), HIDDEN_UNITS, random);
  const backpropagation = new Backpropagation(hidden, output, HIDDEN_UNITS);
  const rowCount = targets[0].length;
  // The dropout mask is precomputed: a random number per input would take as long as the
  // arithmetic.
  const dropout = Float64Array.from({ length: 64 * featureCount }, () =>
    random() < DROPOUT_RATE ? 0 : 1 / (1 - DROPOUT_RATE),
  );
  let seenCount = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const row of createPermutation(rowCount, random)) {
      fillInputs(inputs, scaling, values, row);
      const start = Math.floor(random() * (dropout.length - featureCount));
      for (let featureIndex = 0; featureIndex < featureCount; featureIndex++) {
        inputs[featureIndex] *= dropout[start + featureIndex];
      }
      backpropagation.addGradients(inputs, targets, row, initialScores?.[row]);
      if (++seenCount % BATCH_SIZE === 0) {
        const completedFraction = seenCount / (epochs * rowCount);
        progress.report('Training the network', completedFraction);
        const learningRate =
          LEARNING_RATE * Math.min(20 * completedFraction, 1 - completedFraction);
        hidden.updateWeights(learningRate);
        output.updateWeights(learningRate);
      }
    }
  }
  const roundWeights = ({ weights }: Layer): number[] =>
    Array.from(weights, (weight) => roundToPrecision(weight, STORED_DIGITS));
  return {
    ...scaling,
    units: HIDDEN_UNITS,
    hidden: roundWeights(hidden),
    output: roundWeights(output),
    cache: new ResultCache(),
  };
}

function computeScaling(values: Float32Array, featureCount: number): InputScaling {
  const counts = new Float64Array(featureCount);
  const sums = new Float64Array(featureCount);
  const sumsOfSquares = new Float64Array(featureCount);
  for (let start = 0; start < values.length; start += featureCount) {
    for (let featureIndex = 0; featureIndex < featureCount; featureIndex++) {
      const value = values[start + featureIndex];
      if (Number.isFinite(value)) {
        counts[featureIndex]++;
        sums[featureIndex] += value;
        sumsOfSquares[featureIndex] += value * value;
      }
    }
  }
  const means = Array.from(sums, (sum, featureIndex) => sum / (counts[featureIndex] || 1));
  const deviations = means.map((mean, featureIndex) =>
    Math.sqrt(sumsOfSquares[featureIndex] / counts[featureIndex] - mean * mean),
  );
  // Features with equal missing counts are, in practice, missing together, and share one indicator.
  const flagged = [...counts.keys()].filter(
    (featureIndex) =>
      counts[featureIndex] < values.length / featureCount &&
      counts.indexOf(counts[featureIndex]) === featureIndex,
  );
  return {
    means: means.map((mean) => roundToPrecision(mean)),
    deviations: deviations.map((deviation) => (deviation > 1e-4 ? roundToPrecision(deviation) : 1)),
    flagged,
  };
}
