import { computeStudentCriticalValue } from '../numeric/significance/distributions.ts';
import { sum } from '../numeric/vectors.ts';

/** With fewer labelled units, their variance cannot be estimated. */
export const MIN_SAMPLE_SIZE = 5;
/** A sample without errors bounds the rate at this count over its length: the rule of three. */
const UNSEEN_ERROR_COUNT = 3;
/** Above this least-squares weight, a weight of 1 still removes most of the variance. */
const MAX_FITTED_WEIGHT = 0.7;

/** One unit's terms of a ratio of sums. */
export interface RatioTerms {
  readonly errors: number;
  readonly referenceLength: number;
}

export interface LabelledUnit {
  readonly predicted: RatioTerms;
  readonly measured: RatioTerms;
}

export interface RatioEstimate {
  readonly value: number;
  readonly interval: readonly [number, number];
}

/**
 * Estimates the ratio of errors to reference length over a finite population, from predictions for
 * all its units and measurements of a simple random sample of them: prediction-powered inference
 * (Angelopoulos et al., 2023). `fixedWeight` 0 ignores the predictions.
 * Returns undefined if the sample is too small, or has no reference words.
 */
export function inferRatio(
  population: readonly RatioTerms[],
  sample: readonly LabelledUnit[],
  fixedWeight?: number,
): RatioEstimate | undefined {
  const measured = computeMeans(sample.map((unit) => unit.measured));
  if (!(measured.referenceLength > 0)) {
    return undefined;
  }
  const sampleRatio = measured.errors / measured.referenceLength;
  const unsampledFraction = 1 - sample.length / population.length;
  if (unsampledFraction === 0) {
    return { value: sampleRatio, interval: [sampleRatio, sampleRatio] };
  }
  if (sample.length < MIN_SAMPLE_SIZE) {
    return undefined;
  }
  const { weight, weightError } =
    fixedWeight === undefined
      ? fitWeight(sample, sampleRatio)
      : { weight: fixedWeight, weightError: 0 };
  const predicted = computeMeans(sample.map((unit) => unit.predicted));
  const overall = computeMeans(population);
  const errors = measured.errors + weight * (overall.errors - predicted.errors);
  const length =
    measured.referenceLength + weight * (overall.referenceLength - predicted.referenceLength);
  if (!(length > 0)) {
    return inferRatio(population, sample, 0);
  }
  const value = errors / length;
  const residuals = subtractMean(
    sample.map(
      (unit) => linearize(unit.measured, value) - weight * linearize(unit.predicted, value),
    ),
  );
  const fitError = weightError * (linearize(overall, value) - linearize(predicted, value));
  const [below, above] = computeMargins(residuals, unsampledFraction, fitError);
  const minMargin = (unsampledFraction * UNSEEN_ERROR_COUNT) / sample.length;
  return {
    value,
    interval: [
      value - Math.max(below, minMargin) / length,
      value + Math.max(above, minMargin) / length,
    ],
  };
}

function computeMeans(units: readonly RatioTerms[]): RatioTerms {
  return {
    errors: sum(units.map(({ errors }) => errors)) / units.length,
    referenceLength: sum(units.map(({ referenceLength }) => referenceLength)) / units.length,
  };
}

/** Returns a unit's term in the equation whose root is the ratio. */
function linearize({ errors, referenceLength }: RatioTerms, ratio: number): number {
  return errors - ratio * referenceLength;
}

function subtractMean(values: readonly number[]): number[] {
  const mean = sum(values) / values.length;
  return values.map((value) => value - mean);
}

/**
 * Returns the weight of the predictions: 1, unless the sample shows a lower one to be significantly
 * better. Always using the least-squares weight overfits, and covered only 93% on real decodes.
 */
function fitWeight(
  sample: readonly LabelledUnit[],
  ratio: number,
): { weight: number; weightError: number } {
  const predicted = subtractMean(sample.map((unit) => linearize(unit.predicted, ratio)));
  const measured = sample.map((unit) => linearize(unit.measured, ratio));
  const variation = sum(predicted.map((value) => value ** 2));
  if (variation === 0) {
    return { weight: 0, weightError: 0 };
  }
  const slope = sum(predicted.map((value, index) => value * measured[index])) / variation;
  const residualSquares = sum(
    predicted.map((value, index) => (measured[index] - slope * value) ** 2),
  );
  const degreesOfFreedom = sample.length - 2;
  const standardError = Math.sqrt(residualSquares / degreesOfFreedom / variation);
  const isSignificant = 1 - slope > computeStudentCriticalValue(degreesOfFreedom) * standardError;
  return isSignificant && slope < MAX_FITTED_WEIGHT
    ? { weight: Math.max(0, slope), weightError: standardError }
    : { weight: 1, weightError: 0 };
}

/**
 * Returns the 95% margins below and above the mean of `residuals`. Errors are skewed, so the margin
 * on the side of the long tail is widened by the first Cornish-Fisher term of Student's statistic.
 * `fitError` is the standard error that a fitted weight adds.
 */
function computeMargins(
  residuals: readonly number[],
  unsampledFraction: number,
  fitError: number,
): [number, number] {
  const count = residuals.length;
  const variance = sum(residuals.map((value) => value ** 2)) / (count - 2);
  if (variance === 0) {
    return [0, 0];
  }
  const skewness = sum(residuals.map((value) => value ** 3)) / count / variance ** 1.5;
  const criticalValue = computeStudentCriticalValue(count - 2);
  const shift = (skewness * (2 * criticalValue ** 2 + 1)) / (6 * Math.sqrt(count));
  const standardError = Math.sqrt((unsampledFraction * variance) / count + fitError ** 2);
  return [
    standardError * (criticalValue + Math.max(0, -shift)),
    standardError * (criticalValue + Math.max(0, shift)),
  ];
}
