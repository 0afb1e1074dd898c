import { hasPrefix, getLetterPairMask, getLetterMask } from './host';

/**
 * The similarity of a word and its prefix (`slowdown`, `slow`), so that a compound aligns with its
 * first part.
 */
const PREFIX_SIMILARITY = 0.9;
const MIN_SIMILARITY_FOR_PREFIX = 0.2;

// A direct-mapped cache of the host's sketches, indexed by the low bits of the token.
const CACHE_SIZE = 1 << 14;
const cachedTokens = memory.data(4 * CACHE_SIZE, 8);
const cachedSketches = memory.data(8 * CACHE_SIZE, 8);

/** Clears the cache. Call it when the vocabulary changes. */
export function clearSketchCache(): void {
  memory.fill(cachedTokens, 0xff, 4 * CACHE_SIZE);
}

export function getSketch(token: i32): u64 {
  const cacheIndex = token & (CACHE_SIZE - 1);
  if (load<i32>(cachedTokens + 4 * cacheIndex) !== token) {
    store<i32>(cachedTokens + 4 * cacheIndex, token);
    store<i32>(cachedSketches + 8 * cacheIndex, getLetterMask(token));
    store<i32>(cachedSketches + 8 * cacheIndex, getLetterPairMask(token), 4);
  }
  return load<u64>(cachedSketches + 8 * cacheIndex);
}

/** The Jaccard similarity of two sketches, from 0 to 1. */
export function computeSimilarity(sketch: u64, otherSketch: u64): f64 {
  return f64(i32(popcnt(sketch & otherSketch))) / f64(i32(popcnt(sketch | otherSketch)));
}

/** The similarity of two tokens as candidates for one slot. */
export function computeSlotSimilarity(token: i32, otherToken: i32): f64 {
  const sketch = getSketch(token);
  const otherSketch = getSketch(otherToken);
  const similarity = computeSimilarity(sketch, otherSketch);
  // A word's sketch is a superset of the sketch of its prefix.
  const commonBits = sketch & otherSketch;
  const isPrefix =
    (commonBits === sketch || commonBits === otherSketch) &&
    similarity > MIN_SIMILARITY_FOR_PREFIX &&
    (hasPrefix(token, otherToken) || hasPrefix(otherToken, token));
  return isPrefix ? max(similarity, PREFIX_SIMILARITY) : similarity;
}
