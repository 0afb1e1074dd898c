/** The end of the heap. A kernel imports this after the modules that allocate their tables. */
const scratch = heap.alloc(0);

/** Returns the address of `byteCount` bytes of scratch memory, which every call shares. */
export function reserve(byteCount: usize): usize {
  memory.grow(max(0, i32((scratch + byteCount) >> 16) + 1 - memory.size()));
  return scratch;
}
