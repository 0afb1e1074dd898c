import { learningCode } from '../kernels/compiled.js';
import { createSharedKernel, type Address, type KernelExports } from '../kernels/kernel.ts';

/** See `src/assembly/learning`. Each function takes addresses, then sizes. */
interface LearningExports extends KernelExports {
  reserve(byteCount: number): Address;
  addForestScores(...addressesAndSizes: number[]): void;
  writeNetworkScores(...addressesAndSizes: number[]): void;
}

/** A model as a kernel function reads it. */
export interface KernelModel {
  readonly functionName: 'addForestScores' | 'writeNetworkScores';
  readonly arrays: readonly (Uint32Array | Float32Array | Float64Array)[];
  readonly featureCount: number;
  readonly outputCount: number;
  readonly bufferByteCount: number;
  /** The function's arguments after the row count. */
  readonly parameters: readonly number[];
}

/** The rows of one call, which bound the kernel's memory. A multiple of the forest's block. */
const CHUNK_ROWS = 256;
const VECTOR_BYTES = 16;

const getKernel = createSharedKernel<LearningExports, LearningExports>(
  learningCode,
  (instantiate) => instantiate({}),
);

/** Updates `scores` for each row of `values`. Both are row-major. */
export function applyKernelModel(
  { functionName, arrays, featureCount, outputCount, bufferByteCount, parameters }: KernelModel,
  values: Float32Array,
  scores: Float64Array,
): void {
  const kernel = getKernel();
  const addresses = reserveRegions(kernel, [
    ...arrays.map(({ byteLength }) => byteLength),
    CHUNK_ROWS * featureCount * values.BYTES_PER_ELEMENT,
    CHUNK_ROWS * outputCount * scores.BYTES_PER_ELEMENT,
    bufferByteCount,
  ]);
  const { buffer } = kernel.memory;
  const bytes = new Uint8Array(buffer);
  arrays.forEach((array, index) => bytes.set(new Uint8Array(array.buffer), addresses[index]));
  const chunkValues = new Float32Array(buffer, addresses[arrays.length]);
  const chunkScores = new Float64Array(buffer, addresses[arrays.length + 1]);
  const rowCount = scores.length / outputCount;
  for (let first = 0; first < rowCount; first += CHUNK_ROWS) {
    const end = Math.min(rowCount, first + CHUNK_ROWS);
    chunkValues.set(values.subarray(first * featureCount, end * featureCount));
    chunkScores.set(scores.subarray(first * outputCount, end * outputCount));
    kernel[functionName](...addresses, end - first, ...parameters);
    scores.set(chunkScores.subarray(0, (end - first) * outputCount), first * outputCount);
  }
}

/** Returns an aligned address for each of `byteCounts`, valid until the next call. */
function reserveRegions(kernel: LearningExports, byteCounts: readonly number[]): Address[] {
  let totalByteCount = 0;
  const offsets = byteCounts.map((byteCount) => {
    const offset = totalByteCount;
    totalByteCount += Math.ceil(byteCount / VECTOR_BYTES) * VECTOR_BYTES;
    return offset;
  });
  const start = kernel.reserve(totalByteCount);
  return offsets.map((offset) => start + offset);
}
