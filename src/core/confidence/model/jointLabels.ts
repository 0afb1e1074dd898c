import { OOV } from './confidenceModel.ts';

// Converts a distribution over joint labels to the reported probabilities (Ogawa and Nakamura,
// section 2).

const WRONG_BIT = 1;

export interface TargetProbabilities {
  /** For each target, each word's probability: of being wrong, then of each cause. */
  readonly marginals: readonly Float64Array[];
  /** For each cause, each word's probability of being wrong and having it. */
  readonly withWrong: readonly Float64Array[];
  /** Each word's probability of being wrong with none of the causes. */
  readonly withoutCause: Float64Array;
}

/** For each word, sums `distribution` over the labels that satisfy `predicate`. */
export function sumLabelMass(
  labels: readonly number[],
  distribution: Float64Array,
  predicate: (label: number) => boolean,
): Float64Array {
  const mass = new Float64Array(distribution.length / labels.length);
  labels.forEach((label, labelIndex) => {
    for (let row = predicate(label) ? 0 : mass.length; row < mass.length; row++) {
      mass[row] = Math.min(1, mass[row] + distribution[row * labels.length + labelIndex]);
    }
  });
  return mass;
}

export function hasTarget(label: number, target: number): boolean {
  return (label & (1 << target)) !== 0;
}

/** Equation 2. */
export function marginalize(
  labels: readonly number[],
  distribution: Float64Array,
  causes: readonly string[],
): TargetProbabilities {
  const sumMassWithBits = (bits: number): Float64Array =>
    sumLabelMass(labels, distribution, (label) => (label & bits) === bits);
  const bits = causes.map((_, cause) => 2 << cause);
  return {
    marginals: [WRONG_BIT, ...bits].map(sumMassWithBits),
    withWrong: bits.map((bit) => sumMassWithBits(bit | WRONG_BIT)),
    withoutCause: sumLabelMass(labels, distribution, (label) => label === WRONG_BIT),
  };
}

/** The baseline: each part of the best label is given the probability of the whole label. */
export function estimateFromBestLabel(
  labels: readonly number[],
  distribution: Float64Array,
  causes: readonly string[],
): TargetProbabilities {
  const rowCount = distribution.length / labels.length;
  const marginals = [WRONG_BIT, ...causes].map(() => new Float64Array(rowCount));
  for (let row = 0; row < rowCount; row++) {
    const rowDistribution = distribution.subarray(row * labels.length, (row + 1) * labels.length);
    const maxProbability = Math.max(...rowDistribution);
    const bestLabel = labels[rowDistribution.indexOf(maxProbability)];
    marginals.forEach((marginal, target) => {
      marginal[row] = hasTarget(bestLabel, target) ? maxProbability : 1 - maxProbability;
    });
  }
  return combineSeparateEstimates(marginals, causes);
}

/** Separate estimates have no co-occurrence information, so the causes are assumed independent. */
export function combineSeparateEstimates(
  marginals: readonly Float64Array[],
  causes: readonly string[],
): TargetProbabilities {
  const [wrong, ...causeMarginals] = marginals;
  const withWrong = causeMarginals.map((marginal, cause) =>
    marginal.map((probability, row) =>
      causes[cause] === OOV ? Math.min(probability, wrong[row]) : probability * wrong[row],
    ),
  );
  const withoutCause = wrong.map((probability, row) =>
    withWrong.reduce(
      (remaining, joint) => remaining * (1 - joint[row] / (probability || 1)),
      probability,
    ),
  );
  return { marginals, withWrong, withoutCause };
}
