import FFT from 'fft.js';

export const SAMPLE_RATE = 16000;
export const WINDOW_SECONDS = 30;
export const MEL_FRAME_COUNT = 3000;

const WINDOW_SAMPLES = WINDOW_SECONDS * SAMPLE_RATE;
const HOP_LENGTH = WINDOW_SAMPLES / MEL_FRAME_COUNT;
const FRAME_LENGTH = 400;
const BIN_COUNT = FRAME_LENGTH / 2 + 1;
const CONVOLUTION_SIZE = 1024;
const MIN_LOG_POWER = -10;
const LOG_POWER_RANGE = 8;

/** Bluestein's algorithm, because `FRAME_LENGTH` is not a power of two. */
class PowerSpectrum {
  private readonly fft = new FFT(CONVOLUTION_SIZE);
  /** The Hann window times the chirp. All complex arrays are interleaved. */
  private readonly weights = new Float64Array(2 * FRAME_LENGTH);
  private readonly chirpSpectrum = new Float64Array(2 * CONVOLUTION_SIZE);
  private readonly signal = new Float64Array(2 * CONVOLUTION_SIZE);
  private readonly spectrum = new Float64Array(2 * CONVOLUTION_SIZE);
  private readonly power = new Float64Array(BIN_COUNT);

  constructor() {
    const chirp = new Float64Array(2 * CONVOLUTION_SIZE);
    for (let index = 0; index < FRAME_LENGTH; index++) {
      const angle = (Math.PI * index * index) / FRAME_LENGTH;
      const [real, imaginary] = [Math.cos(angle), Math.sin(angle)];
      const hann = Math.sin((Math.PI * index) / FRAME_LENGTH) ** 2;
      this.weights.set([hann * real, -hann * imaginary], 2 * index);
      chirp.set([real, imaginary], 2 * index);
      chirp.set([real, imaginary], 2 * ((CONVOLUTION_SIZE - index) % CONVOLUTION_SIZE));
    }
    this.fft.transform(this.chirpSpectrum, chirp);
  }

  /** The result is valid until the next call. */
  computePower(samples: Float32Array, center: number): Float64Array {
    const { signal, spectrum, weights, chirpSpectrum, power } = this;
    signal.fill(0);
    for (let index = 0; index < FRAME_LENGTH; index++) {
      // The signal is reflected at both ends of the window.
      const position = Math.abs(center - FRAME_LENGTH / 2 + index);
      const sample = samples[Math.min(position, 2 * (WINDOW_SAMPLES - 1) - position)] ?? 0;
      signal[2 * index] = sample * weights[2 * index];
      signal[2 * index + 1] = sample * weights[2 * index + 1];
    }
    this.fft.transform(spectrum, signal);
    for (let index = 0; index < spectrum.length; index += 2) {
      const real = spectrum[index];
      const imaginary = spectrum[index + 1];
      spectrum[index] = real * chirpSpectrum[index] - imaginary * chirpSpectrum[index + 1];
      spectrum[index + 1] = real * chirpSpectrum[index + 1] + imaginary * chirpSpectrum[index];
    }
    this.fft.inverseTransform(signal, spectrum);
    for (let bin = 0; bin < BIN_COUNT; bin++) {
      power[bin] = signal[2 * bin] ** 2 + signal[2 * bin + 1] ** 2;
    }
    return power;
  }
}

/** Triangular filters of equal area on Slaney's scale, which is linear below 1 kHz. */
function createMelFilters(bandCount: number): { firstBin: number; weights: Float64Array }[] {
  const logStep = Math.log(6.4) / 27;
  const maxMel = 15 + Math.log(SAMPLE_RATE / 2 / 1000) / logStep;
  const getEdgeHertz = (edge: number): number => {
    const mel = (edge * maxMel) / (bandCount + 1);
    return mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp(logStep * (mel - 15));
  };
  return Array.from({ length: bandCount }, (_, band) => {
    const [low, peak, high] = [band, band + 1, band + 2].map(getEdgeHertz);
    const weights = Float64Array.from({ length: BIN_COUNT }, (_, bin) => {
      const hertz = (bin * SAMPLE_RATE) / FRAME_LENGTH;
      const height = Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
      return (2 * height) / (high - low);
    });
    const isPositive = (weight: number): boolean => weight > 0;
    return { firstBin: weights.findIndex(isPositive), weights: weights.filter(isPositive) };
  });
}

/** Whisper's input for `samples` padded to 30 s: `MEL_FRAME_COUNT` values for each band. */
export function computeLogMel(samples: Float32Array, bandCount: number): Float32Array {
  const spectrum = new PowerSpectrum();
  const filters = createMelFilters(bandCount);
  const values = new Float32Array(bandCount * MEL_FRAME_COUNT).fill(MIN_LOG_POWER);
  const frameCount = Math.min(MEL_FRAME_COUNT, (samples.length + FRAME_LENGTH) / HOP_LENGTH);
  let maximum = MIN_LOG_POWER;
  for (let frame = 0; frame < frameCount; frame++) {
    const power = spectrum.computePower(samples, frame * HOP_LENGTH);
    for (let band = 0; band < bandCount; band++) {
      const { firstBin, weights } = filters[band];
      let sum = 0;
      for (let index = 0; index < weights.length; index++) {
        sum += weights[index] * power[firstBin + index];
      }
      const logPower = Math.max(MIN_LOG_POWER, Math.log10(sum));
      values[band * MEL_FRAME_COUNT + frame] = logPower;
      maximum = Math.max(maximum, logPower);
    }
  }
  return values.map((value) => (Math.max(value, maximum - LOG_POWER_RANGE) + 4) / 4);
}
