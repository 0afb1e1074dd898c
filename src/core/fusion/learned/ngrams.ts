import { combineKeys, hashText, type CountTable } from '../../learning/countTable.ts';
import { smoothMean } from '../../learning/outcomeCounts.ts';

/** The key of the null word, and of the padding at both ends of an utterance. */
export const NULL_WORD_KEY = hashText('');

/** The key of a table's total word count. */
const TOTAL_COUNT_KEY = hashText(' ');

/** The weight, in counts, of the lower-order probability in smoothing. */
const PRIOR_COUNT = 8;

/** Adds the unigrams, bigrams and trigrams of `tokens`. `keys` has the key of each token. */
export function countNgrams(
  table: CountTable,
  tokens: Int32Array,
  keys: Int32Array,
  amount: number,
): void {
  let previous = NULL_WORD_KEY;
  let bigramKey = combineKeys(NULL_WORD_KEY, NULL_WORD_KEY);
  table.add(bigramKey, amount);
  for (let index = 0; index <= tokens.length; index++) {
    const key = index < tokens.length ? keys[tokens[index]] : NULL_WORD_KEY;
    table.add(key, amount);
    table.add(combineKeys(bigramKey, key), amount);
    bigramKey = combineKeys(previous, key);
    table.add(bigramKey, amount);
    previous = key;
  }
  table.add(TOTAL_COUNT_KEY, amount * (tokens.length + 1));
}

export function computeUnigramProbability(table: CountTable, count: number): number {
  return (count + 0.1) / (table.get(TOTAL_COUNT_KEY) + 1000);
}

/** Smooths `count` / `contextCount` towards `backoffProbability`. */
export function computeSmoothedProbability(
  count: number,
  contextCount: number,
  backoffProbability: number,
): number {
  return smoothMean(count, contextCount, backoffProbability, PRIOR_COUNT);
}

export function computeTrigramProbability(
  table: CountTable,
  first: number,
  second: number,
  word: number,
): number {
  const unigramProbability = computeUnigramProbability(table, table.get(word));
  const bigramProbability = computeSmoothedProbability(
    table.get(combineKeys(second, word)),
    table.get(second),
    unigramProbability,
  );
  const context = combineKeys(first, second);
  return computeSmoothedProbability(
    table.get(combineKeys(context, word)),
    table.get(context),
    bigramProbability,
  );
}
