import type { DecompositionSums } from '../fusion/decomposition.ts';
import {
  bootstrapRates,
  computePercentileInterval,
  type Interval,
} from '../numeric/significance/bootstrap.ts';
import { sum } from '../numeric/vectors.ts';
import { computeCorrelation } from './correlation.ts';

/** A two-sided 90% interval, as in the paper's Tables VII and VIII. */
const TAIL_PROBABILITY = 0.05;
const Z_SCORE = 1.645;

/**
 * Equation 26 by least squares: fused error ≈ average error − γ · diversity about the fusion.
 * Hypotheses count as plain words, as in the proof of Theorem 3. Weighted by confidence, a wrong
 * word would be half an error, and the γ of two rules could not be compared.
 */
export interface GammaFit {
  readonly gamma: number;
  /** Between the fused error and its prediction. */
  readonly correlation: number | null;
  readonly rmse: number;
}

export interface MedianEstimate {
  readonly median: number;
  /** The median's 90% bootstrap interval. */
  readonly interval: Interval;
  /** The interval that contains the central 90% of the values. */
  readonly range: Interval;
  readonly count: number;
}

/** Points are weighted equally, and each must have slots. Null if the hypotheses never differ. */
export function fitGamma(points: readonly DecompositionSums[]): GammaFit | null {
  const { numerators, denominators } = computeLeastSquaresTerms(points);
  if (!points.some(({ outvotedFraction }) => outvotedFraction > 0)) {
    return null;
  }
  const gamma = sum(numerators) / sum(denominators);
  const actual = points.map(({ fusedError, slots }) => fusedError / slots);
  const predicted = points.map((point) => predictError(point, gamma));
  const squaredErrorSum = sum(actual.map((error, index) => (error - predicted[index]) ** 2));
  return {
    gamma,
    correlation: computeCorrelation(actual, predicted),
    rmse: Math.sqrt(squaredErrorSum / points.length),
  };
}

/** The 95% interval of γ, from resampling the points. */
export function computeGammaInterval(
  points: readonly DecompositionSums[],
  seed: number,
): Interval | null {
  const [replicates] = bootstrapRates([computeLeastSquaresTerms(points)], seed);
  return computePercentileInterval(replicates, points.length);
}

export function predictError(sums: DecompositionSums, gamma: number): number {
  return (sums.incorrectFraction - gamma * sums.outvotedFraction) / sums.slots;
}

/**
 * The number of resampled values below a given value is binomial, so the bootstrap interval of a
 * median is a pair of order statistics and needs no resampling.
 */
export function estimateMedian(values: readonly number[]): MedianEstimate | null {
  const sorted = Float64Array.from(values).sort();
  const count = sorted.length;
  if (count === 0) {
    return null;
  }
  const computeCentralInterval = (tail: number): Interval => {
    const tailCount = Math.max(0, Math.floor(tail * count));
    return { low: sorted[tailCount], high: sorted[count - 1 - tailCount] };
  };
  return {
    median: (sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2,
    interval: computeCentralInterval(0.5 - (0.5 * Z_SCORE) / Math.sqrt(count)),
    range: computeCentralInterval(TAIL_PROBABILITY),
    count,
  };
}

function computeLeastSquaresTerms(points: readonly DecompositionSums[]): {
  numerators: number[];
  denominators: number[];
} {
  const gains = points.map(
    ({ incorrectFraction, fusedError, slots }) => (incorrectFraction - fusedError) / slots,
  );
  const diversities = points.map(({ outvotedFraction, slots }) => outvotedFraction / slots);
  return {
    numerators: gains.map((gain, index) => gain * diversities[index]),
    denominators: diversities.map((diversity) => diversity * diversity),
  };
}
