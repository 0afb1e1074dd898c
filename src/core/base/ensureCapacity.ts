type Column = Uint8Array | Int32Array | Float32Array | Float64Array;

/** Returns `array`, or a zero-padded copy of at least `minLength` elements if it is shorter. */
export function ensureCapacity<T extends Column>(array: T, minLength: number): T {
  if (array.length >= minLength) {
    return array;
  }
  const ArrayType = array.constructor as new (minLength: number) => T;
  const larger = new ArrayType(Math.max(minLength, 2 * array.length));
  larger.set(array);
  return larger;
}
