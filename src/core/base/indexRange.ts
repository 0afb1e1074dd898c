/** Returns the integers from 0 to `length - 1`. */
export function createIndexRange(length: number): Int32Array {
  const indices = new Int32Array(length);
  for (let index = 0; index < length; index++) {
    indices[index] = index;
  }
  return indices;
}

let cachedRange: WeakRef<Int32Array> | undefined;

/** Like `createIndexRange`, but returns a view of a shared array, which callers must not modify. */
export function getSharedIndexRange(length: number): Int32Array {
  let indices = cachedRange?.deref();
  if (!indices || indices.length < length) {
    // The next transcript is likely to be about as long.
    indices = createIndexRange(Math.ceil(1.05 * length));
    cachedRange = new WeakRef(indices);
  }
  return indices.subarray(0, length);
}
