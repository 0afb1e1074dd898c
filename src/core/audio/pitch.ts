// Normalised cross-correlation with a Viterbi search over its peaks, after Talkin's RAPT (1995).
import { ANALYSIS_RATE, getFrameCount, FRAMES_PER_SECOND } from './framing.ts';
import { resample } from './resample.ts';

/**
 * The lowest harmonics determine the pitch, and the running time is quadratic in the sample rate.
 */
const PITCH_RATE = 4000;
const HOP_LENGTH = PITCH_RATE / FRAMES_PER_SECOND;
const MIN_LAG = Math.floor(PITCH_RATE / 500);
const MAX_LAG = Math.ceil(PITCH_RATE / 60);
const LAG_COUNT = MAX_LAG + 2;
/** A frame's window is its own hop and one on each side. */
const HOPS_PER_WINDOW = 3;
const HUM_FILTER_POLE = 0.9;
const MIN_ENERGY = 1e-8;

const MAX_CANDIDATES = 4;
/** State 0 of each frame is "unvoiced". */
const STATE_COUNT = MAX_CANDIDATES + 1;
const MIN_CORRELATION = 0.3;
const UNVOICED_COST = 0.45;
/**
 * Penalises long lags, because every multiple of a period correlates as well as the period itself.
 */
const MAX_LAG_COST = 0.2;
const COST_PER_OCTAVE_JUMP = 0.6;
const COST_OF_VOICING_CHANGE = 0.25;

export interface PitchTrack {
  /** The highest normalised autocorrelation peak, from 0 to 1. */
  readonly voicing: Float32Array;
  /** In hertz; NaN where unvoiced. */
  readonly pitch: Float32Array;
}

/** For each state of each frame. */
interface PitchCandidates {
  /** The binary logarithm of the period in samples. */
  readonly octaves: Float32Array;
  readonly costs: Float32Array;
}

export function computePitch(samples: Float32Array): PitchTrack {
  const frameCount = getFrameCount(samples);
  const signal = preprocessSignal(samples);
  const voicing = new Float32Array(frameCount);
  const candidates = {
    octaves: new Float32Array(frameCount * STATE_COUNT),
    costs: new Float32Array(frameCount * STATE_COUNT).fill(Infinity),
  };
  const correlator = new Correlator(signal);
  for (let frame = 0; frame < frameCount; frame++) {
    voicing[frame] = selectPeaks(correlator.computeNextFrame(), candidates, frame * STATE_COUNT);
  }
  return { voicing, pitch: findBestPitchTrack(candidates, frameCount) };
}

/**
 * Downsamples, removes hum and DC offset, and pads with one hop before and the rest of a window
 * plus the maximum lag after.
 */
function preprocessSignal(samples: Float32Array): Float64Array {
  const downsampled = resample(samples, ANALYSIS_RATE, PITCH_RATE);
  const signal = new Float64Array(downsampled.length + HOPS_PER_WINDOW * HOP_LENGTH + LAG_COUNT);
  for (let index = 1; index < downsampled.length; index++) {
    signal[HOP_LENGTH + index] =
      downsampled[index] -
      downsampled[index - 1] +
      HUM_FILTER_POLE * signal[HOP_LENGTH + index - 1];
  }
  return signal;
}

/**
 * Computes correlations frame by frame. Windows overlap, so the products of each hop are summed
 * only once.
 */
class Correlator {
  private readonly products = new Float64Array(HOPS_PER_WINDOW * LAG_COUNT);
  private readonly correlations = new Float64Array(LAG_COUNT);
  /** The cumulative energy before each sample. */
  private readonly energies: Float64Array;
  private frame = 0;
  private readonly signal: Float64Array;

  constructor(signal: Float64Array) {
    this.signal = signal;
    this.energies = new Float64Array(signal.length + 1);
    for (let index = 0; index < signal.length; index++) {
      this.energies[index + 1] = this.energies[index] + signal[index] * signal[index];
    }
    this.computeHopProducts(0);
    this.computeHopProducts(1);
  }

  computeNextFrame(): Float64Array {
    const { products, correlations, energies } = this;
    const start = this.frame * HOP_LENGTH;
    const end = start + HOPS_PER_WINDOW * HOP_LENGTH;
    this.computeHopProducts(this.frame++ + 2);
    const energy = energies[end] - energies[start] + MIN_ENERGY;
    for (let lag = MIN_LAG - 1; lag < LAG_COUNT; lag++) {
      const product = products[lag] + products[LAG_COUNT + lag] + products[2 * LAG_COUNT + lag];
      const laggedEnergy = energies[end + lag] - energies[start + lag] + MIN_ENERGY;
      correlations[lag] = product / Math.sqrt(energy * laggedEnergy);
    }
    return correlations;
  }

  private computeHopProducts(hop: number): void {
    const { signal, products } = this;
    const row = (hop % HOPS_PER_WINDOW) * LAG_COUNT;
    const start = hop * HOP_LENGTH;
    for (let lag = MIN_LAG - 1; lag < LAG_COUNT; lag += 2) {
      let firstSum = 0;
      let secondSum = 0;
      for (let index = start; index < start + HOP_LENGTH; index++) {
        firstSum += signal[index] * signal[index + lag];
        secondSum += signal[index] * signal[index + lag + 1];
      }
      products[row + lag] = firstSum;
      products[row + lag + 1] = secondSum;
    }
  }
}

/** Stores the lowest-cost peaks as the frame's candidates, and returns the maximum peak height. */
function selectPeaks(
  correlations: Float64Array,
  { octaves, costs }: PitchCandidates,
  row: number,
): number {
  let maxHeight = 0;
  costs[row] = UNVOICED_COST;
  for (let lag = MIN_LAG; lag <= MAX_LAG; lag++) {
    const before = correlations[lag - 1];
    const current = correlations[lag];
    const after = correlations[lag + 1];
    if (current <= before || current < after) {
      continue;
    }
    // Parabolic interpolation of the peak.
    const shift = (after - before) / (2 * (2 * current - before - after));
    const height = Math.min(1, current + ((after - before) * shift) / 4);
    maxHeight = Math.max(maxHeight, height);
    if (height < MIN_CORRELATION) {
      continue;
    }
    let worstState = row + 1;
    for (let state = row + 2; state < row + STATE_COUNT; state++) {
      worstState = costs[state] > costs[worstState] ? state : worstState;
    }
    const cost = 1 - height * (1 - (MAX_LAG_COST * lag) / MAX_LAG);
    if (cost < costs[worstState]) {
      costs[worstState] = cost;
      octaves[worstState] = Math.log2(lag + shift);
    }
  }
  return maxHeight;
}

function findBestPitchTrack({ octaves, costs }: PitchCandidates, frameCount: number): Float32Array {
  const pathCosts = Float64Array.from(costs);
  const backpointers = new Uint8Array(costs.length);
  for (let row = STATE_COUNT; row < costs.length; row += STATE_COUNT) {
    for (let state = 0; state < STATE_COUNT && costs[row + state] < Infinity; state++) {
      let bestCost = Infinity;
      for (let previousState = 0; previousState < STATE_COUNT; previousState++) {
        const octaveJump = Math.abs(
          octaves[row + state] - octaves[row - STATE_COUNT + previousState],
        );
        const voicingChangeCost = state === previousState ? 0 : COST_OF_VOICING_CHANGE;
        const transitionCost =
          state > 0 && previousState > 0 ? COST_PER_OCTAVE_JUMP * octaveJump : voicingChangeCost;
        if (pathCosts[row - STATE_COUNT + previousState] + transitionCost < bestCost) {
          bestCost = pathCosts[row - STATE_COUNT + previousState] + transitionCost;
          backpointers[row + state] = previousState;
        }
      }
      pathCosts[row + state] += bestCost;
    }
  }

  const pitch = new Float32Array(frameCount);
  const finalCosts = pathCosts.subarray(-STATE_COUNT);
  let state = finalCosts.indexOf(Math.min(...finalCosts));
  for (let frame = frameCount - 1; frame >= 0; frame--) {
    pitch[frame] = state === 0 ? NaN : PITCH_RATE / 2 ** octaves[frame * STATE_COUNT + state];
    state = backpointers[frame * STATE_COUNT + state];
  }
  return pitch;
}
