import { encodeWaveFromFloat32Channels } from '@echogarden/wave-codec';
import { createSeededRandom } from './random.ts';

/**
 * Synthesises a voice-like signal with decaying harmonics and the given `rms`. `hertz` may vary
 * with time.
 */
export function synthesizeVoice(
  hertz: number | ((seconds: number) => number),
  { seconds = 1, rate = 16000, rms = 0.1, firstHarmonic = 1 } = {},
) {
  const samples = new Float32Array(Math.round(seconds * rate));
  let phase = 0;
  let power = 0;
  for (let index = 0; index < samples.length; index++) {
    phase += (2 * Math.PI * (typeof hertz === 'number' ? hertz : hertz(index / rate))) / rate;
    for (let harmonic = firstHarmonic; harmonic <= 8; harmonic++) {
      samples[index] += Math.sin(harmonic * phase) / harmonic;
    }
    power += samples[index] ** 2 / samples.length;
  }
  return samples.map((sample) => (sample * rms) / Math.sqrt(power));
}

export function synthesizeNoise({ seconds = 1, rate = 16000, rms = 0.1, seed = 1 } = {}) {
  const random = createSeededRandom(seed);
  const length = Math.round(seconds * rate);
  return Float32Array.from({ length }, () => (random() - 0.5) * Math.sqrt(12) * rms);
}

export function concatenateSignals(...parts: Float32Array[]) {
  return Float32Array.from(parts.flatMap((part) => [...part]));
}

/** Encodes a WAV file as `InMemoryFileSystem` stores it, with one character per byte. */
export function encodeWavText(channels: Float32Array[], rate = 16000) {
  return Buffer.from(encodeWaveFromFloat32Channels(channels, rate)).toString('latin1');
}
