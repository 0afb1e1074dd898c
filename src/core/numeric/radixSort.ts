const DIGIT_BITS = 11;
const DIGIT_COUNT = 2 ** DIGIT_BITS;

/** Sorts in place, several times faster than `sort` does. No value may be NaN. */
export function radixSort(values: Float32Array): Float32Array {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  let source: Int32Array = bits;
  let target: Int32Array = new Int32Array(bits.length);
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    sortByDigit(source, target, shift);
    [source, target] = [target, source];
  }
  bits.set(source);
  return values;
}

function sortByDigit(source: Int32Array, target: Int32Array, shift: number): void {
  const starts = new Int32Array(DIGIT_COUNT + 1);
  for (let index = 0; index < source.length; index++) {
    starts[getDigit(source[index], shift) + 1]++;
  }
  for (let digit = 1; digit < DIGIT_COUNT; digit++) {
    starts[digit] += starts[digit - 1];
  }
  for (let index = 0; index < source.length; index++) {
    target[starts[getDigit(source[index], shift)]++] = source[index];
  }
}

/**
 * Flipping the sign bit, and all bits of a negative number, makes unsigned integer order match
 * float order.
 */
function getDigit(bits: number, shift: number): number {
  return ((bits ^ ((bits >> 31) | (1 << 31))) >>> shift) & (DIGIT_COUNT - 1);
}
