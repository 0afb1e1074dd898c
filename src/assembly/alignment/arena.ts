// A stack allocator that backs all allocations, including `new`. Memory is neither zeroed nor
// garbage-collected.
const PAGE_BITS = 16;
const ALIGNMENT = 8;
const BOTTOM = (__heap_base + ALIGNMENT - 1) & -ALIGNMENT;

let top: usize = BOTTOM;

export function allocate(byteCount: usize): usize {
  const start = top;
  const end = (u64(start) + byteCount + ALIGNMENT - 1) & -ALIGNMENT;
  const missingPages = i32(end >> PAGE_BITS) + 1 - memory.size();
  if (missingPages > 0 && memory.grow(missingPages) < 0) {
    unreachable();
  }
  top = usize(end);
  return start;
}

/** The array has no header, so its `length` is invalid. */
export function allocateArray<T>(length: i32): StaticArray<T> {
  return changetype<StaticArray<T>>(allocate(length * sizeof<T>()));
}

export function getSubarray<T>(array: StaticArray<T>, start: i32): StaticArray<T> {
  return changetype<StaticArray<T>>(changetype<usize>(array) + start * sizeof<T>());
}

export function copyArray<T>(from: StaticArray<T>, to: StaticArray<T>, length: i32): void {
  memory.copy(changetype<usize>(to), changetype<usize>(from), length * sizeof<T>());
}

export function getArenaMark(): usize {
  return top;
}

/** Frees all that was allocated since the mark. */
export function releaseToMark(marked: usize): void {
  top = marked;
}

export function releaseAll(): void {
  top = BOTTOM;
}
