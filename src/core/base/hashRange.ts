const OFFSET_BASIS = 0x811c9dc5 | 0;

/**
 * FNV-1a of `text` from `start` up to `end`. With the hash of a prefix as `seed`, the result is
 * that of the concatenation. Stored models hold these hashes.
 */
export function hashRange(text: string, start: number, end: number, seed = OFFSET_BASIS): number {
  let hash = seed;
  for (let index = start; index < end; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return hash;
}
