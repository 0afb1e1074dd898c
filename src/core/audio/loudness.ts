import { getFrameCount, createHammingWindow, WINDOW_LENGTH, getWindowStart } from './framing.ts';

/** Approximately the quantisation noise of 16-bit audio. */
export const SILENT_DECIBELS = -100;

/**
 * Each frame's RMS about its mean, in dBFS. The Hamming window reduces ripple for low-pitched
 * voices.
 */
export function computeLoudness(samples: Float32Array): Float32Array {
  const weights = createHammingWindow();
  const totalWeight = weights.reduce((sum, weight) => sum + weight);
  const loudness = new Float32Array(getFrameCount(samples));
  for (let frame = 0; frame < loudness.length; frame++) {
    const start = getWindowStart(samples, frame);
    let sum = 0;
    let sumOfSquares = 0;
    for (let index = 0; index < WINDOW_LENGTH; index++) {
      const sample = samples[start + index];
      sum += weights[index] * sample;
      sumOfSquares += weights[index] * sample * sample;
    }
    const power = Math.max(0, sumOfSquares / totalWeight - (sum / totalWeight) ** 2);
    loudness[frame] = Math.max(SILENT_DECIBELS, 10 * Math.log10(power));
  }
  return loudness;
}
