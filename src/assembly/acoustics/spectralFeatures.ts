// The columns are described in src/core/audio/conditions/spectralFeatures.ts.
import { MAX_FFT_SIZE, transformReal } from './fft';
import {
  loadVector,
  mapLanes,
  multiplyAdd,
  scaleVector,
  storeVector,
  VECTOR_BYTES,
} from './vectors';

const SAMPLE_RATE = 16000;
const HOP_LENGTH = 320;
/** 40 ms, which resolves the harmonics of a low voice. */
const WINDOW_LENGTH = 640;
const BIN_COUNT = MAX_FFT_SIZE / 2;
const BAND_COUNT = 56;
const MIN_HERTZ = 50.0;
const MAX_HERTZ = 7800.0;
const FEATURE_COUNT = 96;
const MIN_POWER: f32 = 1e-13;

/** Harmonics are measured up to 4 kHz, against the mean magnitude within 190 Hz. */
const HARMONIC_BIN_COUNT = 256;
const ENVELOPE_RADIUS = 12;
const HARMONIC_BAND_EDGES: StaticArray<i32> = [4, 56, 128, HARMONIC_BIN_COUNT];
/** A note keeps its harmonics over these numbers of frames, and speech does not. */
const SHORT_LAG = 2;
const LONG_LAG = 6;
const HISTORY_LENGTH = 8;
/** Zero-padded to twice its length. */
const WHITENED_BYTES = 2 * HARMONIC_BIN_COUNT * VECTOR_BYTES;
const PITCH_BAND_COUNT = 24;
const BLOCK_LENGTH = 80;
const NEAR_PEAK_POWER_RATIO: f32 = 0.81;

const windowed = memory.data(MAX_FFT_SIZE * VECTOR_BYTES, VECTOR_BYTES);
const spectrum = memory.data(MAX_FFT_SIZE * VECTOR_BYTES, VECTOR_BYTES);
const hop = memory.data(HOP_LENGTH * VECTOR_BYTES, VECTOR_BYTES);
const magnitudes = memory.data(BIN_COUNT * VECTOR_BYTES, VECTOR_BYTES);
const suffixSums = memory.data(BIN_COUNT * VECTOR_BYTES, VECTOR_BYTES);
const bands = memory.data((BAND_COUNT + 3) * VECTOR_BYTES, VECTOR_BYTES);
const history = memory.data(HISTORY_LENGTH * WHITENED_BYTES, VECTOR_BYTES);
const row = memory.data(FEATURE_COUNT * VECTOR_BYTES, VECTOR_BYTES);
let column = 0;

const hann = new StaticArray<f32>(WINDOW_LENGTH);
for (let index = 0; index < WINDOW_LENGTH; index++) {
  hann[index] = f32((1 - Math.cos((2 * Math.PI * (index + 0.5)) / WINDOW_LENGTH)) / WINDOW_LENGTH);
}

/** Each bin's fractional index into `bands`, whose outer elements are discarded. */
const bandPositions = new StaticArray<f32>(BIN_COUNT);
for (let bin = 0; bin < BIN_COUNT; bin++) {
  const melOffset = hertzToMel(f64(bin * SAMPLE_RATE) / MAX_FFT_SIZE) - hertzToMel(MIN_HERTZ);
  const position = melOffset / (hertzToMel(MAX_HERTZ) - hertzToMel(MIN_HERTZ));
  bandPositions[bin] = f32(Math.min(1, Math.max(0, position)) * (BAND_COUNT + 1));
}

/** Pitch periods in samples at 8 kHz: 500 Hz to 62 Hz, in bands of equal ratio. */
const periodEdges = new StaticArray<i32>(PITCH_BAND_COUNT + 1);
for (let band = 0; band <= PITCH_BAND_COUNT; band++) {
  periodEdges[band] = i32(Math.round(16 * Math.pow(8, f64(band) / PITCH_BAND_COUNT)));
}

function hertzToMel(hertz: f64): f64 {
  return Math.log(1 + hertz / 700);
}

/**
 * Writes a row of f32 features to `output` for each of `frameCount` frames of the f32 `samples`.
 * `frameCount` must be a multiple of 4: each lane takes a quarter of the frames, in order.
 */
export function writeFeatures(samples: usize, frameCount: i32, output: usize): void {
  const laneLength = frameCount / 4;
  const firstFrames = i32x4(0, laneLength, 2 * laneLength, 3 * laneLength);
  // The steps before 0 only fill `history`.
  for (let step = -LONG_LAG; step < laneLength; step++) {
    const frames = i32x4.add(firstFrames, i32x4.splat(step));
    const hopStarts = i32x4.mul(frames, i32x4.splat(HOP_LENGTH));
    const windowStarts = i32x4.add(hopStarts, i32x4.splat((HOP_LENGTH - WINDOW_LENGTH) / 2));
    gatherSamples(samples, frameCount * HOP_LENGTH, windowStarts, WINDOW_LENGTH, windowed);
    gatherSamples(samples, frameCount * HOP_LENGTH, hopStarts, HOP_LENGTH, hop);
    column = 0;
    writeBandLevels();
    writeWaveformFeatures();
    const whitened = getWhitened(step);
    whitenSpectrum(whitened, i32x4.ge_s(frames, i32x4.splat(0)));
    writePitchSalience(whitened);
    writeCorrelations(whitened, whitened);
    writeCorrelations(whitened, getWhitened(step - SHORT_LAG));
    writeCorrelations(whitened, getWhitened(step - LONG_LAG));
    for (let lane = 0; step >= 0 && lane < 4; lane++) {
      const rowStart = output + usize(4 * FEATURE_COUNT * (lane * laneLength + step));
      for (let index = 0; index < FEATURE_COUNT; index++) {
        store<f32>(rowStart + 4 * index, load<f32>(row + index * VECTOR_BYTES + 4 * lane));
      }
    }
  }
}

function getWhitened(step: i32): usize {
  return history + usize((step & (HISTORY_LENGTH - 1)) * WHITENED_BYTES);
}

function writeColumn(value: v128): void {
  storeVector(row, column++, value);
}

function toBels(power: v128): v128 {
  return mapLanes(power, (value: f32): f32 => Mathf.log(value) * f32(Math.LOG10E));
}

/** A range that crosses an end of `samples` is shifted inwards. */
function gatherSamples(
  samples: usize,
  sampleCount: i32,
  starts: v128,
  length: i32,
  target: usize,
): void {
  const clamped = i32x4.max_s(
    i32x4.splat(0),
    i32x4.min_s(starts, i32x4.splat(sampleCount - length)),
  );
  const addresses = i32x4.add(i32x4.shl(clamped, 2), i32x4.splat(i32(samples)));
  const first = usize(i32x4.extract_lane(addresses, 0));
  const second = usize(i32x4.extract_lane(addresses, 1));
  const third = usize(i32x4.extract_lane(addresses, 2));
  const fourth = usize(i32x4.extract_lane(addresses, 3));
  for (let index = 0; index < length; index++) {
    const offset = usize(4 * index);
    const vector = f32x4(
      load<f32>(first + offset),
      load<f32>(second + offset),
      load<f32>(third + offset),
      load<f32>(fourth + offset),
    );
    storeVector(target, index, vector);
  }
}

function writeBandLevels(): void {
  const minPower = f32x4.splat(MIN_POWER);
  for (let index = 0; index < WINDOW_LENGTH; index++) {
    storeVector(windowed, index, scaleVector(loadVector(windowed, index), hann[index]));
  }
  transformReal(windowed, MAX_FFT_SIZE, spectrum);
  for (let band = 0; band < BAND_COUNT + 3; band++) {
    storeVector(bands, band, minPower);
  }
  for (let bin = 1; bin < BIN_COUNT; bin++) {
    const real = loadVector(spectrum, 2 * bin);
    const imaginary = loadVector(spectrum, 2 * bin + 1);
    const power = multiplyAdd(f32x4.mul(real, real), imaginary, imaginary);
    const band = i32(bandPositions[bin]);
    const upperBandPower = scaleVector(power, bandPositions[bin] - f32(band));
    storeVector(bands, band, f32x4.add(loadVector(bands, band), f32x4.sub(power, upperBandPower)));
    storeVector(bands, band + 1, f32x4.add(loadVector(bands, band + 1), upperBandPower));
    storeVector(magnitudes, bin, f32x4.sqrt(f32x4.add(power, minPower)));
  }
  for (let band = 1; band <= BAND_COUNT; band++) {
    writeColumn(toBels(loadVector(bands, band)));
  }
}

/** The quietest block shows a lost packet, and the distribution of samples shows clipping. */
function writeWaveformFeatures(): void {
  const zero = f32x4.splat(0);
  let power = f32x4.splat(MIN_POWER);
  let peakPower = power;
  let minBlockPower = f32x4.splat(Infinity);
  for (let blockStart = 0; blockStart < HOP_LENGTH; blockStart += BLOCK_LENGTH) {
    let sum = zero;
    let sumOfSquares = zero;
    for (let index = blockStart; index < blockStart + BLOCK_LENGTH; index++) {
      const sample = loadVector(hop, index);
      sum = f32x4.add(sum, sample);
      sumOfSquares = multiplyAdd(sumOfSquares, sample, sample);
      peakPower = f32x4.pmax(peakPower, f32x4.mul(sample, sample));
    }
    const mean = scaleVector(sum, 1 / f32(BLOCK_LENGTH));
    const meanSquare = scaleVector(sumOfSquares, 1 / f32(BLOCK_LENGTH));
    const variance = f32x4.max(zero, f32x4.sub(meanSquare, f32x4.mul(mean, mean)));
    power = f32x4.add(power, scaleVector(variance, f32(BLOCK_LENGTH) / f32(HOP_LENGTH)));
    minBlockPower = f32x4.min(minBlockPower, variance);
  }
  const nearPeakPower = scaleVector(peakPower, NEAR_PEAK_POWER_RATIO);
  let nearPeakCount = i32x4.splat(0);
  for (let index = 0; index < HOP_LENGTH; index++) {
    const sample = loadVector(hop, index);
    // A true comparison is -1.
    nearPeakCount = i32x4.sub(nearPeakCount, f32x4.gt(f32x4.mul(sample, sample), nearPeakPower));
  }
  writeColumn(toBels(power));
  writeColumn(toBels(f32x4.add(minBlockPower, f32x4.splat(MIN_POWER))));
  writeColumn(f32x4.min(f32x4.splat(3), toBels(f32x4.div(peakPower, power))));
  writeColumn(f32x4.sqrt(scaleVector(f32x4.convert_i32x4_s(nearPeakCount), 1 / f32(HOP_LENGTH))));
}

/** Lanes outside `laneMask` become zero. Sums run downwards, so that weak high bins stay precise. */
function whitenSpectrum(whitened: usize, laneMask: v128): void {
  for (let bin = HARMONIC_BIN_COUNT + ENVELOPE_RADIUS; bin > 0; bin--) {
    storeVector(
      suffixSums,
      bin,
      f32x4.add(loadVector(suffixSums, bin + 1), loadVector(magnitudes, bin)),
    );
  }
  for (let bin = HARMONIC_BAND_EDGES[0]; bin < HARMONIC_BIN_COUNT; bin++) {
    const first = max(1, bin - ENVELOPE_RADIUS);
    const end = bin + ENVELOPE_RADIUS + 1;
    const magnitude = loadVector(magnitudes, bin);
    const sum = f32x4.pmax(
      f32x4.sub(loadVector(suffixSums, first), loadVector(suffixSums, end)),
      magnitude,
    );
    const ratio = f32x4.div(scaleVector(magnitude, f32(end - first)), sum);
    storeVector(whitened, bin, v128.and(f32x4.sub(ratio, f32x4.splat(1)), laneMask));
  }
}

/** Each voice gives a peak at its pitch period in the cosine transform of `whitened`. */
function writePitchSalience(whitened: usize): void {
  transformReal(whitened, 2 * HARMONIC_BIN_COUNT, spectrum);
  let maxSalience = f32x4.splat(0);
  for (let band = 0; band < PITCH_BAND_COUNT; band++) {
    let peak = f32x4.splat(0);
    for (let period = periodEdges[band]; period < periodEdges[band + 1]; period++) {
      peak = f32x4.pmax(peak, loadVector(spectrum, 2 * period));
    }
    const salience = scaleVector(peak, 1 / f32(HARMONIC_BIN_COUNT));
    maxSalience = f32x4.pmax(maxSalience, salience);
    writeColumn(salience);
  }
  writeColumn(maxSalience);
  writeColumn(
    f32x4.sub(computeMeanProduct(whitened, whitened, 0, HARMONIC_BIN_COUNT), maxSalience),
  );
  writeColumn(f32x4.sqrt(maxSalience));
}

function writeCorrelations(whitened: usize, other: usize): void {
  for (let band = 0; band + 1 < HARMONIC_BAND_EDGES.length; band++) {
    const product = computeMeanProduct(
      whitened,
      other,
      HARMONIC_BAND_EDGES[band],
      HARMONIC_BAND_EDGES[band + 1],
    );
    writeColumn(mapLanes(product, (value: f32): f32 => Mathf.tanh(value)));
  }
}

function computeMeanProduct(a: usize, b: usize, first: i32, end: i32): v128 {
  let sum = f32x4.splat(0);
  for (let bin = first; bin < end; bin++) {
    sum = multiplyAdd(sum, loadVector(a, bin), loadVector(b, bin));
  }
  return scaleVector(sum, 1 / f32(end - first));
}
