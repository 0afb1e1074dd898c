import { ensureCapacity } from '../../base/ensureCapacity.ts';
import type { FeatureBatch } from './featureBatch.ts';
import type { WordStatistics } from './wordStatistics.ts';

/** It may depend only on the token's spelling and on the language, not on the file's counts. */
export type WordFeature = (token: number, statistics: WordStatistics) => number;

/** Writes the named `features` of `tokens`. Each is computed once per spelling and language. */
export function writeWordFeatures(
  features: readonly (readonly [string, WordFeature])[],
  tokens: Int32Array,
  statistics: WordStatistics,
  batch: FeatureBatch,
): void {
  const cache = statistics.languageCache.getOrCompute(features, () => ({
    values: new Float32Array(),
    isComputed: new Uint8Array(),
  }));
  const { length: wordCount } = statistics.vocabulary.words;
  const values = (cache.values = ensureCapacity(cache.values, wordCount * features.length));
  const isComputed = (cache.isComputed = ensureCapacity(cache.isComputed, wordCount));
  const columns = features.map(([name]) => batch.openColumn(name));
  for (let position = 0; position < tokens.length; position++) {
    const token = tokens[position];
    const start = token * features.length;
    if (!isComputed[token]) {
      isComputed[token] = 1;
      features.forEach(([, computeValue], feature) => {
        values[start + feature] = computeValue(token, statistics);
      });
    }
    for (let feature = 0; feature < columns.length; feature++) {
      columns[feature][batch.selectedRow + position] = values[start + feature];
    }
  }
}
