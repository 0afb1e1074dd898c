import { allocateFeatureTable } from '../../learning/featureTable.ts';
import { Markup, MARKUP_SPELLINGS } from '../../transcript/transcript.ts';
import { toLogOdds } from '../features/featureBatch.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';
import {
  BOUNDARY_WORD,
  forEachWord,
  createNgramKey,
  WORD_MEAN_FEATURES,
  createWordKey,
  type ErrorKeys,
  type WordCounts,
} from './confidenceCounts.ts';

/**
 * The count at which a table has the same weight as the more general table that it backs off to.
 */
const PRIOR_COUNT = 5;

export const COUNT_FEATURES = [
  'word',
  'wordCount',
  'oov',
  'pairBefore',
  'pairAfter',
  'confusion',
  'confusionCount',
  'rival',
  'votes',
  'wordVotes',
  'context',
  'said',
  'saidAfter',
  'saidBefore',
  'saidBetween',
  'rivalSaid',
  'rivalFit',
  ...Object.keys(WORD_MEAN_FEATURES),
].map((name) => `memory.${name}`);

/** Allocates the rows that {@link writeCountFeatures} fills. */
export function allocateCountRows(rows: FeatureRows): FeatureRows {
  return {
    ...rows,
    ...allocateFeatureTable([...rows.names, ...COUNT_FEATURES], rows.words.length),
  };
}

/** Copies one sequence of `rows` to `output`, with {@link COUNT_FEATURES} appended. */
export function writeCountFeatures(
  rows: FeatureRows,
  sequence: number,
  wordCounts: WordCounts,
  output: FeatureRows,
): void {
  const width = rows.names.length;
  const wordMeanFeatures = findWordMeanFeatures(rows);
  const lookup = new CountLookup(wordCounts);
  forEachWord(rows, sequence, (row, keys, previous, next) => {
    const rowValues = rows.values.subarray(row * width, (row + 1) * width);
    const word = rows.words[row];
    const countFeatures = [
      ...lookup.computeErrorFeatures(word, keys),
      ...lookup.computeNgramFeatures(previous, word, next, rows.competitors[row]),
      ...wordMeanFeatures.map(({ table, featureIndex }) =>
        featureIndex < 0
          ? NaN
          : rowValues[featureIndex] - wordCounts.computeMean(createWordKey(table, word)),
      ),
    ];
    output.values.set(rowValues, row * output.names.length);
    output.values.set(countFeatures, row * output.names.length + width);
  });
}

/** `featureIndex` is -1 if `names` lacks the feature. */
export function findWordMeanFeatures({
  names,
}: FeatureRows): { table: string; featureIndex: number }[] {
  return Object.entries(WORD_MEAN_FEATURES).map(([table, feature]) => ({
    table,
    featureIndex: names.indexOf(feature),
  }));
}

class CountLookup {
  private readonly errorRate: number;
  private readonly oovRate: number;
  private readonly referenceTokenCount: number;
  private readonly wordCounts: WordCounts;

  constructor(wordCounts: WordCounts) {
    this.wordCounts = wordCounts;
    this.errorRate = wordCounts.computeMean('e');
    this.oovRate = wordCounts.computeMean(createWordKey('o', BOUNDARY_WORD));
    this.referenceTokenCount = this.getCount(createNgramKey()) + 1;
  }

  computeErrorFeatures(word: string, keys: ErrorKeys): number[] {
    const wordRate = this.computeSmoothedRate(keys.word, this.errorRate);
    const competitorRate = this.computeSmoothedRate(keys.competitor, this.errorRate);
    const votesRate = this.computeSmoothedRate(keys.votes, this.errorRate);
    return [
      toLogOdds(wordRate),
      Math.log1p(this.getCount(keys.word)),
      toLogOdds(this.computeSmoothedRate(createWordKey('o', word), this.oovRate)),
      toLogOdds(this.computeSmoothedRate(keys.before, wordRate)),
      toLogOdds(this.computeSmoothedRate(keys.after, wordRate)),
      toLogOdds(this.computeSmoothedRate(keys.confusion, competitorRate)),
      Math.log1p(this.getCount(keys.confusion)),
      toLogOdds(competitorRate),
      toLogOdds(votesRate),
      toLogOdds(this.computeSmoothedRate(keys.wordVotes, votesRate)),
      toLogOdds(this.computeSmoothedRate(keys.context, competitorRate)),
    ];
  }

  computeNgramFeatures(previous: string, word: string, next: string, competitor: string): number[] {
    const frequency = this.computeLogFrequency(word);
    const after = this.computePmi(previous, word);
    const before = this.computePmi(word, next);
    const between = Math.log1p(this.getCount(createNgramKey(previous, word, next)));
    if (competitor === BOUNDARY_WORD) {
      return [frequency, after, before, between, NaN, NaN];
    }
    const isNull = competitor === MARKUP_SPELLINGS[Markup.Null];
    const competitorFrequency = isNull ? NaN : this.computeLogFrequency(competitor);
    const competitorScore = isNull
      ? this.computePmi(previous, next)
      : competitorFrequency +
        this.computePmi(previous, competitor) +
        this.computePmi(competitor, next);
    return [
      frequency,
      after,
      before,
      between,
      competitorFrequency,
      competitorScore - frequency - after - before,
    ];
  }

  private getCount(key: string): number {
    return this.wordCounts.counts.get(key);
  }

  private computeSmoothedRate(key: string, prior: number): number {
    return this.wordCounts.computeSmoothedMean(key, prior, PRIOR_COUNT);
  }

  private computeLogFrequency(word: string): number {
    return Math.log((this.getCount(createNgramKey(word)) + 0.2) / this.referenceTokenCount);
  }

  /** The pointwise mutual information of the bigram, smoothed towards 0. */
  private computePmi(first: string, second: string): number {
    const expected =
      (this.getCount(createNgramKey(first)) * this.getCount(createNgramKey(second))) /
      this.referenceTokenCount;
    return Math.log((this.getCount(createNgramKey(first, second)) + 0.2) / (expected + 0.2));
  }
}
