import { DenseLayer } from './denseLayer.ts';
import { ReusableArray } from './reusableArray.ts';

// Every host has it, but TypeScript declares it only along with the DOM.
declare function atob(base64: string): string;

export const CONDITION_MODEL_FILE = 'media/models/conditions.json';

/** As `scripts/models/acoustics/network.py` writes it. */
interface StoredLayer {
  /**
   * `stride` joins `size` frames into one. `dilated` is a residual convolution over three frames
   * that are `size` apart. `context` is a residual layer over the mean within `size` frames.
   */
  readonly kind: 'stride' | 'dilated' | 'context' | 'output';
  readonly size: number;
  /** Little-endian 16-bit integers in Base64, which are multiplied by `scale`. */
  readonly weights: string;
  readonly scale: number;
  readonly biases: readonly number[];
}

interface Layer extends Pick<StoredLayer, 'kind' | 'size'> {
  readonly dense: DenseLayer;
}

const frameStorage = new ReusableArray();
const layerStorage = new ReusableArray();

/** A temporal convolutional network from spectral features to the log-odds of each condition. */
export class ConditionNetwork {
  private readonly layers: readonly Layer[];

  constructor(modelText: string) {
    const { layers } = JSON.parse(modelText) as { layers: StoredLayer[] };
    this.layers = layers.map((layer) => ({
      kind: layer.kind,
      size: layer.size,
      dense: new DenseLayer(decodeWeights(layer), Float32Array.from(layer.biases)),
    }));
  }

  /** Returns a row for every four rows of `features`, whose row count must be a multiple of four. */
  computeLogits(features: Float32Array): Float32Array {
    return this.layers.reduce(applyLayer, features);
  }
}

function decodeWeights({ weights, scale }: StoredLayer): Float32Array {
  const bytes = atob(weights);
  const values = new Float32Array(bytes.length / 2);
  for (let index = 0; index < values.length; index++) {
    const highByte = (bytes.charCodeAt(2 * index + 1) << 24) >> 16;
    values[index] = scale * (highByte | bytes.charCodeAt(2 * index));
  }
  return values;
}

function applyLayer(frames: Float32Array, { kind, size, dense }: Layer): Float32Array {
  if (kind === 'output') {
    return dense.apply(frames);
  }
  const isResidual = kind !== 'stride';
  const gatherInputs = kind === 'dilated' ? gatherNeighbours : appendMovingMean;
  const inputs = isResidual ? gatherInputs(frames, dense.outputWidth, size) : frames;
  const outputs = dense.apply(inputs, layerStorage);
  const nextFrames = frameStorage.reserve(outputs.length);
  for (let index = 0; index < outputs.length; index++) {
    // Rectifies without a branch, which would be mispredicted half of the time.
    const activation = (outputs[index] + Math.abs(outputs[index])) / 2;
    nextFrames[index] = isResidual ? frames[index] + activation : activation;
  }
  return nextFrames;
}

/** Each row becomes the rows at `-distance`, 0 and `distance`. Rows beyond the ends are zero. */
function gatherNeighbours(frames: Float32Array, width: number, distance: number): Float32Array {
  const rowCount = frames.length / width;
  const inputs = layerStorage.reserve(3 * frames.length).fill(0);
  for (let row = 0; row < rowCount; row++) {
    const values = frames.subarray(row * width, (row + 1) * width);
    for (let tap = 0; tap < 3; tap++) {
      const targetRow = row + (1 - tap) * distance;
      if (targetRow >= 0 && targetRow < rowCount) {
        inputs.set(values, (3 * targetRow + tap) * width);
      }
    }
  }
  return inputs;
}

/** Appends to each row the mean of the rows within `radius`. */
function appendMovingMean(frames: Float32Array, width: number, radius: number): Float32Array {
  const rowCount = frames.length / width;
  const sums = new Float64Array(width);
  const addRow = (row: number, sign: number): void => {
    for (let column = 0; row >= 0 && row < rowCount && column < width; column++) {
      sums[column] += sign * frames[row * width + column];
    }
  };
  for (let row = 0; row < radius; row++) {
    addRow(row, 1);
  }
  const inputs = layerStorage.reserve(2 * frames.length);
  for (let row = 0; row < rowCount; row++) {
    addRow(row + radius, 1);
    addRow(row - radius - 1, -1);
    const windowLength = Math.min(rowCount, row + radius + 1) - Math.max(0, row - radius);
    for (let column = 0; column < width; column++) {
      inputs[2 * row * width + column] = frames[row * width + column];
      inputs[(2 * row + 1) * width + column] = sums[column] / windowLength;
    }
  }
  return inputs;
}
