import { getArenaMark, allocateArray, releaseToMark } from './arena';
import { sortsBefore } from './host';
import { getMaxToken, Tokens } from './operations';

@unmanaged
export class Hypothesis {
  /**
   * The squared bag-of-words distance from the mean of all hypotheses, up to a scale and an offset.
   */
  distance: i64 = 0;

  constructor(
    readonly voter: i32,
    readonly tokens: Tokens,
    /** The midpoint time of each word, or NaN if unknown. */
    readonly times: StaticArray<f64> | null,
  ) {}
}

/**
 * Sorts `hypotheses` into network construction order, with the one most similar to the others
 * first. The order is independent of the voter indices, so the order of the input systems never
 * affects a result.
 */
export function sortHypotheses(hypotheses: StaticArray<Hypothesis>, count: i32): void {
  computeDistances(hypotheses, count);
  for (let sortedCount = 1; sortedCount < count; sortedCount++) {
    const next = hypotheses[sortedCount];
    let index = sortedCount;
    for (; index > 0 && isOrderedBefore(next, hypotheses[index - 1]); index--) {
      hypotheses[index] = hypotheses[index - 1];
    }
    hypotheses[index] = next;
  }
}

export function haveSameWords(first: Hypothesis, second: Hypothesis): bool {
  const length = first.tokens.length;
  return (
    length === second.tokens.length && getCommonPrefixLength(first.tokens, second.tokens) === length
  );
}

function getCommonPrefixLength(first: Tokens, second: Tokens): i32 {
  let length = 0;
  while (length < min(first.length, second.length) && first.ids[length] === second.ids[length]) {
    length++;
  }
  return length;
}

function isOrderedBefore(first: Hypothesis, second: Hypothesis): bool {
  if (first.distance !== second.distance) {
    return first.distance < second.distance;
  }
  const prefixLength = getCommonPrefixLength(first.tokens, second.tokens);
  if (prefixLength < min(first.tokens.length, second.tokens.length)) {
    return sortsBefore(first.tokens.ids[prefixLength], second.tokens.ids[prefixLength]);
  }
  if (first.tokens.length !== second.tokens.length) {
    return first.tokens.length > second.tokens.length;
  }
  return hasEarlierTimes(first.times, second.times, prefixLength);
}

/**
 * An arbitrary deterministic order. It selects whose times are used for hypotheses with identical
 * words.
 */
function hasEarlierTimes(
  first: StaticArray<f64> | null,
  second: StaticArray<f64> | null,
  length: i32,
): bool {
  if (!first || !second) {
    return first !== null;
  }
  for (let wordIndex = 0; wordIndex < length; wordIndex++) {
    const time = isNaN(first[wordIndex]) ? Infinity : first[wordIndex];
    const otherTime = isNaN(second[wordIndex]) ? Infinity : second[wordIndex];
    if (time !== otherTime) {
      return time < otherTime;
    }
  }
  return false;
}

function computeDistances(hypotheses: StaticArray<Hypothesis>, count: i32): void {
  const arenaMark = getArenaMark();
  let maxToken = 0;
  for (let index = 0; index < count; index++) {
    const tokens = hypotheses[index].tokens;
    maxToken = max(maxToken, getMaxToken(tokens.ids, tokens.length));
  }
  // For each token, its count in all hypotheses and in the current one.
  const totalCounts = allocateArray<i32>(maxToken + 1);
  const currentCounts = allocateArray<i32>(maxToken + 1);
  for (let index = 0; index < count; index++) {
    clearCounts(totalCounts, hypotheses[index].tokens);
  }
  for (let index = 0; index < count; index++) {
    countTokens(totalCounts, hypotheses[index].tokens);
  }
  for (let index = 0; index < count; index++) {
    const hypothesis = hypotheses[index];
    const tokens = hypothesis.tokens;
    clearCounts(currentCounts, tokens);
    countTokens(currentCounts, tokens);
    for (let wordIndex = 0; wordIndex < tokens.length; wordIndex++) {
      hypothesis.distance +=
        i64(count) * currentCounts[tokens.ids[wordIndex]] -
        2 * i64(totalCounts[tokens.ids[wordIndex]]);
    }
  }
  releaseToMark(arenaMark);
}

function clearCounts(counts: StaticArray<i32>, tokens: Tokens): void {
  for (let wordIndex = 0; wordIndex < tokens.length; wordIndex++) {
    counts[tokens.ids[wordIndex]] = 0;
  }
}

function countTokens(counts: StaticArray<i32>, tokens: Tokens): void {
  for (let wordIndex = 0; wordIndex < tokens.length; wordIndex++) {
    counts[tokens.ids[wordIndex]]++;
  }
}
