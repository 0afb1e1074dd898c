import { FeatureTableBuilder } from '../../learning/featureTable.ts';
import { SENTENCE_START_KEY } from '../../learning/languageModel.ts';
import { sum } from '../../numeric/vectors.ts';
import { Markup } from '../../transcript/transcript.ts';
import { averageOverVoters } from './candidateBatch.ts';
import { WindowMeans } from './contextFeatures.ts';
import { getNullWeight } from './languageFeatures.ts';
import { WINNER_FEATURES, type WinnerFeature } from './fusionFeatureNames.ts';
import type { UtteranceCandidates } from './utteranceCandidates.ts';

type WinnerFeatureColumns = Record<WinnerFeature, Float32Array>;

/**
 * Computes the features that predict whether each slot's winner is correct, one row per slot. The
 * posterior alone is insufficient, because the correct word may not be a candidate: even a
 * unanimous slot can be wrong. The slow trigram features are computed only if `requiredNames` has
 * one.
 */
export function computeWinnerFeatures(
  candidateSets: readonly UtteranceCandidates[],
  posteriors: Float64Array,
  requiredNames: readonly string[] = WINNER_FEATURES,
): FeatureTableBuilder {
  const slotCount = candidateSets.reduce((sum, { network }) => sum + network.slotCount, 0);
  const builder = new FeatureTableBuilder(slotCount);
  const columns = Object.fromEntries(
    WINNER_FEATURES.map((name) => [name, builder.getColumn(name)]),
  ) as WinnerFeatureColumns;
  const needsTrigrams = ['trigramScore', 'nextTrigramScore'].some((name) =>
    requiredNames.includes(name),
  );
  let firstRow = 0;
  for (const candidateSet of candidateSets) {
    writeVoteFeatures(columns, firstRow, candidateSet, posteriors);
    writeWordFeatures(columns, firstRow, candidateSet, posteriors);
    if (needsTrigrams) {
      writeTrigramFeatures(columns, firstRow, candidateSet, posteriors);
    }
    firstRow += candidateSet.network.slotCount;
  }
  if (!candidateSets.some(hasConfidences)) {
    builder.columns.delete('confidence');
    builder.columns.delete('confidenceWithin3');
  }
  return builder;
}

function hasConfidences({ voters }: UtteranceCandidates): boolean {
  return voters.some(({ confidences }) => confidences);
}

function writeVoteFeatures(
  columns: WinnerFeatureColumns,
  firstRow: number,
  candidateSet: UtteranceCandidates,
  posteriors: Float64Array,
): void {
  const { candidatesBySlot } = candidateSet;
  // Systems that often disagree are also more often wrong together.
  const corpusError = Math.round(
    2 * Math.log2(candidateSet.computeWeightedMean(({ output }) => output.corpusError)),
  );
  const listWeight = candidateSet.computeWeightedMean(({ output }) =>
    Number(output.voters.length > 1),
  );
  const transcriberWeight = candidateSet.computeWeightedMean(({ output }) =>
    Number(output.isTranscriber),
  );
  const weights: number[] = [];
  for (let slot = 0, row = firstRow; slot < candidatesBySlot.length; slot++, row++) {
    const winner = candidateSet.findWinner(slot, posteriors);
    columns.belief[row] = winner ? posteriors[winner.row] : 1;
    columns.candidates[row] = candidatesBySlot[slot].length;
    columns.weight[row] = winner ? winner.weight : 1;
    columns.sources[row] = candidateSet.sourceCount;
    columns.disagreement[row] = candidateSet.disagreement;
    columns.corpusError[row] = corpusError;
    columns.listWeight[row] = Math.round(listWeight);
    columns.transcriberWeight[row] = Math.round(transcriberWeight);
    columns.nullWeight[row] = winner ? getNullWeight(winner) : 0;
    weights.push(columns.weight[row]);
  }
  const windowMeans = new WindowMeans(weights, 1);
  for (let slot = 0, row = firstRow; slot < candidatesBySlot.length; slot++, row++) {
    columns.weightWithin1[row] = windowMeans.computeMean(slot, 0, 1);
    columns.weightWithin3[row] = windowMeans.computeMean(slot, 0, 3);
    columns.weightWithin12[row] = windowMeans.computeMean(slot, 0, 12);
  }
}

function writeWordFeatures(
  columns: WinnerFeatureColumns,
  firstRow: number,
  candidateSet: UtteranceCandidates,
  posteriors: Float64Array,
): void {
  const { vocabulary, ngrams, keys, getPronunciation, tokenProperties } = candidateSet.statistics;
  const hasDecoderConfidences = hasConfidences(candidateSet);
  for (let slot = 0, row = firstRow; slot < candidateSet.candidatesBySlot.length; slot++, row++) {
    const winner = candidateSet.findWinner(slot, posteriors);
    const token = winner ? winner.token : candidateSet.getToken(slot, candidateSet.voters[0]);
    if (token !== Markup.Null) {
      columns.letters[row] = vocabulary.words[token].length;
      columns.uses[row] = ngrams.get(keys[token]);
      columns.isUnknownWord[row] = Number(getPronunciation?.(token) === '');
      const { zipf, hasDigit } = tokenProperties.describeToken(token);
      columns.zipf[row] = zipf;
      columns.isFiller[row] = winner ? Number(tokenProperties.describeSpeech(token).isFiller) : NaN;
      columns.hasDigit[row] = Number(hasDigit);
    }
    if (hasDecoderConfidences) {
      columns.confidence[row] = computeMeanConfidence(candidateSet, slot, winner ?? candidateSet);
    }
  }
  if (hasDecoderConfidences) {
    const confidences = columns.confidence.subarray(
      firstRow,
      firstRow + candidateSet.network.slotCount,
    );
    confidences.forEach((_, slot) => {
      const nearby = confidences
        .slice(Math.max(0, slot - 3), slot + 4)
        .filter((value) => !Number.isNaN(value));
      columns.confidenceWithin3[firstRow + slot] = sum(nearby) / nearby.length;
    });
  }
}

/** The log probability of each winning word, and of the next one, after the winners before it. */
function writeTrigramFeatures(
  columns: WinnerFeatureColumns,
  firstRow: number,
  candidateSet: UtteranceCandidates,
  posteriors: Float64Array,
): void {
  const { tokenProperties } = candidateSet.statistics;
  const { languageModel } = tokenProperties;
  let farLeft = SENTENCE_START_KEY;
  let left = SENTENCE_START_KEY;
  let previousRow: number | undefined;
  for (let slot = 0; languageModel && slot < candidateSet.network.slotCount; slot++) {
    const token = candidateSet.getToken(slot, candidateSet.getTopVoter(slot, posteriors));
    if (token !== Markup.Null) {
      const key = tokenProperties.describeToken(token).languageModelKey;
      const score = languageModel.computeLogProbability(farLeft, left, key);
      columns.trigramScore[firstRow + slot] = score;
      if (previousRow !== undefined) {
        columns.nextTrigramScore[previousRow] = score;
      }
      farLeft = left;
      left = key;
      previousRow = firstRow + slot;
    }
  }
}

function computeMeanConfidence(
  candidateSet: UtteranceCandidates,
  slot: number,
  supporters: Pick<UtteranceCandidates, 'voters'>,
): number {
  return averageOverVoters(supporters, (voter) => candidateSet.getConfidence(slot, voter));
}
