import { combineKeys } from '../../learning/countTable.ts';
import { SENTENCE_START_KEY } from '../../learning/languageModel.ts';
import { getTokens, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { flagLoops } from '../hallucinations.ts';
import type { FeatureBatch, FeatureWriter } from './featureBatch.ts';
import { writeWordFeatures, type WordFeature } from './wordFeatures.ts';
import type { WordStatistics } from './wordStatistics.ts';

// How plausible the words are as language: frequency, n-gram fit, repetition and written form.

/** A phrase counts as repeated if it recurs within this many tokens. */
const MAX_REPEAT_DISTANCE = 60;
/** Converts a Zipf frequency to a natural-log probability. */
const ZIPF_OF_CERTAINTY = 9;

const INFLECTION_LETTERS = ['s', 'e', 'n', 'd'];

const CAPITAL_PATTERN = /^\P{L}*\p{Lu}/u;
const SENTENCE_END_PATTERN = /[.?!。？！][\p{Pe}\p{Pf}"']*$/u;
const CLAUSE_END_PATTERN = /[,;:…，、；：][\p{Pe}\p{Pf}"']*$/u;
const FILLER_PATTERN = /^(u+[hm]+|e+r+m*|a+h+|e+h+m*|h*m+|mhm|oh|äh+m*|euh)$/i;
const UNSPACED_PATTERN = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]/u;

const WORD_FEATURES = Object.entries<WordFeature>({
  'language.zipf': (token, statistics) => statistics.getZipf(token),
  'language.variantZipf': computeVariantZipf,
  'language.nonWord': (token, statistics) => statistics.getNonWordIndicator(token),
  'language.numberWord': (token, statistics) => statistics.getNumberWordIndicator(token),
  'language.filler': (token, statistics) =>
    Number(FILLER_PATTERN.test(statistics.getSpelling(token))),
  'language.unspaced': (token, statistics) =>
    Number(UNSPACED_PATTERN.test(statistics.getSpelling(token))),
});

export function createLanguageFeatureWriter(
  tokenized: TokenizedTranscript,
  statistics: WordStatistics,
): FeatureWriter {
  return (utterance, batch) => {
    const tokens = getTokens(tokenized, utterance);
    writeWordFeatures(WORD_FEATURES, tokens, statistics, batch);
    writeCompoundFeature(tokens, statistics, batch);
    writeNgramFeatures(tokens, statistics, batch);
    writeRepetitionFeatures(tokens, batch);
  };
}

/** How much more frequent the commonest form with one final letter more or fewer is. */
function computeVariantZipf(token: number, statistics: WordStatistics): number {
  const word = statistics.getSpelling(token).toLowerCase();
  const variants = [word.slice(0, -1), ...INFLECTION_LETTERS.map((letter) => word + letter)];
  const zipfs = variants.map((variant) => statistics.frequencies?.getListedZipf(variant) ?? NaN);
  return Math.max(...zipfs) - statistics.getZipf(token);
}

/** The frequency of each word joined to the next, which may be a compound that was split. */
function writeCompoundFeature(
  tokens: Int32Array,
  statistics: WordStatistics,
  batch: FeatureBatch,
): void {
  const { frequencies } = statistics;
  if (frequencies) {
    batch.fillColumn('language.joinedZipf', (position) =>
      position + 1 < tokens.length
        ? frequencies.getListedZipf(
            statistics.getSpelling(tokens[position]),
            statistics.getSpelling(tokens[position + 1]),
          )
        : NaN,
    );
  }
}

function writeNgramFeatures(
  tokens: Int32Array,
  statistics: WordStatistics,
  batch: FeatureBatch,
): void {
  const { languageModel } = statistics;
  if (!languageModel) {
    return;
  }
  const logProbabilities: number[] = [];
  let [first, second] = [SENTENCE_START_KEY, SENTENCE_START_KEY];
  for (let position = 0; position < tokens.length; position++) {
    const key = statistics.getKey(tokens[position]);
    logProbabilities.push(languageModel.computeLogProbability(first, second, key));
    first = second;
    second = key;
  }
  batch.setColumn('language.logProbability', logProbabilities);
  batch.fillColumn(
    'language.fit',
    (position) =>
      logProbabilities[position] -
      Math.LN10 * (statistics.getZipf(tokens[position]) - ZIPF_OF_CERTAINTY),
  );
}

function writeRepetitionFeatures(tokens: Int32Array, batch: FeatureBatch): void {
  const loopFlags = new Uint8Array(tokens.length);
  flagLoops(tokens, loopFlags);
  batch.setColumn('language.loop', loopFlags);
  const repeatCounts = new Int32Array(tokens.length);
  const lastPositions = new Map<number, number>();
  for (let position = 1; position < tokens.length; position++) {
    const bigram = combineKeys(tokens[position - 1], tokens[position]) >> 1;
    const lastPosition = lastPositions.get(bigram) ?? -Infinity;
    if (position - lastPosition <= MAX_REPEAT_DISTANCE) {
      repeatCounts[position] = repeatCounts[lastPosition] + 1;
    }
    lastPositions.set(bigram, position);
  }
  batch.fillColumn('language.repeats', (position) => Math.log1p(repeatCounts[position]));
}

/** Capitals and punctuation, which normalisation removes from the tokens. */
export function createWrittenFormFeatureWriter({
  transcript,
  offsets,
  words,
}: TokenizedTranscript): FeatureWriter {
  const { spellings } = transcript;
  const forms = new Array<{ capital: number; punctuation: number } | undefined>(spellings.length);
  return (utterance, batch) => {
    const wordIndices = words.subarray(offsets[utterance], offsets[utterance + 1]);
    const formsByPosition = Array.from(wordIndices, (word) => {
      const id = transcript.words.ids[word];
      return (forms[id] ??= {
        capital: Number(CAPITAL_PATTERN.test(spellings[id])),
        punctuation: SENTENCE_END_PATTERN.test(spellings[id])
          ? 1
          : Number(CLAUSE_END_PATTERN.test(spellings[id])) / 2,
      });
    });
    const isWordEnd = (position: number): boolean =>
      wordIndices[position] !== wordIndices[position + 1];
    // Text that is all in one case has no information in its capitals.
    const isCased =
      formsByPosition.some(({ capital }) => capital) &&
      formsByPosition.some(({ capital }) => !capital);
    if (isCased) {
      batch.fillColumn('language.capital', (position) => formsByPosition[position].capital);
    }
    if (formsByPosition.some(({ punctuation }) => punctuation > 0)) {
      batch.fillColumn('language.punctuation', (position) =>
        isWordEnd(position) ? formsByPosition[position].punctuation : 0,
      );
    }
    batch.fillColumn('language.wordPart', (position) =>
      Number(!isWordEnd(position) || !isWordEnd(position - 1)),
    );
  };
}
