/** Zero crossings of the sinc on each side. */
const KERNEL_ZEROS = 4;
const PASSBAND_FRACTION = 0.9;
/** The number of polyphase kernels, which is the resolution of positions between samples. */
const PHASE_COUNT = 64;

const kernelsByStep = new Map<number, Float32Array[]>();

/** Resamples by windowed-sinc interpolation, which also acts as the anti-aliasing filter. */
export function resample(samples: Float32Array, fromRate: number, toRate: number): Float32Array {
  if (fromRate === toRate) {
    return samples;
  }
  const step = fromRate / toRate;
  const kernels = kernelsByStep.get(step) ?? createKernels(step);
  kernelsByStep.set(step, kernels);
  const width = kernels[0].length;
  const padded = new Float32Array(samples.length + width);
  padded.set(samples, width / 2 - 1);

  const result = new Float32Array(Math.floor(samples.length / step));
  for (let index = 0; index < result.length; index++) {
    const position = index * step;
    const first = position | 0;
    const kernel = kernels[((position - first) * PHASE_COUNT) | 0];
    let evenSum = 0;
    let oddSum = 0;
    for (let tap = 0; tap < width; tap += 2) {
      evenSum += kernel[tap] * padded[first + tap];
      oddSum += kernel[tap + 1] * padded[first + tap + 1];
    }
    result[index] = evenSum + oddSum;
  }
  return result;
}

function createKernels(step: number): Float32Array[] {
  const zeroSpacing = Math.max(1, step) / PASSBAND_FRACTION;
  const halfWidth = Math.ceil(KERNEL_ZEROS * zeroSpacing);
  return Array.from({ length: PHASE_COUNT }, (_, phase) => {
    const kernel = Float32Array.from({ length: 2 * halfWidth }, (_, tap) => {
      const distance = tap - (halfWidth - 1) - phase / PHASE_COUNT;
      const angle = (Math.PI * distance) / zeroSpacing;
      const hann = 1 + Math.cos((Math.PI * distance) / halfWidth);
      return angle === 0 ? hann : (hann * Math.sin(angle)) / angle;
    });
    const sum = kernel.reduce((total, weight) => total + weight, 0);
    return kernel.map((weight) => weight / sum);
  });
}
