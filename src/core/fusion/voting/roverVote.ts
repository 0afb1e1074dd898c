import {
  findFirstNonNullVoter,
  type ConfusionNetwork,
} from '../../alignment/network/confusionNetwork.ts';
import type { Vote } from '../../alignment/network/votingRule.ts';

/**
 * A tie goes to the word that created the slot, and then to the earliest hypothesis. The confidence
 * is the unweighted mean over the winner's voters, for every method.
 */
export function voteAsRover(
  network: ConfusionNetwork,
  scores: Float64Array,
  cellConfidences: Float64Array | undefined,
): Vote {
  const { width, slotCount, tokens } = network;
  const winners = new Int32Array(slotCount);
  const confidences = new Float64Array(slotCount);
  for (let slot = 0; slot < slotCount; slot++) {
    const start = slot * width;
    let best = findFirstNonNullVoter(network, slot);
    for (let competitor = 0; competitor < width; competitor++) {
      best = scores[start + competitor] > scores[start + best] ? competitor : best;
    }
    let sum = 0;
    let count = 0;
    for (let cell = start; cell < start + width; cell++) {
      if (tokens[cell] === tokens[start + best]) {
        sum += cellConfidences?.[cell] ?? NaN;
        count++;
      }
    }
    winners[slot] = best;
    confidences[slot] = sum / count;
  }
  return { winners, confidences };
}
