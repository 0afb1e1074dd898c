// Prunes PocketSphinx's en-us trigram model (Debian: pocketsphinx-en-us) into the built-in one.
// Usage: npm run model:language [-- PATH/en-us.lm.bin]
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { combineKeys, hashText } from '../../src/core/learning/countTable.ts';
import { ENGLISH_LANGUAGE_MODEL, LanguageModel } from '../../src/core/learning/languageModel.ts';
import { ROOT } from '../project.ts';
import { readSphinxTrie } from './sphinxTrie.ts';

const DEFAULT_SOURCE = '/usr/share/pocketsphinx/model/en-us/en-us.lm.bin';
/** A prime. */
const BUCKET_COUNT = 786_433;
/** The number of bigrams and trigrams to keep, before the trigrams' contexts are added. */
const NGRAM_COUNT = 480_000;

const { words, tables } = readSphinxTrie(readFileSync(process.argv[2] ?? DEFAULT_SOURCE));
const [unigrams, bigrams, trigrams] = tables;

/** Returns the index of the bigram, or -1. */
function findBigram(first: number, second: number): number {
  let low = unigrams.childStarts[second];
  let high = unigrams.childStarts[second + 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (bigrams.firstWords[middle] === first) {
      return middle;
    }
    if (bigrams.firstWords[middle] < first) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return -1;
}

/** The start symbol is never predicted, but is as frequent a context as the end symbol. */
const wordLogProbabilities = unigrams.logProbabilities.with(
  words.indexOf('<s>'),
  unigrams.logProbabilities[words.indexOf('</s>')],
);
const bigramJointLogProbabilities = bigrams.logProbabilities.map(
  (logProbability, index) => logProbability + wordLogProbabilities[bigrams.firstWords[index]],
);
const trigramContexts = trigrams.firstWords.map((first, index) =>
  findBigram(first, bigrams.firstWords[trigrams.suffixes[index]]),
);

// The weighted difference of Seymore and Rosenfeld (1996): an n-gram's joint probability times its
// log probability's distance from the back-off estimate.
const bigramScores = bigrams.logProbabilities.map((logProbability, index) => {
  const estimate =
    unigrams.logBackoffs[bigrams.firstWords[index]] +
    unigrams.logProbabilities[bigrams.suffixes[index]];
  return Math.exp(bigramJointLogProbabilities[index]) * Math.abs(logProbability - estimate);
});
const trigramScores = trigrams.logProbabilities.map((logProbability, index) => {
  const context = trigramContexts[index];
  const estimate =
    bigrams.logBackoffs[context] + bigrams.logProbabilities[trigrams.suffixes[index]];
  const jointProbability = Math.exp(bigramJointLogProbabilities[context] + logProbability);
  return context < 0 ? 0 : jointProbability * Math.abs(logProbability - estimate);
});
const allScores = new Float32Array(bigramScores.length + trigramScores.length);
allScores.set(bigramScores);
allScores.set(trigramScores, bigramScores.length);
const minScore = allScores.sort().at(-NGRAM_COUNT)!;
const selectIndices = (scores: Float32Array): number[] =>
  Array.from(scores.keys().filter((index) => scores[index] >= minScore));
const keptTrigrams = selectIndices(trigramScores);
const keptBigrams = new Set([
  ...selectIndices(bigramScores),
  ...keptTrigrams.map((index) => trigramContexts[index]),
]);

/** Accumulates each context's probability mass, to renormalise its back-off weight. */
class BackoffWeights {
  private readonly masses: Float64Array;
  private readonly lowerOrderMasses: Float64Array;

  constructor(contextCount: number) {
    this.masses = new Float64Array(contextCount);
    this.lowerOrderMasses = new Float64Array(contextCount);
  }

  addNgram(context: number, logProbability: number, lowerOrderLogProbability: number): void {
    this.masses[context] += Math.exp(logProbability);
    this.lowerOrderMasses[context] += Math.exp(lowerOrderLogProbability);
  }

  computeLogWeight(context: number): number {
    const remainder = Math.max(1e-4, 1 - this.masses[context]);
    return Math.log(remainder / Math.max(1e-4, 1 - this.lowerOrderMasses[context]));
  }
}

const unigramBackoffs = new BackoffWeights(words.length);
for (const index of keptBigrams) {
  unigramBackoffs.addNgram(
    bigrams.firstWords[index],
    bigrams.logProbabilities[index],
    unigrams.logProbabilities[bigrams.suffixes[index]],
  );
}
const bigramBackoffs = new BackoffWeights(bigramScores.length);
for (const index of keptTrigrams) {
  const suffix = trigrams.suffixes[index];
  const lowerOrderLogProbability = keptBigrams.has(suffix)
    ? bigrams.logProbabilities[suffix]
    : unigramBackoffs.computeLogWeight(bigrams.firstWords[suffix]) +
      unigrams.logProbabilities[bigrams.suffixes[suffix]];
  bigramBackoffs.addNgram(
    trigramContexts[index],
    trigrams.logProbabilities[index],
    lowerOrderLogProbability,
  );
}

const keys = words.map(hashText);
const computeBigramKey = (index: number): number =>
  combineKeys(keys[bigrams.firstWords[index]], keys[bigrams.suffixes[index]]);
const model = new LanguageModel(new Int32Array(BUCKET_COUNT));
keys.forEach((key, word) =>
  model.addNgram(key, unigrams.logProbabilities[word], unigramBackoffs.computeLogWeight(word)),
);
for (const index of keptBigrams) {
  const logBackoff = bigramBackoffs.computeLogWeight(index);
  model.addNgram(computeBigramKey(index), bigrams.logProbabilities[index], logBackoff);
}
for (const index of keptTrigrams) {
  const wordKey = keys[bigrams.suffixes[trigrams.suffixes[index]]];
  const key = combineKeys(computeBigramKey(trigramContexts[index]), wordKey);
  model.addNgram(key, trigrams.logProbabilities[index]);
}
writeFileSync(path.join(ROOT, ENGLISH_LANGUAGE_MODEL), model.entries);
console.log(`${words.length} words, ${keptBigrams.size} bigrams, ${keptTrigrams.length} trigrams`);
