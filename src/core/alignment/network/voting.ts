import { Markup } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { countVotes, findFirstNonNullVoter, type ConfusionNetwork } from './confusionNetwork.ts';
import type { Vote } from './votingRule.ts';

/** Scores this close differ only by the order in which they were added. */
const TIE_TOLERANCE = 1e-12;

/** `average` is the rule of Audhkhasi et al. (2014); the last three are those of NIST's rover. */
export type Formula = 'frequency' | 'average' | 'meth1' | 'avgconf' | 'maxconf';

/** The inputs of the vote on one utterance. */
export interface VoteInput {
  readonly network: ConfusionNetwork;
  /** For each cell, nulls included. Without them only the votes count. */
  readonly confidences?: Float64Array;
  /** For each hypothesis; 1 if absent. */
  readonly weights?: readonly number[];
}

/** For each cell, the score of its token: α · vote fraction + (1 − α) · confidence term. */
export function scoreCells(input: VoteInput, formula: Formula, alpha: number): Float64Array {
  const { network, confidences, weights } = input;
  const { width, tokens } = network;
  const totalWeight = weights?.reduce((sum, weight) => sum + weight, 0) ?? width;
  const scores = new Float64Array(tokens.length).fill(NaN);
  for (let start = 0; start < tokens.length; start += width) {
    const slotConfidenceSum =
      confidences && formula === 'avgconf'
        ? sumSlotConfidences(input, confidences, start / width)
        : 0;
    for (let first = 0; first < width; first++) {
      if (!Number.isNaN(scores[start + first])) {
        continue;
      }
      const token = tokens[start + first];
      let votes = 0;
      let confidenceSum = 0;
      let maxConfidence = 0;
      for (let voter = first; voter < width; voter++) {
        const weight = weights?.[voter] ?? 1;
        if (tokens[start + voter] === token && weight > 0) {
          const confidence = confidences?.[start + voter] ?? 0;
          votes += weight;
          confidenceSum += weight * confidence;
          maxConfidence = Math.max(maxConfidence, confidence);
        }
      }
      const voteFraction = votes / totalWeight || 0;
      let score = voteFraction;
      if (confidences && formula !== 'frequency') {
        const term =
          formula === 'maxconf'
            ? maxConfidence
            : confidenceSum / (formula === 'meth1' ? votes : totalWeight);
        // rover's ties depend on the order of these operations.
        const weighted =
          formula === 'avgconf'
            ? ((1 - alpha) * confidenceSum) / slotConfidenceSum
            : (1 - alpha) * term;
        score = alpha * voteFraction + (weighted || 0);
      }
      for (let cell = start + first; cell < start + width; cell++) {
        scores[cell] = tokens[cell] === token ? score : scores[cell];
      }
    }
  }
  return scores;
}

/**
 * Sums the confidences of `slot` in NIST rover's order, starting with the word that created the
 * slot.
 */
function sumSlotConfidences(
  { network, weights }: VoteInput,
  confidences: Float64Array,
  slot: number,
): number {
  const start = slot * network.width;
  const firstVoter = findFirstNonNullVoter(network, slot);
  let confidenceSum = (weights?.[firstVoter] ?? 1) * confidences[start + firstVoter];
  for (let voter = 0; voter < network.width; voter++) {
    confidenceSum +=
      voter === firstVoter ? 0 : (weights?.[voter] ?? 1) * confidences[start + voter];
  }
  return confidenceSum;
}

/**
 * The highest score wins. Ties go to the token with more votes, then to a word over the null word,
 * since systems delete more often than they insert, then to the hypothesis that agrees most with
 * the others over the utterance, then to the better N-best rank, then to the longer word.
 */
export function voteByScores(
  network: ConfusionNetwork,
  scores: Float64Array,
  ranks: readonly number[],
  { words }: Vocabulary,
): Vote {
  const { width, slotCount, tokens } = network;
  const votes = countVotes(network);
  const agreement = new Int32Array(width);
  for (let cell = 0; cell < votes.length; cell++) {
    agreement[cell % width] += votes[cell];
  }
  const countWords = (cell: number): number => (tokens[cell] === Markup.Null ? 0 : 1);
  const winners = new Int32Array(slotCount);
  const confidences = new Float64Array(slotCount);
  for (let slot = 0; slot < slotCount; slot++) {
    const start = slot * width;
    let best = 0;
    for (let competitor = 1; competitor < width; competitor++) {
      const margin = scores[start + competitor] - scores[start + best];
      const comparison =
        (Math.abs(margin) > TIE_TOLERANCE ? margin : 0) ||
        votes[start + competitor] - votes[start + best] ||
        countWords(start + competitor) - countWords(start + best) ||
        agreement[competitor] - agreement[best] ||
        ranks[best] - ranks[competitor] ||
        compareSpellings(words[tokens[start + competitor]], words[tokens[start + best]]);
      best = comparison > 0 ? competitor : best;
    }
    winners[slot] = best;
    confidences[slot] = scores[start + best];
  }
  return { winners, confidences };
}

export function voteByFrequency(
  network: ConfusionNetwork,
  ranks: readonly number[],
  vocabulary: Vocabulary,
): Vote {
  return voteByScores(network, scoreCells({ network }, 'frequency', 1), ranks, vocabulary);
}

function compareSpellings(first: string, second: string): number {
  return first.length - second.length || Number(first < second);
}
