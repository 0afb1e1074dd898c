import { reserveArrays } from './acousticsKernel.ts';
import { ReusableArray } from './reusableArray.ts';

/** One frame every 20 ms. */
export const HOP_LENGTH = 320;
export const FRAMES_PER_STEP = 4;
/**
 * The columns: 56 mel levels; the levels of the frame and of its quietest 5 ms; its crest factor and
 * share of samples near the peak; 27 measures of pitch salience; and in three bands, the correlation
 * of the harmonics with those of this frame and of two earlier ones.
 */
export const FEATURE_COUNT = 96;
export const BAND_COUNT = 56;
/**
 * The first column after the bands.
 * @alias
 */
export const LOUDNESS_COLUMN = BAND_COUNT;
const LEVEL_COLUMN_COUNT = BAND_COUNT + 2;

const REFERENCE_QUANTILE = 0.95;
/** Quieter audio is not amplified further, so that silence stays distinct from noise. */
const MIN_REFERENCE_BELS = -6;
const DYNAMIC_RANGE_BELS = 7;

const featureStorage = new ReusableArray();

export interface SpectralFeatures {
  /** Row-major, with {@link FEATURE_COUNT} values for each frame. The next call overwrites them. */
  readonly values: Float32Array;
  /** The level of the loud frames in bels of full scale, which the level columns are relative to. */
  readonly referenceBels: number;
}

/**
 * Computes the input of the condition network, which does not depend on the gain. `samples` are at
 * 16 kHz, and make a positive whole number of steps.
 */
export function computeSpectralFeatures(samples: Float32Array): SpectralFeatures {
  const frameCount = samples.length / HOP_LENGTH;
  const [kernel, input, output] = reserveArrays(samples.length, frameCount * FEATURE_COUNT);
  input.set(samples);
  kernel.writeFeatures(input.byteOffset, frameCount, output.byteOffset);
  const values = featureStorage.reserve(output.length);
  values.set(output);
  const loudness = new Float32Array(frameCount).map(
    (_, frame) => values[frame * FEATURE_COUNT + LOUDNESS_COLUMN],
  );
  const loudBels = loudness.sort()[Math.floor(REFERENCE_QUANTILE * frameCount)];
  const referenceBels = Math.max(MIN_REFERENCE_BELS, loudBels);
  for (let start = 0; start < values.length; start += FEATURE_COUNT) {
    for (let index = start; index < start + LEVEL_COLUMN_COUNT; index++) {
      values[index] = Math.max(-DYNAMIC_RANGE_BELS, values[index] - referenceBels);
    }
  }
  return { values, referenceBels };
}
