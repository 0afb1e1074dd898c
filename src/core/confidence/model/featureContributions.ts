import type { Lazy } from '../../base/lazy.ts';
import type { BoostedTrees } from '../../learning/boosting/model.ts';
import { computeFeatureContributions } from '../../learning/boosting/predict.ts';
import type { FeatureTable } from '../../learning/featureTable.ts';
import { sum } from '../../numeric/vectors.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';
import { describeFeature, PRIOR_FEATURE } from '../features/featureNames.ts';
import { computeBaselineContributions } from './baselineScores.ts';
import type { TargetCrf, ConfidenceModel, FeatureTemplates } from './confidenceModel.ts';
import {
  countAttributesPerShift,
  LEVEL_COUNT,
  getShifts,
  createTemplateAttributes,
} from './featureTemplates.ts';
import { hasTarget } from './jointLabels.ts';
import type { StageInputs } from './stages.ts';

const MAX_FEATURES = 4;
const MIN_WEIGHT = 0.05;

export interface FeatureContribution {
  /** Readable, such as "N-best posterior (next word)". Related features share a name. */
  readonly name: string;
  /** In log-odds: a positive weight raises the word's confidence, and a negative one lowers it. */
  readonly weight: number;
  /** The first of the features that have `name`, such as `scores.margin@next`, and its value. */
  readonly feature: string;
  readonly value: number;
}

/** Everything that a model read for a batch. */
export interface ModelInputs {
  readonly rows: FeatureRows;
  readonly prior: Lazy<StageInputs> | undefined;
}

/** A `featureIndex` past the last feature denotes the word identities. */
type AddWeight = (featureIndex: number, errorLogOdds: number) => void;

/** Returns the features that contributed most to one word's confidence, by descending magnitude. */
export function findTopFeatures(
  model: ConfidenceModel,
  { rows, prior }: ModelInputs,
  row: number,
): FeatureContribution[] {
  const contributions = new Map<string, FeatureContribution>();
  const getDescriptions = (names: readonly string[]): string[] =>
    model.cache.getOrCompute(names, () =>
      names.map((name) => describeFeature(name, model.otherSystemNames)),
    );
  const createAdder = (table: FeatureTable, names = table.names): AddWeight => {
    const descriptions = getDescriptions(names);
    const values = getRowValues(table, row);
    return (featureIndex, errorLogOdds) => {
      const name = descriptions[featureIndex] ?? 'the word and its neighbours';
      const { weight, feature, value } = contributions.get(name) ?? {
        weight: 0,
        feature: names[featureIndex] ?? '',
        value: values[featureIndex] ?? NaN,
      };
      contributions.set(name, { name, weight: weight - errorLogOdds, feature, value });
    };
  };
  if (prior) {
    const { baseline, stages } = prior.value;
    const addWeight = createAdder(baseline);
    computeBaselineContributions(getRowValues(baseline, row)).forEach(
      (weight, featureIndex) => weight !== 0 && addWeight(featureIndex, weight),
    );
    for (const { stage, rows: table, isApplied } of stages) {
      if (isApplied[row]) {
        addTreeWeights([stage.trees], stage.weight, table, row, createAdder(table));
      }
    }
  }
  // The names of count features are created with each batch.
  const addWeight = createAdder(
    rows,
    model.cache.getOrCompute(findTopFeatures, () => rows.names),
  );
  if (model.templates) {
    addTemplateWeights(model, model.templates, rows, row, addWeight);
  } else if (model.scorers.length > 0) {
    const ensembles = model.scorers.map(({ trees }) => trees[0]);
    addTreeWeights(ensembles, 1, rows, row, addWeight);
  }
  return [...contributions.values()]
    .filter(({ weight }) => Math.abs(weight) >= MIN_WEIGHT)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
    .slice(0, MAX_FEATURES);
}

function getRowValues({ names, values }: FeatureTable, row: number): Float32Array {
  return values.subarray(row * names.length, (row + 1) * names.length);
}

/** Adds `scale` times each feature's mean contribution over `ensembles`. */
function addTreeWeights(
  ensembles: readonly BoostedTrees[],
  scale: number,
  table: FeatureTable,
  row: number,
  addWeight: AddWeight,
): void {
  const rowValues = getRowValues(table, row);
  const treeContributions = ensembles.map((trees) => computeFeatureContributions(trees, rowValues));
  for (let featureIndex = 0; featureIndex < rowValues.length; featureIndex++) {
    // Missing evidence also changes the score, but is not a useful explanation of a word. The prior
    // is explained by its own features.
    if (
      !Number.isNaN(rowValues[featureIndex]) &&
      !table.names[featureIndex].startsWith(PRIOR_FEATURE)
    ) {
      const total = treeContributions.reduce(
        (subtotal, contributions) => subtotal + contributions[featureIndex],
        0,
      );
      addWeight(featureIndex, (scale * total) / ensembles.length);
    }
  }
}

function addTemplateWeights(
  model: ConfidenceModel,
  templates: FeatureTemplates,
  inputs: FeatureRows,
  row: number,
  addWeight: AddWeight,
): void {
  const [chain] = model.chains;
  const weights = model.cache.getOrCompute(chain, (): number[] => []);
  // The row's attributes depend only on it and its neighbours in the sequence.
  const first = inputs.offsets.includes(row) ? row : row - 1;
  const end = inputs.offsets.includes(row + 1) ? row + 1 : row + 2;
  const contextRows = { ...inputs, offsets: Int32Array.of(first, end) };
  const { starts, attributes } = createTemplateAttributes(
    contextRows,
    templates,
    getShifts(model.architecture),
  );
  const contextIndex = row - first;
  for (const attribute of attributes.subarray(starts[contextIndex], starts[contextIndex + 1])) {
    addWeight(
      Math.floor((attribute % countAttributesPerShift(templates)) / LEVEL_COUNT),
      (weights[attribute] ??= computeAttributeWeight(chain, attribute)),
    );
  }
}

/** The attribute's mean weight for the wrong labels, minus its mean weight for the correct ones. */
function computeAttributeWeight({ labels, crf }: TargetCrf, attribute: number): number {
  const wrongCount = labels.filter((label) => hasTarget(label, 0)).length;
  const first = (attribute + 1) * labels.length;
  const weights = labels.map((label, labelIndex) => {
    const factor = hasTarget(label, 0) ? 1 / wrongCount : -1 / (labels.length - wrongCount);
    const transitions = labels.map(
      (_, previous) => crf.transitionWeights[(first + previous) * labels.length + labelIndex] ?? 0,
    );
    return (
      factor * ((crf.stateWeights[first + labelIndex] ?? 0) + sum(transitions) / labels.length)
    );
  });
  return sum(weights);
}
