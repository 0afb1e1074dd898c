/** Up to this length, a loop is faster than creating a view to copy. */
const MAX_LOOP_COPY_LENGTH = 64;

/** Copies the elements of `source` from `start` up to `end` to `target`, at `offset`. */
export function copyRange(
  source: Int32Array,
  start: number,
  end: number,
  target: Int32Array,
  offset: number,
): void {
  if (end - start > MAX_LOOP_COPY_LENGTH) {
    target.set(source.subarray(start, end), offset);
    return;
  }
  for (let index = start; index < end; index++) {
    target[offset - start + index] = source[index];
  }
}
