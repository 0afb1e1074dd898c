import * as v from 'valibot';
import { NO_PROGRESS, type ProgressReporter } from '../base/progressReporter.ts';
import { roundToPrecision, softmax } from './vectors.ts';

/** The minimum variance, as a fraction of the variance of the data. */
const VARIANCE_FLOOR = 0.01;
const MIN_VARIANCE = 1e-8;
/** A component needs this many rows to be split, and at least one to be retained. */
const MIN_ROWS_TO_SPLIT = 20;
/** In standard deviations. */
const SPLIT_DISTANCE = 0.3;

const finiteSchema = v.pipe(v.number(), v.finite());
const positiveSchema = v.pipe(finiteSchema, v.gtValue(0));

/** Gaussians with diagonal covariances. */
export const mixtureSchema = v.pipe(
  v.array(
    v.object({
      weight: positiveSchema,
      means: v.array(finiteSchema),
      variances: v.array(positiveSchema),
    }),
  ),
  v.minLength(1),
  v.check(
    (components) =>
      components.every(
        ({ means, variances }) =>
          means.length === components[0].means.length && variances.length === means.length,
      ),
    'The components differ in size.',
  ),
);

export type Mixture = v.InferOutput<typeof mixtureSchema>;
type Component = Mixture[number];

export interface MixtureOptions {
  readonly componentCount?: number;
  /** Rounds of EM after each doubling of the components. */
  readonly iterations?: number;
  readonly progress?: ProgressReporter;
}

/**
 * EM from one Gaussian, splitting the components with the highest weights until there are
 * `componentCount`. `rows` must be finite.
 */
export function trainMixture(
  rows: Float32Array,
  dimensions: number,
  { componentCount = 8, iterations = 8, progress = NO_PROGRESS }: MixtureOptions = {},
): Mixture {
  const rowCount = rows.length / dimensions;
  if (rowCount < 1) {
    throw new RangeError('A mixture needs at least one row.');
  }
  const createFilledVector = (value: number): number[] => new Array<number>(dimensions).fill(value);
  const standardNormal = [
    { weight: 1, means: createFilledVector(0), variances: createFilledVector(1) },
  ];
  let mixture = reestimateMixture(standardNormal, rows, createFilledVector(MIN_VARIANCE));
  const varianceFloors = mixture[0].variances.map((variance) => VARIANCE_FLOOR * variance);
  for (let size = 1; size < componentCount; size *= 2) {
    const maxSplitCount = componentCount - mixture.length;
    mixture = mixture
      .sort((first, second) => second.weight - first.weight)
      .flatMap((component, rank) =>
        rank < maxSplitCount && component.weight * rowCount >= MIN_ROWS_TO_SPLIT
          ? splitComponent(component)
          : component,
      );
    for (let iteration = 0; iteration < iterations; iteration++) {
      progress.report('Fitting mixtures', (size * (1 + iteration / iterations)) / componentCount);
      mixture = reestimateMixture(mixture, rows, varianceFloors);
    }
  }
  return mixture.map(({ weight, means, variances }) => ({
    weight: roundToPrecision(weight),
    means: means.map((mean) => roundToPrecision(mean, 7)),
    variances: variances.map((variance) => roundToPrecision(variance)),
  }));
}

/** The natural log of the density at each row. */
export function computeLogLikelihoods(mixture: Mixture, rows: Float32Array): Float64Array {
  const dimensions = mixture[0].means.length;
  const density = new MixtureDensity(mixture);
  const result = new Float64Array(rows.length / dimensions);
  for (let row = 0; row < result.length; row++) {
    result[row] = density.computeLogDensity(rows, row * dimensions);
  }
  return result;
}

function splitComponent({ weight, means, variances }: Component): Component[] {
  return [-SPLIT_DISTANCE, SPLIT_DISTANCE].map((shift) => ({
    weight: weight / 2,
    means: means.map((mean, dimension) => mean + shift * Math.sqrt(variances[dimension])),
    variances,
  }));
}

function reestimateMixture(
  mixture: Mixture,
  rows: Float32Array,
  varianceFloors: readonly number[],
): Mixture {
  const dimensions = varianceFloors.length;
  const density = new MixtureDensity(mixture);
  const moments = mixture.map(() => ({
    count: 0,
    sums: new Float64Array(dimensions),
    squares: new Float64Array(dimensions),
  }));
  for (let start = 0; start < rows.length; start += dimensions) {
    density.computeLogDensity(rows, start);
    for (let component = 0; component < moments.length; component++) {
      const posterior = density.posteriors[component];
      const { sums, squares } = moments[component];
      moments[component].count += posterior;
      for (let dimension = 0; dimension < dimensions; dimension++) {
        const value = rows[start + dimension];
        sums[dimension] += posterior * value;
        squares[dimension] += posterior * value * value;
      }
    }
  }
  return moments
    .filter(({ count }) => count >= 1)
    .map(({ count, sums, squares }) => {
      const means = Array.from(sums, (total) => total / count);
      const variances = means.map((mean, dimension) =>
        Math.max(squares[dimension] / count - mean * mean, varianceFloors[dimension]),
      );
      return { weight: (count * dimensions) / rows.length, means, variances };
    });
}

class MixtureDensity {
  /** Each component's posterior for the latest row. */
  readonly posteriors: Float64Array;
  private readonly terms: { peak: number; means: Float64Array; factors: Float64Array }[];

  constructor(mixture: Mixture) {
    this.posteriors = new Float64Array(mixture.length);
    this.terms = mixture.map(({ weight, means, variances }) => ({
      peak: variances.reduce(
        (peak, variance) => peak - Math.log(2 * Math.PI * variance) / 2,
        Math.log(weight),
      ),
      means: Float64Array.from(means),
      factors: Float64Array.from(variances, (variance) => 0.5 / variance),
    }));
  }

  computeLogDensity(rows: Float32Array, start: number): number {
    for (let component = 0; component < this.terms.length; component++) {
      const { peak, means, factors } = this.terms[component];
      let score = peak;
      for (let dimension = 0; dimension < means.length; dimension++) {
        const distance = rows[start + dimension] - means[dimension];
        score -= factors[dimension] * distance * distance;
      }
      this.posteriors[component] = score;
    }
    return softmax(this.posteriors);
  }
}
