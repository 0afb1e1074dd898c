import { reserveArrays } from './acousticsKernel.ts';
import { ReusableArray } from './reusableArray.ts';

/** The kernel computes tiles of this size, so matrices are padded to whole tiles. */
const TILE_ROWS = 2;
const TILE_COLUMNS = 16;

const roundUp = (count: number, multiple: number): number => Math.ceil(count / multiple) * multiple;

/** An affine map, applied to each row of a matrix with SIMD. */
export class DenseLayer {
  readonly inputWidth: number;
  readonly outputWidth: number;
  private readonly paddedWidth: number;
  private readonly paddedWeights: Float32Array;
  private readonly biases: Float32Array;

  /** `weights` is row-major, with a row for each input and a column for each bias. */
  constructor(weights: Float32Array, biases: Float32Array) {
    this.biases = biases;
    this.outputWidth = biases.length;
    this.inputWidth = weights.length / biases.length;
    this.paddedWidth = roundUp(biases.length, TILE_COLUMNS);
    this.paddedWeights = new Float32Array(this.inputWidth * this.paddedWidth);
    for (let input = 0; input < this.inputWidth; input++) {
      const row = weights.subarray(input * biases.length, (input + 1) * biases.length);
      this.paddedWeights.set(row, input * this.paddedWidth);
    }
  }

  /** `inputs` may be in `storage`, where the result is written. */
  apply(inputs: Float32Array, storage = new ReusableArray()): Float32Array {
    const { inputWidth, outputWidth, paddedWidth, paddedWeights } = this;
    const rowCount = inputs.length / inputWidth;
    const paddedRowCount = roundUp(rowCount, TILE_ROWS);
    const [kernel, right, left, sums] = reserveArrays(
      paddedWeights.length,
      paddedRowCount * inputWidth,
      paddedRowCount * paddedWidth,
    );
    right.set(paddedWeights);
    left.set(inputs);
    for (let row = 0; row < rowCount; row++) {
      sums.set(this.biases, row * paddedWidth);
    }
    kernel.addProduct(
      left.byteOffset,
      right.byteOffset,
      sums.byteOffset,
      paddedRowCount,
      inputWidth,
      paddedWidth,
    );
    const outputs = storage.reserve(rowCount * outputWidth);
    for (let row = 0; row < rowCount; row++) {
      const start = row * paddedWidth;
      outputs.set(sums.subarray(start, start + outputWidth), row * outputWidth);
    }
    return outputs;
  }
}
