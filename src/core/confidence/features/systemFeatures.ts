import { Aligner } from '../../alignment/aligner.ts';
import type { WordConfidence } from '../../corpus/wordConfidence.ts';
import {
  ABSENT,
  getTokens,
  type TokenizedTranscript,
} from '../../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID, Markup } from '../../transcript/transcript.ts';
import { alignHypothesis, computeSupport, type HypothesisAlignment } from './alignedHypotheses.ts';
import { toLogOdds, type FeatureBatch, type FeatureWriter } from './featureBatch.ts';
import { normalizeWeights } from './nbestFeatures.ts';
import { createVoteFeatureWriter } from './voteFeatures.ts';
import type { WordStatistics } from './wordStatistics.ts';

/** Another system, or another transcriber's output. */
export interface OtherSystem {
  readonly tokenized: TokenizedTranscript;
  /** Its word confidences, from its decoder or its N-best list. */
  readonly confidence?: WordConfidence;
}

/** A prior that keeps the disagreement rate away from 0 and 1 when there are few tokens. */
const PRIOR_TOKEN_COUNT = 10;
const PRIOR_DISAGREEMENT_RATE = 0.1;
/** A system with no disagreement in this many tokens is a duplicate output, and is ignored. */
const MIN_DUPLICATE_TOKENS = 300;

/**
 * The name of the feature that indicates whether the other system at `index` agrees with the word.
 */
function getAgreementFeatureName(index: number): string {
  return `witness.${index + 1}`;
}

/** Each other system's disagreement rate is estimated from `sample`, a subset of `utterances`. */
export function createSystemFeatureWriter(
  tokenized: TokenizedTranscript,
  otherSystems: readonly OtherSystem[],
  statistics: WordStatistics,
  { utterances, sample }: Readonly<Record<'utterances' | 'sample', readonly number[]>>,
): FeatureWriter {
  const aligner = new Aligner(undefined, statistics.similarity);
  const alignWith = (other: OtherSystem, utterance: number): HypothesisAlignment =>
    alignHypothesis(
      aligner,
      getTokens(tokenized, utterance),
      getTokens(other.tokenized, utterance),
    );
  const disagreementRates = otherSystems.map((other) => {
    let disagreementCount = PRIOR_DISAGREEMENT_RATE * PRIOR_TOKEN_COUNT;
    let total = PRIOR_TOKEN_COUNT;
    for (const utterance of sample.filter((candidate) => hasUtterance(other, candidate))) {
      const { alignedTokens } = alignWith(other, utterance);
      disagreementCount += getTokens(tokenized, utterance).filter(
        (token, position) => token !== alignedTokens[position],
      ).length;
      total += alignedTokens.length;
    }
    const isDuplicate =
      disagreementCount === PRIOR_DISAGREEMENT_RATE * PRIOR_TOKEN_COUNT &&
      total > MIN_DUPLICATE_TOKENS;
    return isDuplicate ? 0 : disagreementCount / total;
  });
  const meanCounts = computeMeanCounts(otherSystems, utterances);
  const writeVoteFeatures = createVoteFeatureWriter('systems', statistics);
  const featureNamesBySystem = otherSystems.map((_, index) => [
    getAgreementFeatureName(index),
    `${getAgreementFeatureName(index)}.omits`,
  ]);

  return (utterance, batch) => {
    const present = [...otherSystems.keys()].filter(
      (index) => disagreementRates[index] > 0 && hasUtterance(otherSystems[index], utterance),
    );
    if (present.length === 0) {
      return;
    }
    const tokens = getTokens(tokenized, utterance);
    const alignments = present.map((index) => alignWith(otherSystems[index], utterance));
    const aligned = {
      tokens,
      alignments,
      weights: normalizeWeights(present.map(() => 1)),
    };
    const rates = present.map((index) => disagreementRates[index]);
    const computeWeightedSupport = (computeWeight: (rate: number) => number): number[] =>
      computeSupport({ ...aligned, weights: normalizeWeights(rates.map(computeWeight)) });
    const support = computeSupport(aligned);
    batch.setColumn('systems.share', support);
    // For a system with a low disagreement rate, disagreement is informative and agreement is not.
    batch.setColumn(
      'systems.shareOfClose',
      computeWeightedSupport((rate) => 1 / rate),
    );
    batch.setColumn(
      'systems.shareOfDistant',
      computeWeightedSupport((rate) => rate),
    );
    batch.fillColumn('systems.for', (position) => Math.log1p(support[position] * present.length));
    batch.fillColumn('systems.against', (position) =>
      Math.log1p((1 - support[position]) * present.length),
    );
    batch.fillConstant('systems.closest', toLogOdds(Math.min(...rates)));
    batch.fillConstant('systems.farthest', toLogOdds(Math.max(...rates)));
    writeVoteFeatures(aligned, batch);
    present.forEach((systemIndex, index) => {
      const { alignedTokens } = alignments[index];
      const [agreementFeature, omissionFeature] = featureNamesBySystem[systemIndex];
      batch.fillColumn(agreementFeature, (position) =>
        Number(alignedTokens[position] === tokens[position]),
      );
      batch.fillColumn(omissionFeature, (position) =>
        Number(alignedTokens[position] === Markup.Null),
      );
    });
    writeUsageFeatures(tokens, statistics, meanCounts, batch);
    const confidences = present.map((index) =>
      otherSystems[index].confidence?.getConfidences(utterance),
    );
    writeConfidenceFeatures(tokens, alignments, confidences, batch);
  };
}

/** The mean count of each token id over `otherSystems`. */
function computeMeanCounts(
  otherSystems: readonly OtherSystem[],
  utterances: readonly number[],
): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { tokenized } of otherSystems) {
    for (const utterance of utterances) {
      for (const token of getTokens(tokenized, utterance)) {
        counts.set(token, (counts.get(token) ?? 0) + 1 / otherSystems.length);
      }
    }
  }
  return counts;
}

/** A word that only this system outputs is either its spelling convention or a systematic error. */
function writeUsageFeatures(
  tokens: Int32Array,
  statistics: WordStatistics,
  meanCounts: ReadonlyMap<number, number>,
  batch: FeatureBatch,
): void {
  const computeLogCountRatio = (token: number): number =>
    Math.log(((meanCounts.get(token) ?? 0) + 0.5) / (statistics.getCount(token) + 0.5));
  batch.fillColumn('systems.usage', (position) => computeLogCountRatio(tokens[position]));
  batch.fillColumn('systems.rivalUsage', (position) =>
    batch.getCompetitor(position) >= FIRST_WORD_ID
      ? computeLogCountRatio(batch.getCompetitor(position))
      : NaN,
  );
}

function hasUtterance({ tokenized }: OtherSystem, utterance: number): boolean {
  return tokenized.entries[utterance] !== ABSENT;
}

/** Writes the other systems' mean confidence in their aligned tokens. */
function writeConfidenceFeatures(
  tokens: Int32Array,
  alignments: readonly HypothesisAlignment[],
  confidences: readonly (Float64Array | undefined)[],
  batch: FeatureBatch,
): void {
  if (!confidences.some(Boolean)) {
    return;
  }
  const computeMeanLogOdds = (position: number, agreeing: boolean): number => {
    let sum = 0;
    let count = 0;
    for (let index = 0; index < alignments.length; index++) {
      const { alignedTokens, positions } = alignments[index];
      const confidence = confidences[index]?.[positions[position]] ?? NaN;
      if (
        !Number.isNaN(confidence) &&
        (alignedTokens[position] === tokens[position]) === agreeing
      ) {
        sum += confidence;
        count++;
      }
    }
    return toLogOdds(sum / count);
  };
  batch.fillColumn('doubts.for', (position) => computeMeanLogOdds(position, true));
  batch.fillColumn('doubts.against', (position) => computeMeanLogOdds(position, false));
}
