import { NO_PROGRESS, type ProgressReporter } from '../../base/progressReporter.ts';
import { ResultCache } from '../../base/resultCache.ts';
import { createPermutation, createSeededRandom, type Random } from '../../numeric/random.ts';
import { roundToPrecision } from '../../numeric/vectors.ts';
import { binFeatures } from './bins.ts';
import {
  computeCrossEntropy,
  computePriorScores,
  createTargets,
  toProbabilities,
  type Targets,
} from './losses.ts';
import type { BoostedTrees, Examples } from './model.ts';
import { computeInitialScores } from './predict.ts';
import { TreeGrower, type GrownTree, type TreeLimits } from './treeGrower.ts';

export interface BoostingOptions extends Partial<TreeLimits> {
  readonly task: BoostedTrees['task'];
  readonly featureCount: number;
  /** For `classes`. */
  readonly classCount?: number;
  /** Each round adds a tree for each output. */
  readonly rounds?: number;
  /** The fractions of rows and of features that are sampled in each round. */
  readonly rowFraction?: number;
  readonly featureFraction?: number;
  readonly binCount?: number;
  readonly seed?: number;
  /** The model is truncated at the round with the lowest loss on these examples. */
  readonly validation?: Examples;
  /** Training stops after this many rounds without an improvement on `validation`. */
  readonly earlyStoppingRounds?: number;
  readonly progress?: ProgressReporter;
}

const DEFAULTS = {
  rounds: 300,
  learningRate: 0.08,
  leafCount: 31,
  depth: 8,
  l2: 5,
  minHessian: 2,
  rowFraction: 0.6,
  featureFraction: 0.6,
  binCount: 64,
  seed: 1,
  earlyStoppingRounds: 25,
  classCount: 2,
  progress: NO_PROGRESS,
};

/** Gradient boosting of the cross-entropy, with Newton steps in the leaves. */
export function trainBoostedTrees(examples: Examples, options: BoostingOptions): BoostedTrees {
  const explicitOptions = Object.entries(options).filter(([, value]) => value !== undefined);
  const settings = { ...DEFAULTS, ...Object.fromEntries(explicitOptions) };
  const { task, featureCount, validation } = options;
  const rowCount = examples.labels.length;
  if (examples.values.length !== rowCount * featureCount) {
    throw new RangeError(
      `values.length is ${examples.values.length}; expected rowCount (${rowCount}) * featureCount (${featureCount}).`,
    );
  }
  const outputCount = task === 'classes' ? settings.classCount : 1;
  const targets = createTargets(task, outputCount, examples);
  const baseScores = computePriorScores(task, outputCount, targets).map((score) =>
    examples.initialScores ? 0 : roundToPrecision(score),
  );
  const model: BoostedTrees = {
    task,
    featureCount,
    baseScores,
    trees: [],
    cache: new ResultCache(),
  };
  // The validation rows are appended to the training rows, so each new tree partitions them too.
  const validationCount = validation?.labels.length ?? 0;
  const scores = new Float64Array((rowCount + validationCount) * outputCount);
  const probabilities = computeInitialScores(model, examples);
  scores.set(probabilities);
  const gradients = new Float64Array(2 * rowCount);
  const binned = binFeatures(
    examples.values,
    validation?.values ?? new Float32Array(),
    featureCount,
    settings.binCount,
  );
  const grower = new TreeGrower(binned, gradients, settings);
  const random = createSeededRandom(settings.seed);
  const earlyStopping =
    validation && new EarlyStopping(model, validation, scores.subarray(probabilities.length));
  const rows = new Int32Array(rowCount + validationCount);
  for (let round = 0; round < settings.rounds; round++) {
    probabilities.set(scores.subarray(0, probabilities.length));
    toProbabilities(model, probabilities, examples);
    for (let output = 0; output < outputCount; output++) {
      settings.progress.report('Growing trees', round / settings.rounds);
      fillGradients(gradients, probabilities, targets, output, outputCount);
      const sampledCount = sampleRows(rows, rowCount, settings.rowFraction, random);
      const features = createPermutation(featureCount, random).slice(
        0,
        Math.ceil(settings.featureFraction * featureCount),
      );
      const sampledRows = rows.subarray(0, sampledCount);
      const grownTree = grower.growTree(sampledRows, rows.subarray(sampledCount), features.sort());
      addLeafValues(scores, grownTree, output, outputCount);
      model.trees.push(grownTree.tree);
    }
    if (earlyStopping && earlyStopping.evaluateRound() >= settings.earlyStoppingRounds) {
      break;
    }
  }
  return { ...model, trees: model.trees.slice(0, earlyStopping?.bestTreeCount) };
}

function fillGradients(
  gradients: Float64Array,
  probabilities: Float64Array,
  { values, weights }: Targets,
  output: number,
  outputCount: number,
): void {
  for (let row = 0; 2 * row < gradients.length; row++) {
    const index = row * outputCount + output;
    const probability = probabilities[index];
    gradients[2 * row] = weights[index] * (probability - values[index]);
    gradients[2 * row + 1] = weights[index] * probability * (1 - probability);
  }
}

/**
 * Moves a random `fraction` of the first `count` rows to the front, and returns the number sampled.
 */
function sampleRows(rows: Int32Array, count: number, fraction: number, random: Random): number {
  let sampledCount = 0;
  for (let row = 0; row < count; row++) {
    // Writes the row at both ends of the unfilled range and retains one, to avoid a mispredicted
    // branch.
    rows[sampledCount] = row;
    rows[count - 1 - (row - sampledCount)] = row;
    sampledCount += +(random() < fraction);
  }
  for (let row = count; row < rows.length; row++) {
    rows[row] = row;
  }
  return sampledCount;
}

function addLeafValues(
  scores: Float64Array,
  { tree, leaves }: GrownTree,
  output: number,
  outputCount: number,
): void {
  for (const { node, sampledRows, otherRows } of leaves) {
    const value = tree.values[node];
    for (const rows of [sampledRows, otherRows]) {
      for (let index = 0; index < rows.length; index++) {
        scores[rows[index] * outputCount + output] += value;
      }
    }
  }
}

/** Monitors the validation loss as trees are added to the model. */
class EarlyStopping {
  bestTreeCount = 0;
  private bestLoss: number;
  private readonly targets: Targets;
  private readonly model: BoostedTrees;
  private readonly examples: Examples;
  /** The caller adds each new tree's values. */
  private readonly scores: Float64Array;

  constructor(model: BoostedTrees, examples: Examples, scores: Float64Array) {
    this.model = model;
    this.examples = examples;
    this.scores = scores;
    scores.set(computeInitialScores(model, examples));
    this.targets = createTargets(model.task, model.baseScores.length, examples);
    this.bestLoss = this.computeLoss();
  }

  /** Returns the number of rounds since the lowest loss. Call once after each round. */
  evaluateRound(): number {
    const { trees, baseScores } = this.model;
    const loss = this.computeLoss();
    if (loss <= this.bestLoss) {
      this.bestLoss = loss;
      this.bestTreeCount = trees.length;
    }
    return (trees.length - this.bestTreeCount) / baseScores.length;
  }

  private computeLoss(): number {
    const probabilities = toProbabilities(this.model, this.scores.slice(), this.examples);
    return computeCrossEntropy(this.model, probabilities, this.targets);
  }
}
