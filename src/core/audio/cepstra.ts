import FFT from 'fft.js';
import {
  ANALYSIS_RATE,
  getFrameCount,
  createHammingWindow,
  WINDOW_LENGTH,
  getWindowStart,
} from './framing.ts';

/**
 * The number of coefficients, starting at c1. c0 is excluded, because it is loudness and depends on
 * the gain.
 */
export const CEPSTRUM_LENGTH = 16;

const FFT_SIZE = 512;
const BAND_COUNT = 26;
const MIN_HERTZ = 20;
const MAX_HERTZ = 7600;
const PRE_EMPHASIS = 0.97;
const MIN_BAND_POWER = 1e-10;

const hertzToMel = (hertz: number): number => Math.log(1 + hertz / 700);

/** Mel-frequency cepstral coefficients. The tables are built on first use. */
class CepstrumAnalyser {
  private readonly fft = new FFT(FFT_SIZE);
  private readonly windowed = new Float64Array(FFT_SIZE);
  private readonly spectrum = new Float64Array(2 * FFT_SIZE);
  /**
   * Has one extra element at each end, for the outer halves of the first and last triangular
   * filters.
   */
  private readonly bands = new Float64Array(BAND_COUNT + 2);
  private readonly hamming = createHammingWindow();
  /** Each bin's fractional band index: 2.25 gives weight 0.75 to band 2 and 0.25 to band 3. */
  private readonly positions = Float64Array.from({ length: FFT_SIZE / 2 }, (_, bin) => {
    const melOffset = hertzToMel((bin * ANALYSIS_RATE) / FFT_SIZE) - hertzToMel(MIN_HERTZ);
    return ((BAND_COUNT + 1) * melOffset) / (hertzToMel(MAX_HERTZ) - hertzToMel(MIN_HERTZ));
  });
  private readonly cosines = Float64Array.from(
    { length: CEPSTRUM_LENGTH * BAND_COUNT },
    (_, index) => {
      const order = Math.floor(index / BAND_COUNT) + 1;
      const angle = (Math.PI * order * ((index % BAND_COUNT) + 0.5)) / BAND_COUNT;
      return Math.sqrt(2 / BAND_COUNT) * Math.cos(angle);
    },
  );

  computeCepstrum(
    samples: Float32Array,
    start: number,
    output: Float32Array,
    offset: number,
  ): void {
    const { windowed, hamming, bands, cosines } = this;
    for (let index = 1; index < WINDOW_LENGTH; index++) {
      const emphasised = samples[start + index] - PRE_EMPHASIS * samples[start + index - 1];
      windowed[index] = hamming[index] * emphasised;
    }
    this.fft.realTransform(this.spectrum, windowed);
    this.fillBands();
    for (let order = 0; order < CEPSTRUM_LENGTH; order++) {
      let sum = 0;
      for (let band = 0; band < BAND_COUNT; band++) {
        sum += cosines[order * BAND_COUNT + band] * bands[band + 1];
      }
      output[offset + order] = sum;
    }
  }

  private fillBands(): void {
    const { spectrum, bands, positions } = this;
    bands.fill(MIN_BAND_POWER);
    for (let bin = 1; positions[bin] < BAND_COUNT + 1; bin++) {
      const power = spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2;
      const band = positions[bin] | 0;
      const upperBandPower = power * (positions[bin] - band);
      bands[band] += power - upperBandPower;
      bands[band + 1] += upperBandPower;
    }
    for (let band = 1; band <= BAND_COUNT; band++) {
      bands[band] = Math.log(bands[band]);
    }
  }
}

let analyser: CepstrumAnalyser | undefined;

/** Row-major, with {@link CEPSTRUM_LENGTH} values for every `stride`th frame. */
export function computeCepstra(samples: Float32Array, stride: number): Float32Array {
  analyser ??= new CepstrumAnalyser();
  const rowCount = Math.ceil(getFrameCount(samples) / stride);
  const cepstra = new Float32Array(rowCount * CEPSTRUM_LENGTH);
  for (let row = 0; row < rowCount; row++) {
    analyser.computeCepstrum(
      samples,
      getWindowStart(samples, row * stride),
      cepstra,
      row * CEPSTRUM_LENGTH,
    );
  }
  return cepstra;
}
