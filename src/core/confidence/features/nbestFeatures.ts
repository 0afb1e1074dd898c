import { Aligner } from '../../alignment/aligner.ts';
import { computeEntryPosteriors } from '../../corpus/wordConfidence.ts';
import {
  ABSENT,
  getTokens,
  type TokenizedTranscript,
} from '../../transcript/tokenizedTranscript.ts';
import { alignHypothesis, computeSupport, type AlignedHypotheses } from './alignedHypotheses.ts';
import { toLogOdds, toSignedLog, type FeatureBatch, type FeatureWriter } from './featureBatch.ts';
import { createVoteFeatureWriter } from './voteFeatures.ts';
import type { WordStatistics } from './wordStatistics.ts';

/** Features from the N-best list of the scored hypothesis's system. */
export function createNbestFeatureWriter(
  tokenized: TokenizedTranscript,
  nbest: readonly TokenizedTranscript[],
  statistics: WordStatistics,
): FeatureWriter {
  const aligner = new Aligner(undefined, statistics.similarity);
  const writeVoteFeatures = createVoteFeatureWriter('nbest', statistics);
  return (utterance, batch) => {
    const entries = nbest.filter((entry) => entry.entries[utterance] !== ABSENT);
    if (entries.length === 0) {
      return;
    }
    const tokens = getTokens(tokenized, utterance);
    const alignments = entries.map((entry) =>
      alignHypothesis(aligner, tokens, getTokens(entry, utterance)),
    );
    const aligned = {
      tokens,
      alignments,
      weights: computeEntryPosteriors(entries, utterance),
    };
    const support = computeSupport({ ...aligned, weights: normalizeWeights(entries.map(() => 1)) });
    const rankWeightedSupport = computeSupport({
      ...aligned,
      weights: normalizeWeights(entries.map((_, rank) => 1 / (rank + 1))),
    });
    batch.setColumn('nbest.share', support);
    batch.setColumn('nbest.shareByRank', rankWeightedSupport);
    batch.fillConstant('nbest.size', Math.log(entries.length));
    batch.fillColumn('nbest.firstDissent', (position) => {
      const rank = alignments.findIndex(
        ({ alignedTokens }) => alignedTokens[position] !== tokens[position],
      );
      return rank < 0 ? 0 : 1 / (rank + 1);
    });
    writeVoteFeatures(aligned, batch);
    const logScores = entries[0].transcript.entries.list?.logScores;
    const scores = entries.map((entry) => logScores?.[entry.entries[utterance]] ?? NaN);
    if (scores.every(Number.isFinite)) {
      writeScoreFeatures(aligned, scores, batch);
    }
  };
}

export function normalizeWeights(weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

function writeScoreFeatures(
  aligned: AlignedHypotheses,
  scores: readonly number[],
  batch: FeatureBatch,
): void {
  const { tokens, alignments } = aligned;
  const bestScore = Math.max(...scores);
  const spread = bestScore - Math.min(...scores);
  const posterior = computeSupport(aligned);
  batch.setColumn('scores.posterior', posterior);
  batch.fillColumn('scores.logOdds', (position) => toLogOdds(posterior[position]));
  // Where no entry differs, the margin is at least the score range of the list.
  const margins = Array.from(tokens, (token, position) => {
    let bestWith = bestScore - spread;
    let bestWithout = bestScore - spread;
    for (let rank = 0; rank < scores.length; rank++) {
      if (alignments[rank].alignedTokens[position] === token) {
        bestWith = Math.max(bestWith, scores[rank]);
      } else {
        bestWithout = Math.max(bestWithout, scores[rank]);
      }
    }
    return bestWith - bestWithout;
  });
  batch.fillColumn('scores.margin', (position) => toSignedLog(margins[position]));
  batch.fillColumn('scores.relativeMargin', (position) => margins[position] / spread);
  batch.fillConstant('scores.spread', scores.length > 1 ? Math.log1p(spread) : NaN);
  batch.fillConstant('scores.bestEntry', Math.max(...aligned.weights));
  batch.fillConstant('scores.total', toSignedLog(bestScore));
  batch.fillConstant('scores.perWord', toSignedLog((10 * bestScore) / (tokens.length + 1)));
}
