// Four transforms at once. FFT libraries do one at a time, without SIMD.
import { loadVector, multiplyAdd, scaleVector, storeVector, VECTOR_BYTES } from './vectors';

export const MAX_FFT_SIZE = 1024;
const MAX_PAIR_COUNT = MAX_FFT_SIZE / 2;

/** The cosine and the negative sine of each multiple of 2π / MAX_FFT_SIZE. */
const twiddles = memory.data(MAX_FFT_SIZE * VECTOR_BYTES, VECTOR_BYTES);
const pairs = memory.data(MAX_FFT_SIZE * VECTOR_BYTES, VECTOR_BYTES);

for (let index = 0; index < MAX_PAIR_COUNT; index++) {
  const angle = (2 * Math.PI * index) / MAX_FFT_SIZE;
  storeVector(twiddles, 2 * index, f32x4.splat(f32(Math.cos(angle))));
  storeVector(twiddles, 2 * index + 1, f32x4.splat(f32(-Math.sin(angle))));
}

/**
 * Transforms `size` real vectors at `input`, and writes the real and imaginary parts of the bins
 * from 1 up to `size / 2` to `output`. The even and odd samples form one complex transform.
 */
export function transformReal(input: usize, size: i32, output: usize): void {
  const pairCount = size / 2;
  for (let pair = 0, reversed = 0; pair < pairCount; pair++) {
    storeVector(pairs, 2 * reversed, loadVector(input, 2 * pair));
    storeVector(pairs, 2 * reversed + 1, loadVector(input, 2 * pair + 1));
    // Increments `reversed` from its highest bit downwards.
    reversed ^= pairCount - (pairCount >> (ctz(pair + 1) + 1));
  }
  transformPairs(pairCount);
  for (let bin = 1; bin < pairCount; bin++) {
    const real = loadVector(pairs, 2 * bin);
    const imaginary = loadVector(pairs, 2 * bin + 1);
    const mirroredReal = loadVector(pairs, size - 2 * bin);
    const mirroredImaginary = loadVector(pairs, size - 2 * bin + 1);
    const oddReal = f32x4.add(imaginary, mirroredImaginary);
    const oddImaginary = f32x4.sub(mirroredReal, real);
    const twiddle = 2 * bin * (MAX_FFT_SIZE / size);
    const cosine = loadVector(twiddles, twiddle);
    const sine = loadVector(twiddles, twiddle + 1);
    const realSum = multiplyAdd(f32x4.add(real, mirroredReal), cosine, oddReal);
    const imaginarySum = multiplyAdd(f32x4.sub(imaginary, mirroredImaginary), sine, oddReal);
    storeVector(
      output,
      2 * bin,
      scaleVector(f32x4.sub(realSum, f32x4.mul(sine, oddImaginary)), 0.5),
    );
    storeVector(
      output,
      2 * bin + 1,
      scaleVector(multiplyAdd(imaginarySum, cosine, oddImaginary), 0.5),
    );
  }
}

/** Radix-2 decimation in time, in place, of `pairs` in bit-reversed order. */
function transformPairs(pairCount: i32): void {
  const PAIR_BYTES = 2 * VECTOR_BYTES;
  const end = pairs + usize(pairCount * PAIR_BYTES);
  for (let half = 1; half < pairCount; half *= 2) {
    const distance = usize(half * PAIR_BYTES);
    const twiddleStep = MAX_FFT_SIZE / half;
    for (let offset = 0; offset < half; offset++) {
      const cosine = loadVector(twiddles, offset * twiddleStep);
      const sine = loadVector(twiddles, offset * twiddleStep + 1);
      for (let even = pairs + usize(offset * PAIR_BYTES); even < end; even += 2 * distance) {
        const odd = even + distance;
        const oddReal = v128.load(odd);
        const oddImaginary = v128.load(odd, VECTOR_BYTES);
        const real = f32x4.sub(f32x4.mul(cosine, oddReal), f32x4.mul(sine, oddImaginary));
        const imaginary = f32x4.add(f32x4.mul(cosine, oddImaginary), f32x4.mul(sine, oddReal));
        const evenReal = v128.load(even);
        const evenImaginary = v128.load(even, VECTOR_BYTES);
        v128.store(even, f32x4.add(evenReal, real));
        v128.store(even, f32x4.add(evenImaginary, imaginary), VECTOR_BYTES);
        v128.store(odd, f32x4.sub(evenReal, real));
        v128.store(odd, f32x4.sub(evenImaginary, imaginary), VECTOR_BYTES);
      }
    }
  }
}
