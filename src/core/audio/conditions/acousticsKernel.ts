import { acousticsCode } from '../../kernels/compiled.js';
import { createSharedKernel, type Address, type KernelExports } from '../../kernels/kernel.ts';

/** See `src/assembly/acoustics`. */
interface AcousticsExports extends KernelExports {
  reserve(byteCount: number): Address;
  writeFeatures(samples: Address, frameCount: number, output: Address): void;
  addProduct(
    left: Address,
    right: Address,
    output: Address,
    rowCount: number,
    innerCount: number,
    columnCount: number,
  ): void;
}

const getKernel = createSharedKernel<AcousticsExports, AcousticsExports>(
  acousticsCode,
  (instantiate) => instantiate({}),
);

/** Returns the kernel and an array of each length in its memory, valid until the next call. */
export function reserveArrays(...lengths: number[]): [AcousticsExports, ...Float32Array[]] {
  const kernel = getKernel();
  const totalLength = lengths.reduce((sum, length) => sum + length, 0);
  let address = kernel.reserve(totalLength * Float32Array.BYTES_PER_ELEMENT);
  const arrays = lengths.map((length) => {
    const array = new Float32Array(kernel.memory.buffer, address, length);
    address += array.byteLength;
    return array;
  });
  return [kernel, ...arrays];
}
