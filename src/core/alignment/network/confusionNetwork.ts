import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';

/**
 * The hypotheses for one utterance, aligned into a row of slots (the cohort sets of Audhkhasi et
 * al., 2014). Both arrays hold hypothesis `h` of slot `s` at `s * width + h`.
 */
export interface ConfusionNetwork {
  /** The number of hypotheses. */
  readonly width: number;
  readonly slotCount: number;
  /** `Markup.Null` where the hypothesis has no word. */
  readonly tokens: Int32Array;
  /** The token's index within its hypothesis for this utterance, or `ABSENT`. */
  readonly positions: Int32Array;
}

/** A network with the aligned reference token of each slot. */
export interface ReferencedNetwork extends ConfusionNetwork {
  readonly referenceTokens: Int32Array;
  readonly referencePositions: Int32Array;
}

/** For each cell, how many hypotheses have the same token in that slot, itself included. */
export function countVotes({ width, tokens }: ConfusionNetwork): Int32Array {
  const votes = new Int32Array(tokens.length);
  for (let start = 0; start < tokens.length; start += width) {
    const end = start + width;
    for (let cell = start; cell < end; cell++) {
      if (votes[cell] > 0) {
        continue;
      }
      let count = 0;
      for (let other = cell; other < end; other++) {
        count += tokens[other] === tokens[cell] ? 1 : 0;
      }
      for (let other = cell; other < end; other++) {
        votes[other] = tokens[other] === tokens[cell] ? count : votes[other];
      }
    }
  }
  return votes;
}

export interface Voter {
  readonly tokenized: TokenizedTranscript;
}

/** Aligns the voters' words for one utterance. Every slot holds at least one word. */
export interface NetworkFactory {
  buildNetwork(voters: readonly Voter[], utterance: number): ConfusionNetwork;
}

/**
 * For each slot of a referenced network, its index in the network without the reference; `ABSENT`
 * if the reference added it.
 */
export function mapToOriginalSlots({ width, slotCount, positions }: ConfusionNetwork): Int32Array {
  const originalSlots = new Int32Array(slotCount).fill(ABSENT);
  let next = 0;
  for (let slot = 0; slot < slotCount; slot++) {
    for (let cell = slot * width; cell < (slot + 1) * width; cell++) {
      if (positions[cell] !== ABSENT) {
        originalSlots[slot] = next++;
        break;
      }
    }
  }
  return originalSlots;
}

/** The words that a vote chose, without the nulls. */
export function getWinningTokens(
  { tokens, width }: ConfusionNetwork,
  winners: Int32Array,
): Int32Array {
  const winningTokens = new Int32Array(winners.length);
  let length = 0;
  for (let slot = 0; slot < winners.length; slot++) {
    const token = tokens[slot * width + winners[slot]];
    if (token !== Markup.Null) {
      winningTokens[length++] = token;
    }
  }
  return winningTokens.subarray(0, length);
}

/** The first hypothesis that has a word in the slot, which must hold one. */
export function findFirstNonNullVoter({ tokens, width }: ConfusionNetwork, slot: number): number {
  let voter = 0;
  while (tokens[slot * width + voter] === Markup.Null) {
    voter++;
  }
  return voter;
}
