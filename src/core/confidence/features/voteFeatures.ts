import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { AlignedHypotheses } from './alignedHypotheses.ts';
import type { FeatureBatch } from './featureBatch.ts';
import type { WordStatistics } from './wordStatistics.ts';

/**
 * The distribution of votes at a token on which the hypotheses disagree. The fields in
 * `DISTRIBUTION_FEATURES` are stored feature names.
 */
interface VoteDistribution {
  readonly entropy: number;
  readonly distinct: number;
  readonly omitted: number;
  readonly rivalWeight: number;
  readonly competitor: number;
}

const DISTRIBUTION_FEATURES = ['entropy', 'distinct', 'omitted', 'rivalWeight'] as const;

type CompetitorFeature = (competitor: number, tokens: Int32Array, position: number) => number;

/**
 * The writer adds the vote distribution at each token, and features of its strongest competitor.
 */
export function createVoteFeatureWriter(
  prefix: string,
  statistics: WordStatistics,
): (aligned: AlignedHypotheses, batch: FeatureBatch) => void {
  const distributionFeatures = DISTRIBUTION_FEATURES.map((key) => ({
    name: `${prefix}.${key}`,
    key,
  }));
  const competitorFeatures = Object.entries(createCompetitorFeatures(statistics)).map(
    ([key, computeFeature]) => ({
      name: `${prefix}.${key}`,
      computeFeature,
    }),
  );
  const [gapBefore, gapAfter] = [`${prefix}.gapBefore`, `${prefix}.gapAfter`];
  return (aligned, batch) => {
    const distributions = computeVoteDistributions(aligned, statistics);
    const disputedPositions = [...distributions.keys()];
    for (const { name, key } of distributionFeatures) {
      batch.fillConstant(name, 0);
      batch.fillColumn(name, (position) => distributions.get(position)![key], disputedPositions);
    }
    const gaps = computeGapWeights(aligned);
    batch.setColumn(gapBefore, gaps);
    batch.setColumn(gapAfter, gaps.slice(1));
    const getCompetitor = (position: number): number => distributions.get(position)!.competitor;
    const positionsWithCompetitor = disputedPositions.filter(
      (position) => getCompetitor(position) !== Markup.Null,
    );
    for (const { name, computeFeature } of competitorFeatures) {
      batch.fillColumn(
        name,
        (position) => computeFeature(getCompetitor(position), aligned.tokens, position),
        positionsWithCompetitor,
      );
    }
    disputedPositions.forEach((position) => batch.setCompetitor(position, getCompetitor(position)));
  };
}

/** Keyed by position. Unanimous positions are omitted. */
function computeVoteDistributions(
  { tokens, alignments, weights }: AlignedHypotheses,
  statistics: WordStatistics,
): Map<number, VoteDistribution> {
  const distributions = new Map<number, VoteDistribution>();
  for (let position = 0; position < tokens.length; position++) {
    let competitorWeights: Map<number, number> | undefined;
    let support = 1;
    for (let index = 0; index < alignments.length; index++) {
      const token = alignments[index].alignedTokens[position];
      if (token !== tokens[position]) {
        competitorWeights ??= new Map();
        competitorWeights.set(token, (competitorWeights.get(token) ?? 0) + weights[index]);
        support -= weights[index];
      }
    }
    if (competitorWeights) {
      distributions.set(position, createVoteDistribution(support, competitorWeights, statistics));
    }
  }
  return distributions;
}

function createVoteDistribution(
  support: number,
  competitorWeights: ReadonlyMap<number, number>,
  statistics: WordStatistics,
): VoteDistribution {
  let entropy = Math.fround(computeEntropyTerm(support));
  let competitor = ABSENT;
  let competitorWeight = -1;
  for (const [token, weight] of competitorWeights) {
    entropy = Math.fround(entropy + computeEntropyTerm(weight));
    // Ties are broken by spelling, so that the result does not depend on the order of the systems.
    if (
      weight > competitorWeight ||
      (weight === competitorWeight &&
        statistics.getSpelling(token) < statistics.getSpelling(competitor))
    ) {
      competitorWeight = weight;
      competitor = token;
    }
  }
  const omitted = competitorWeights.get(Markup.Null) ?? 0;
  return {
    entropy,
    distinct: Math.log1p(competitorWeights.size),
    omitted,
    rivalWeight: competitorWeight,
    competitor,
  };
}

function computeEntropyTerm(probability: number): number {
  return probability > 0 ? -probability * Math.log(probability) : 0;
}

/** The weight of the hypotheses with extra words before each token, and after the last. */
function computeGapWeights({ tokens, alignments, weights }: AlignedHypotheses): number[] {
  const gapWeights = new Array<number>(tokens.length + 1).fill(0);
  alignments.forEach(({ gaps }, index) => {
    for (const gap of gaps) {
      gapWeights[gap] = Math.fround(gapWeights[gap] + weights[index]);
    }
  });
  return gapWeights;
}

function createCompetitorFeatures(statistics: WordStatistics): Record<string, CompetitorFeature> {
  const computeBigramScore = (
    token: number,
    tokens: Int32Array,
    position: number,
    selfCount: number,
  ): number =>
    Math.log1p(
      Math.max(0, statistics.getBigramCount(tokens[position - 1], token) - selfCount) || 0,
    ) +
    Math.log1p(
      Math.max(0, statistics.getBigramCount(token, tokens[position + 1]) - selfCount) || 0,
    );
  /** The log probability of the trigrams that would contain `token` at `position`. */
  const computeLogProbability = (token: number, tokens: Int32Array, position: number): number => {
    const { languageModel } = statistics;
    const getKey = (index: number): number =>
      statistics.getKey(index === position ? token : tokens[index]);
    let logProbability = 0;
    for (let last = position; last < Math.min(position + 3, tokens.length); last++) {
      logProbability +=
        languageModel?.computeLogProbability(getKey(last - 2), getKey(last - 1), getKey(last)) ??
        NaN;
    }
    return logProbability;
  };
  return {
    rivalZipf: (competitor, tokens, position) =>
      statistics.getZipf(competitor) - statistics.getZipf(tokens[position]),
    rivalLogProbability: (competitor, tokens, position) =>
      computeLogProbability(competitor, tokens, position) -
      computeLogProbability(tokens[position], tokens, position),
    rivalSpelling: (competitor, tokens, position) =>
      statistics.similarity.computeSimilarity(competitor, tokens[position]),
    rivalSound: (competitor, tokens, position) =>
      statistics.computePhoneticDistance(competitor, tokens[position]),
    rivalLength: (competitor, tokens, position) =>
      Math.log(
        statistics.getSpelling(competitor).length / statistics.getSpelling(tokens[position]).length,
      ),
    rivalContains: (competitor, tokens, position) => {
      const [first, second] = [
        statistics.getSpelling(competitor),
        statistics.getSpelling(tokens[position]),
      ];
      return Number(first.includes(second) || second.includes(first));
    },
    rivalDigits: (competitor) => Number(statistics.hasDigit(competitor)),
    rivalInDictionary: (competitor) => statistics.getDictionaryIndicator(competitor),
    rivalCount: (competitor, tokens, position) =>
      Math.log(
        (statistics.getCount(competitor) + 1) / (statistics.getCount(tokens[position]) || 1),
      ),
    rivalFit: (competitor, tokens, position) =>
      computeBigramScore(competitor, tokens, position, 0) -
      computeBigramScore(tokens[position], tokens, position, 1),
  };
}
