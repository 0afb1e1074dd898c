import { predictProbabilities } from '../../learning/boosting/predict.ts';
import type { Sequences } from '../../learning/crf/model.ts';
import { computeCrfMarginals } from '../../learning/crf/predict.ts';
import { sigmoid } from '../../numeric/vectors.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';
import { createWordCounts } from './confidenceCounts.ts';
import {
  OOV,
  OTHER_KIND,
  type TargetCrf,
  type ConfidenceModel,
  type JointMode,
} from './confidenceModel.ts';
import { allocateCountRows, writeCountFeatures } from './countFeatures.ts';
import {
  computeMeanScores,
  createStackedInputs,
  createTemplateInputs,
  getPriorScores,
} from './crfInputs.ts';
import {
  estimateFromBestLabel,
  combineSeparateEstimates,
  hasTarget,
  marginalize,
  sumLabelMass,
  type TargetProbabilities,
} from './jointLabels.ts';

interface CauseEstimate {
  readonly name: string;
  /** For each token, the marginal probability that the cause is present; NaN if not scored. */
  readonly probability: Float64Array;
  /**
   * The joint probability that the token is wrong and the cause is present. To explain a word, rank
   * by this.
   */
  readonly withWrong: Float64Array;
}

export interface CauseEstimates {
  readonly causes: readonly CauseEstimate[];
  /** For each token, the probability that it is wrong with none of the causes. */
  readonly noKnownCause: Float64Array;
}

/** Appends the count features, if the model has counts. `rows` must have the model's features. */
export function createInputRows(
  { confidenceCounts, cache }: ConfidenceModel,
  rows: FeatureRows,
): FeatureRows {
  if (!confidenceCounts) {
    return rows;
  }
  const wordCounts = cache.getOrCompute(confidenceCounts, () => createWordCounts(confidenceCounts));
  const output = allocateCountRows(rows);
  for (let sequence = 0; sequence + 1 < rows.offsets.length; sequence++) {
    writeCountFeatures(rows, sequence, wordCounts, output);
  }
  return output;
}

export function computeProbabilities(
  model: ConfidenceModel,
  inputs: FeatureRows,
): TargetProbabilities {
  const { architecture, templates, chains, joint, causes } = model;
  if (templates) {
    const sequences = createTemplateInputs(inputs, architecture, templates);
    return computeCrfProbabilities(chains, joint, causes, () => sequences);
  }
  if (model.scorers.length === 0) {
    return combineSeparateEstimates([getPriorScores(inputs)!.map(sigmoid)], causes);
  }
  const scores = computeMeanScores(model.scorers, inputs);
  if (chains.length === 0) {
    const marginals = scores.map(([treeLogOdds, networkLogOdds]) =>
      treeLogOdds.map((score, row) => sigmoid((score + networkLogOdds[row]) / 2)),
    );
    return combineSeparateEstimates(marginals, causes);
  }
  return computeCrfProbabilities(chains, joint, causes, (targets) =>
    createStackedInputs(scores, targets, inputs.offsets),
  );
}

export function computeCrfProbabilities(
  chains: readonly TargetCrf[],
  joint: JointMode,
  causes: readonly string[],
  createInputs: (targets: readonly number[]) => Sequences,
): TargetProbabilities {
  const distributions = chains.map(({ crf, targets }) =>
    computeCrfMarginals(crf, createInputs(targets)),
  );
  if (chains.length === 1) {
    const toProbabilities = joint === 'jnt-best' ? estimateFromBestLabel : marginalize;
    return toProbabilities(chains[0].labels, distributions[0], causes);
  }
  const marginals = chains.map(({ labels }, target) =>
    sumLabelMass(labels, distributions[target], (label) => hasTarget(label, target)),
  );
  return combineSeparateEstimates(marginals, causes);
}

/** Error kinds exclude each other and `oov`, so they partition the remaining error probability. */
export function computeCauses(
  model: ConfidenceModel,
  inputs: FeatureRows,
  probabilities: TargetProbabilities,
): CauseEstimates {
  const { marginals, withWrong, withoutCause } = probabilities;
  const causes = model.causes.map((name, cause) => ({
    name,
    probability: marginals[cause + 1],
    withWrong: withWrong[cause],
  }));
  if (!model.kinds) {
    return { causes, noKnownCause: withoutCause };
  }
  const { names, trees } = model.kinds;
  const kindProbabilities = predictProbabilities(trees, inputs);
  const computeKindMass = (name: string, mass: Float64Array): Float64Array => {
    const kind = names.indexOf(name);
    const product = new Float64Array(mass.length);
    for (let row = 0; kind >= 0 && row < mass.length; row++) {
      product[row] = mass[row] * kindProbabilities[row * names.length + kind];
    }
    return product;
  };
  const oov = causes.find(({ name }) => name === OOV)?.withWrong;
  const inVocabulary = marginals[0].map((wrong, row) => Math.max(0, wrong - (oov?.[row] ?? 0)));
  for (const name of names.filter((candidate) => candidate !== OTHER_KIND)) {
    const probability = computeKindMass(name, inVocabulary);
    causes.push({ name, probability, withWrong: probability });
  }
  return { causes, noKnownCause: computeKindMass(OTHER_KIND, withoutCause) };
}

/**
 * Returns `estimates`, which were made with the confidences `original`, for the confidences
 * `replacement`. Each cause retains its probability given that the word is wrong.
 */
export function rescaleCauses(
  estimates: CauseEstimates,
  original: Float64Array,
  replacement: Float64Array,
): CauseEstimates {
  const rescale = (mass: Float64Array): Float64Array =>
    mass.map((value, row) => Math.min(1, value / (1 - original[row])) * (1 - replacement[row]));
  const causes = estimates.causes.map(({ name, probability, withWrong }) => {
    const rescaled = rescale(withWrong);
    const impliesWrong = name === OOV || probability === withWrong;
    return {
      name,
      probability: impliesWrong
        ? rescaled
        : probability.map((value, row) => Math.max(value, rescaled[row])),
      withWrong: rescaled,
    };
  });
  return { causes, noKnownCause: rescale(estimates.noKnownCause) };
}
