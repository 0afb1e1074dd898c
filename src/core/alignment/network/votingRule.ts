/** The result of the vote in each slot of a network. */
export interface Vote {
  /** A hypothesis that has the winning token, which may be the null word. */
  readonly winners: Int32Array;
  /** The rule's confidence in the winner, from 0 to 1. NaN where it has none. */
  readonly confidences: Float64Array;
}

/**
 * Decides the slots of an ensemble's networks, without the reference. The ensemble caches each
 * vote.
 */
export interface VotingRule {
  /** The display name of its confidence; undefined if that is the vote fraction. */
  readonly confidenceName?: string;
  computeVote(utterance: number): Vote;
}
