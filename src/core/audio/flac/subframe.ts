import { InvalidFrameError, type BitReader } from './bitReader.ts';

const CONSTANT = 0;
const VERBATIM = 1;
const FIRST_FIXED = 8;
const FIRST_LINEAR = 32;
const FIXED_PREDICTORS = [[], [1], [2, -1], [3, -3, 1], [4, -6, 4, -1]];

/**
 * Reads one channel of a frame as integer samples (RFC 9639, 9.2). Doubles represent 33-bit samples
 * exactly.
 */
export function readSubframe(bits: BitReader, length: number, bitDepth: number): Float64Array {
  const type = bits.readUnsigned(7);
  const wastedBits = bits.readUnsigned(1) ? bits.readUnary() + 1 : 0;
  const depth = bitDepth - wastedBits;
  const samples = new Float64Array(length);
  const readVerbatim = (count: number): void => {
    for (let index = 0; index < count; index++) {
      samples[index] = bits.readSigned(depth);
    }
  };

  if (type === CONSTANT) {
    samples.fill(bits.readSigned(depth));
  } else if (type === VERBATIM) {
    readVerbatim(length);
  } else if (type >= FIRST_FIXED && type < FIRST_FIXED + FIXED_PREDICTORS.length) {
    const weights = FIXED_PREDICTORS[type - FIRST_FIXED];
    readVerbatim(weights.length);
    readResidual(bits, samples, weights.length);
    addPrediction(samples, weights, 0);
  } else if (type >= FIRST_LINEAR && type < 2 * FIRST_LINEAR) {
    const order = type - FIRST_LINEAR + 1;
    readVerbatim(order);
    const precision = bits.readUnsigned(4) + 1;
    const shift = bits.readSigned(5);
    const weights = Array.from({ length: order }, () => bits.readSigned(precision));
    readResidual(bits, samples, order);
    addPrediction(samples, weights, shift);
  } else {
    throw new InvalidFrameError();
  }
  return wastedBits > 0 ? samples.map((sample) => sample * 2 ** wastedBits) : samples;
}

/** Rice codes, in partitions that each have their own parameter. */
function readResidual(bits: BitReader, samples: Float64Array, order: number): void {
  const parameterBits = 4 + bits.readUnsigned(2);
  const partitionLength = samples.length / 2 ** bits.readUnsigned(4);
  if (parameterBits > 5 || !Number.isInteger(partitionLength) || partitionLength < order) {
    throw new InvalidFrameError();
  }
  let index = order;
  for (let end = partitionLength; end <= samples.length; end += partitionLength) {
    const parameter = bits.readUnsigned(parameterBits);
    const isEscaped = parameter === 2 ** parameterBits - 1;
    const escapedBits = isEscaped ? bits.readUnsigned(5) : 0;
    for (; index < end; index++) {
      if (isEscaped) {
        samples[index] = bits.readSigned(escapedBits);
      } else {
        const folded = (bits.readUnary() << parameter) | bits.readUnsigned(parameter);
        samples[index] = (folded >>> 1) ^ -(folded & 1);
      }
    }
  }
}

function addPrediction(samples: Float64Array, weights: readonly number[], shift: number): void {
  const scale = 2 ** -shift;
  for (let index = weights.length; index < samples.length; index++) {
    let sum = 0;
    for (let lag = 0; lag < weights.length; lag++) {
      sum += weights[lag] * samples[index - 1 - lag];
    }
    samples[index] += Math.floor(sum * scale);
  }
}
