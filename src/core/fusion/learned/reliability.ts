import { combineKeys } from '../../learning/countTable.ts';
import { NULL_WORD_KEY } from './ngrams.ts';

/** A square matrix, as an array of rows. */
export type Matrix = readonly (readonly number[])[];

/**
 * Two systems begin to count as copies when their distance is below this fraction of their distance
 * to the others.
 */
const COPY_DISTANCE_RATIO = 0.6;

/**
 * Identical outputs are copies only if two other systems are this distant from them. With less
 * evidence, both may simply be correct, and they must outvote a third.
 */
const MIN_COPY_EVIDENCE = 8;

/** The minimum error estimate of a source, as a fraction of its mean distance to the others. */
const MIN_ERROR_FRACTION = 0.1;

/**
 * The weight of the prior that splits a distance evenly, which applies when no two other sources
 * differ independently.
 */
const EVEN_SPLIT_WEIGHT = 0.05;

export function createSquareMatrix(size: number): number[][] {
  const rows: number[][] = [];
  while (rows.length < size) {
    rows.push(new Array<number>(size).fill(0));
  }
  return rows;
}

/**
 * For each pair of `sentences`, the number of bigrams that one has and the other lacks: an
 * approximate edit distance without alignment. `keys` has the key of each token.
 */
export function computeBigramDistances(sentences: readonly Int32Array[], keys: Int32Array): Matrix {
  const distances = createSquareMatrix(sentences.length);
  const minLength = sentences.reduce((minimum, { length }) => Math.min(minimum, length), Infinity);
  // Bigrams in the common prefix and suffix do not affect any distance.
  const prefixLength = computeCommonAffixLength(sentences, minLength, false);
  if (sentences.every(({ length }) => length === prefixLength)) {
    return distances;
  }
  const suffixLength = computeCommonAffixLength(sentences, minLength - prefixLength, true);
  const bigramBags = sentences.map((tokens) =>
    listSortedBigrams(tokens, prefixLength, tokens.length - suffixLength, keys),
  );
  for (let first = 0; first < bigramBags.length; first++) {
    for (let second = 0; second < first; second++) {
      const maxSize = Math.max(bigramBags[first].length, bigramBags[second].length);
      distances[first][second] =
        maxSize - countSharedBigrams(bigramBags[first], bigramBags[second]);
      distances[second][first] = distances[first][second];
    }
  }
  return distances;
}

function computeCommonAffixLength(
  sentences: readonly Int32Array[],
  maxLength: number,
  isSuffix: boolean,
): number {
  let common = maxLength;
  for (let index = 1; index < sentences.length; index++) {
    const first = sentences[index - 1];
    const second = sentences[index];
    let offset = 0;
    while (
      offset < common &&
      (isSuffix
        ? first[first.length - 1 - offset] === second[second.length - 1 - offset]
        : first[offset] === second[offset])
    ) {
      offset++;
    }
    common = offset;
  }
  return common;
}

/**
 * Returns the keys of the bigrams that end at indices `first` to `last`. `last` may equal
 * `tokens.length`.
 */
function listSortedBigrams(
  tokens: Int32Array,
  first: number,
  last: number,
  keys: Int32Array,
): Int32Array {
  const bigrams = new Int32Array(last - first + 1);
  let previous = first > 0 ? keys[tokens[first - 1]] : NULL_WORD_KEY;
  for (let index = first; index <= last; index++) {
    const key = index < tokens.length ? keys[tokens[index]] : NULL_WORD_KEY;
    bigrams[index - first] = combineKeys(previous, key);
    previous = key;
  }
  return bigrams.sort();
}

function countSharedBigrams(first: Int32Array, second: Int32Array): number {
  let shared = 0;
  let secondIndex = 0;
  for (let index = 0; index < first.length; index++) {
    while (secondIndex < second.length && second[secondIndex] < first[index]) {
      secondIndex++;
    }
    if (secondIndex < second.length && second[secondIndex] === first[index]) {
      shared++;
      secondIndex++;
    }
  }
  return shared;
}

/** For each pair, from 0 for unrelated systems to 1 for copies. */
export function computeSystemSimilarities(distances: Matrix): Matrix {
  return distances.map((row, first) =>
    row.map((distance, second) => {
      const distancesToOthers = row
        .map((firstDistance, other) => (firstDistance + distances[second][other]) / 2)
        .filter((_, other) => other !== first && other !== second)
        .sort((a, b) => b - a);
      if (distance === 0) {
        const [largest = 0, secondLargest = 0] = distancesToOthers;
        return Number(first === second || largest === 0 || secondLargest >= MIN_COPY_EVIDENCE);
      }
      // The largest distance may be to one very bad system, relative to which any two look like
      // copies.
      const typicalDistance = Math.max(distancesToOthers[1] ?? 0, (distancesToOthers[0] ?? 0) / 3);
      return Math.max(0, 1 - (distance / (COPY_DISTANCE_RATIO * typicalDistance)) ** 2);
    }),
  );
}

/** Copies share one vote. */
export function computeIndependenceWeights(similarities: Matrix): number[] {
  return similarities.map((row) => 1 / row.reduce((sum, similarity) => sum + similarity, 0));
}

/**
 * Estimates each source's errors from `distances`. With independent errors a distance is the sum of
 * two error counts, so a source's count is its mean distance to the others minus half their mean
 * distance to each other.
 */
export function estimateErrors(
  distances: Matrix,
  similarities: Matrix,
  independence = computeIndependenceWeights(similarities),
): number[] {
  const rows = distances.map((row, current) => {
    let weight = 0;
    let sum = 0;
    for (let other = 0; other < row.length; other++) {
      const pairWeight =
        independence[current] * independence[other] * (1 - similarities[current][other]);
      weight += pairWeight;
      sum += pairWeight * row[other];
    }
    return { weight, sum };
  });
  const totalWeight = rows.reduce((total, { weight }) => total + weight, 0) / 2;
  const totalSum = rows.reduce((total, { sum }) => total + sum, 0) / 2;
  return rows.map(({ weight, sum }) => {
    const distanceToOthers = weight > 0 ? sum / weight : 0;
    const distanceAmongOthers =
      (totalSum - sum + EVEN_SPLIT_WEIGHT * distanceToOthers) /
      (totalWeight - weight + EVEN_SPLIT_WEIGHT);
    return Math.max(
      distanceToOthers - distanceAmongOthers / 2,
      MIN_ERROR_FRACTION * distanceToOthers,
    );
  });
}
