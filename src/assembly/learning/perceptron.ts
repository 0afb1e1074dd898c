// Evaluates the `MultilayerPerceptron` of src/core/learning/multilayerPerceptron.ts. The sums are
// f64 and in the order of the inputs, so that they equal those of training.

const FLOAT_BYTES: usize = 4;
const DOUBLE_BYTES: usize = 8;
/** The sums of this many units stay in eight registers. */
const TILE_UNITS: usize = 16;
/** An input's value (f64), then the address of its weights. */
const TERM_BYTES: usize = 16;

/**
 * Writes `rowCount` rows of `targetCount` `scores` (f64) for the rows of `values` (f32). `flagged`
 * is u32 and the other parts of the model are f64. `buffer` has three f64 for each input, and one
 * for each unit and for each of a further tile.
 */
export function writeNetworkScores(
  means: usize,
  deviations: usize,
  flagged: usize,
  hidden: usize,
  output: usize,
  values: usize,
  scores: usize,
  buffer: usize,
  rowCount: usize,
  featureCount: usize,
  flagCount: usize,
  unitCount: usize,
  targetCount: usize,
  maxInput: f64,
): void {
  const inputCount = featureCount + flagCount + 1;
  const terms = buffer + inputCount * DOUBLE_BYTES;
  const activations = terms + inputCount * TERM_BYTES;
  for (let row: usize = 0; row < rowCount; row++) {
    const features = values + row * featureCount * FLOAT_BYTES;
    standardizeFeatures(features, means, deviations, featureCount, maxInput, buffer);
    writeIndicators(features, flagged, flagCount, buffer + featureCount * DOUBLE_BYTES);
    const termsEnd = listTerms(buffer, inputCount, hidden, unitCount * DOUBLE_BYTES, terms);
    // The last tile may read past its weights, into units that no output uses.
    for (let unit: usize = 0; unit < unitCount; unit += TILE_UNITS) {
      writeActivations(terms, termsEnd, unit * DOUBLE_BYTES, activations);
    }
    for (let target: usize = 0; target < targetCount; target++) {
      const weights = output + target * (unitCount + 1) * DOUBLE_BYTES;
      store<f64>(scores, computeOutputScore(activations, weights, unitCount));
      scores += DOUBLE_BYTES;
    }
  }
}

/** If `featureCount` is odd, one more input is written, which `writeIndicators` replaces. */
function standardizeFeatures(
  features: usize,
  means: usize,
  deviations: usize,
  featureCount: usize,
  maxInput: f64,
  inputs: usize,
): void {
  const upperBound = f64x2.splat(maxInput);
  const lowerBound = f64x2.splat(-maxInput);
  for (let feature: usize = 0; feature < featureCount; feature += 2) {
    const offset = feature * DOUBLE_BYTES;
    const value = f64x2.promote_low_f32x4(v128.load64_zero(features + feature * FLOAT_BYTES));
    const centered = f64x2.sub(value, v128.load(means + offset));
    const standardized = f64x2.div(centered, v128.load(deviations + offset));
    const clamped = f64x2.pmax(f64x2.pmin(standardized, upperBound), lowerBound);
    const isPresent = f64x2.eq(standardized, standardized);
    v128.store(inputs + offset, v128.and(clamped, isPresent));
  }
}

/** Writes the missing-value indicators, then the input of the bias. */
function writeIndicators(features: usize, flagged: usize, flagCount: usize, inputs: usize): void {
  for (let flag: usize = 0; flag < flagCount; flag++) {
    const value = load<f32>(features + load<usize>(flagged + 4 * flag) * FLOAT_BYTES);
    store<f64>(inputs + flag * DOUBLE_BYTES, f64(i32(isNaN(value))));
  }
  store<f64>(inputs + flagCount * DOUBLE_BYTES, 1);
}

/** Writes a term for each non-zero input, and returns the address after the last. */
function listTerms(
  inputs: usize,
  inputCount: usize,
  weights: usize,
  stride: usize,
  terms: usize,
): usize {
  for (let input: usize = 0; input < inputCount; input++) {
    const bits = load<u64>(inputs + input * DOUBLE_BYTES);
    store<u64>(terms, bits);
    store<usize>(terms, weights + input * stride, DOUBLE_BYTES);
    terms += usize(bits !== 0) * TERM_BYTES;
  }
  return terms;
}

/** Computes the tile of units at the byte `offset`. */
function writeActivations(terms: usize, termsEnd: usize, offset: usize, activations: usize): void {
  const zero = f64x2.splat(0);
  let sum0 = zero;
  let sum1 = zero;
  let sum2 = zero;
  let sum3 = zero;
  let sum4 = zero;
  let sum5 = zero;
  let sum6 = zero;
  let sum7 = zero;
  for (let term = terms; term < termsEnd; term += TERM_BYTES) {
    const input = v128.load64_splat(term);
    const weights = load<usize>(term, DOUBLE_BYTES) + offset;
    sum0 = f64x2.add(sum0, f64x2.mul(input, v128.load(weights)));
    sum1 = f64x2.add(sum1, f64x2.mul(input, v128.load(weights, 16)));
    sum2 = f64x2.add(sum2, f64x2.mul(input, v128.load(weights, 32)));
    sum3 = f64x2.add(sum3, f64x2.mul(input, v128.load(weights, 48)));
    sum4 = f64x2.add(sum4, f64x2.mul(input, v128.load(weights, 64)));
    sum5 = f64x2.add(sum5, f64x2.mul(input, v128.load(weights, 80)));
    sum6 = f64x2.add(sum6, f64x2.mul(input, v128.load(weights, 96)));
    sum7 = f64x2.add(sum7, f64x2.mul(input, v128.load(weights, 112)));
  }
  const tile = activations + offset;
  v128.store(tile, f64x2.pmax(zero, sum0));
  v128.store(tile, f64x2.pmax(zero, sum1), 16);
  v128.store(tile, f64x2.pmax(zero, sum2), 32);
  v128.store(tile, f64x2.pmax(zero, sum3), 48);
  v128.store(tile, f64x2.pmax(zero, sum4), 64);
  v128.store(tile, f64x2.pmax(zero, sum5), 80);
  v128.store(tile, f64x2.pmax(zero, sum6), 96);
  v128.store(tile, f64x2.pmax(zero, sum7), 112);
}

function computeOutputScore(activations: usize, weights: usize, unitCount: usize): f64 {
  const biasOffset = unitCount * DOUBLE_BYTES;
  let score = load<f64>(weights + biasOffset);
  for (let offset: usize = 0; offset < biasOffset; offset += DOUBLE_BYTES) {
    score += load<f64>(activations + offset) * load<f64>(weights + offset);
  }
  return score;
}
