import * as v from 'valibot';
import { cachePerOwner } from '../base/resultCache.ts';
import { applyKernelModel, type KernelModel } from './learningKernel.ts';
import { cacheSchema } from './modelFile.ts';

const finiteNumbersSchema = v.array(v.pipe(v.number(), v.finite()));
/** Standardised features are clamped to this many standard deviations. */
const MAX_INPUT = 4;

/** One hidden layer of ReLUs over standardised features, with a log-odds output for each target. */
export const perceptronSchema = v.pipe(
  v.object({
    means: finiteNumbersSchema,
    deviations: v.array(v.pipe(v.number(), v.gtValue(0))),
    /**
     * The features that have a missing-value indicator input. A missing feature is imputed with its
     * mean.
     */
    flagged: v.array(v.pipe(v.number(), v.integer(), v.minValue(0))),
    units: v.pipe(v.number(), v.integer(), v.minValue(1)),
    /** A row of `units` weights for each feature, each indicator and the bias. */
    hidden: finiteNumbersSchema,
    /** For each target, a weight for each unit and the bias. */
    output: finiteNumbersSchema,
    cache: cacheSchema,
  }),
  v.check(
    ({ means, deviations, flagged, units, hidden, output }) =>
      deviations.length === means.length &&
      flagged.every((featureIndex) => featureIndex < means.length) &&
      hidden.length === (means.length + flagged.length + 1) * units &&
      output.length % (units + 1) === 0,
    "The network's layer sizes are inconsistent.",
  ),
);

export type MultilayerPerceptron = v.InferOutput<typeof perceptronSchema>;
export type InputScaling = Pick<MultilayerPerceptron, 'means' | 'deviations' | 'flagged'>;

export function getInputCount({ means, flagged }: InputScaling): number {
  return means.length + flagged.length + 1;
}

export function fillInputs(
  inputs: Float64Array,
  scaling: InputScaling,
  values: Float32Array,
  row: number,
): void {
  const { means, deviations, flagged } = scaling;
  const start = row * means.length;
  for (let featureIndex = 0; featureIndex < means.length; featureIndex++) {
    const standardised =
      (values[start + featureIndex] - means[featureIndex]) / deviations[featureIndex];
    inputs[featureIndex] = Number.isNaN(standardised)
      ? 0
      : Math.max(-MAX_INPUT, Math.min(MAX_INPUT, standardised));
  }
  for (let flag = 0; flag < flagged.length; flag++) {
    inputs[means.length + flag] = Number(Number.isNaN(values[start + flagged[flag]]));
  }
  inputs[inputs.length - 1] = 1;
}

/** Adding several inputs to a unit at once saves most of the loads and stores. */
export function computeActivations(
  activations: Float64Array,
  hidden: Float64Array,
  inputs: Float64Array,
): void {
  const units = activations.length;
  activations.fill(0);
  for (let first = findNextNonZero(inputs, -1); first < inputs.length;) {
    const second = findNextNonZero(inputs, first);
    const third = findNextNonZero(inputs, second);
    const fourth = findNextNonZero(inputs, third);
    if (fourth < inputs.length) {
      const a = inputs[first];
      const b = inputs[second];
      const c = inputs[third];
      const d = inputs[fourth];
      for (let unit = 0; unit < units; unit++) {
        activations[unit] =
          activations[unit] +
          a * hidden[first * units + unit] +
          b * hidden[second * units + unit] +
          c * hidden[third * units + unit] +
          d * hidden[fourth * units + unit];
      }
      first = findNextNonZero(inputs, fourth);
    } else {
      for (let unit = 0; unit < units; unit++) {
        activations[unit] += inputs[first] * hidden[first * units + unit];
      }
      first = second;
    }
  }
  for (let unit = 0; unit < units; unit++) {
    activations[unit] = Math.max(0, activations[unit]);
  }
}

/** Returns the index of the next non-zero input after `after`, or an index past the end. */
function findNextNonZero(inputs: Float64Array, after: number): number {
  let input = after + 1;
  while (input < inputs.length && inputs[input] === 0) {
    input++;
  }
  return input;
}

export function computeOutputScore(
  activations: Float64Array,
  output: Float64Array,
  target: number,
): number {
  const start = target * (activations.length + 1);
  let score = output[start + activations.length];
  for (let unit = 0; unit < activations.length; unit++) {
    score += activations[unit] * output[start + unit];
  }
  return score;
}

/** As in `src/assembly/learning/perceptron.ts`. */
const TILE_UNITS = 16;

const compileNetwork = cachePerOwner((network: MultilayerPerceptron): KernelModel => {
  const { means, deviations, flagged, units, hidden, output } = network;
  const targetCount = output.length / (units + 1);
  return {
    functionName: 'writeNetworkScores',
    arrays: [
      new Float64Array(means),
      new Float64Array(deviations),
      new Uint32Array(flagged),
      new Float64Array(hidden),
      new Float64Array(output),
    ],
    featureCount: means.length,
    outputCount: targetCount,
    bufferByteCount:
      (3 * getInputCount(network) + units + TILE_UNITS) * Float64Array.BYTES_PER_ELEMENT,
    parameters: [means.length, flagged.length, units, targetCount, MAX_INPUT],
  };
});

/** For each target, each row's log-odds. */
export function computeNetworkScores(
  network: MultilayerPerceptron,
  values: Float32Array,
): Float64Array[] {
  const model = compileNetwork(network);
  const { featureCount, outputCount } = model;
  const rowCount = values.length / featureCount;
  const scores = new Float64Array(rowCount * outputCount);
  applyKernelModel(model, values, scores);
  if (outputCount === 1) {
    return [scores];
  }
  return Array.from({ length: outputCount }, (_, target) =>
    new Float64Array(rowCount).map((__, row) => scores[row * outputCount + target]),
  );
}
