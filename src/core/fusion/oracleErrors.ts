import { Markup } from '../transcript/transcript.ts';
import type { ReferencedNetwork } from '../alignment/network/confusionNetwork.ts';

/**
 * The maximum distance, in reference words, between a path and the network's alignment with the
 * reference.
 */
const BAND_RADIUS = 16;

/** The minimum errors of any path through `network`: a lower bound for every voting rule. */
export function countOracleErrors(network: ReferencedNetwork): number {
  const { width, slotCount, tokens, referenceTokens } = network;
  const referenceWords = referenceTokens.filter((token) => token !== Markup.Null);
  // Indexed by the number of reference words consumed. Cells outside the band have a prohibitive
  // cost.
  const costs = new Int32Array(referenceWords.length + 1).fill(slotCount + referenceWords.length);
  for (let column = 0; column <= Math.min(BAND_RADIUS, referenceWords.length); column++) {
    costs[column] = column;
  }
  const candidates: number[] = [];
  let consumedWords = 0;
  let firstColumn = 0;
  for (let slot = 0; slot < slotCount; slot++) {
    candidates.length = 0;
    for (let cell = slot * width; cell < (slot + 1) * width; cell++) {
      if (!candidates.includes(tokens[cell])) {
        candidates.push(tokens[cell]);
      }
    }
    consumedWords += referenceTokens[slot] === Markup.Null ? 0 : 1;
    const lastColumn = Math.min(consumedWords + BAND_RADIUS, referenceWords.length);
    const skipCost = candidates.includes(Markup.Null) ? 0 : 1;
    let diagonal = costs[firstColumn];
    costs[firstColumn] += skipCost;
    for (let column = firstColumn + 1; column <= lastColumn; column++) {
      const substitutionCost =
        diagonal + computeMismatchCost(candidates, referenceWords[column - 1]);
      diagonal = costs[column];
      costs[column] = Math.min(substitutionCost, diagonal + skipCost, costs[column - 1] + 1);
    }
    firstColumn = Math.max(consumedWords - BAND_RADIUS, 0);
  }
  return costs[referenceWords.length];
}

function computeMismatchCost(candidates: readonly number[], token: number): number {
  for (let index = 0; index < candidates.length; index++) {
    if (candidates[index] === token) {
      return 0;
    }
  }
  return 1;
}
