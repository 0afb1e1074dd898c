// Usage: node extractFeatures.ts SAMPLE_COUNT < CLIPS > FEATURES
// Computes the product's features for training. Each clip is SAMPLE_COUNT float32 samples at 16 kHz.
import { readSync, writeSync } from 'node:fs';
import { computeSpectralFeatures } from '../../../src/core/audio/conditions/spectralFeatures.ts';

/** Returns false at the end of standard input. */
function readClip(clip: Float32Array): boolean {
  for (let offset = 0; offset < clip.byteLength;) {
    const byteCount = readSync(0, clip, offset, clip.byteLength - offset, null);
    if (byteCount === 0) {
      return false;
    }
    offset += byteCount;
  }
  return true;
}

const clip = new Float32Array(Number(process.argv[2]));
while (readClip(clip)) {
  writeSync(1, Float16Array.from(computeSpectralFeatures(clip).values));
}
