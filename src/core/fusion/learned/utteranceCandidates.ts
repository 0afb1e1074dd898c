import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { ConfusionNetwork } from '../../alignment/network/confusionNetwork.ts';
import type { EnsembleStatistics } from './ensembleStatistics.ts';
import type { WeightedOutput, Voter } from './outputWeights.ts';

/** A voter with its weights in one utterance. */
export interface WeightedVoter extends Voter {
  readonly output: WeightedOutput;
  readonly outputIndex: number;
  /**
   * Its fraction of one vote, which is divided among its N-best list and its source's near-copies.
   */
  readonly votes: number;
  /** `votes` weighted by reliability, normalised to sum to 1 over all voters. */
  readonly weight: number;
  /** The weight with which its tokens were added to the corpus n-gram counts. */
  readonly ngramWeight: number;
}

/** A token, possibly null, that some but not all voters have in a slot. */
export class SlotCandidate {
  readonly voters: WeightedVoter[];
  weight: number;
  /** The other candidate of the slot with the highest weight. */
  competitor: SlotCandidate = this;
  readonly candidateSet: UtteranceCandidates;
  readonly slot: number;
  readonly token: number;
  /** Its index among the candidates of all utterances in the batch. */
  readonly row: number;
  /** Its voter with the highest weight. */
  readonly topVoter: WeightedVoter;

  constructor(
    candidateSet: UtteranceCandidates,
    slot: number,
    token: number,
    row: number,
    topVoter: WeightedVoter,
  ) {
    this.candidateSet = candidateSet;
    this.slot = slot;
    this.token = token;
    this.row = row;
    this.topVoter = topVoter;
    this.voters = [topVoter];
    this.weight = topVoter.weight;
  }
}

const UNANIMOUS: readonly SlotCandidate[] = [];

/** The candidates of all slots of one utterance. */
export class UtteranceCandidates {
  /** Sorted by descending weight. */
  readonly voters: readonly WeightedVoter[];
  /**
   * The sum of `votes`. Rounded, because the exact value would let the trees identify the corpus.
   */
  readonly sourceCount: number;
  /** The weighted mean of the voters' `utteranceError`. */
  readonly disagreement: number;
  readonly candidates: SlotCandidate[] = [];
  /** For each slot, its candidates: none if it is unanimous. */
  readonly candidatesBySlot: (readonly SlotCandidate[])[] = [];
  /** For each cell, how many words its hypothesis has in earlier slots. */
  private wordCounts: Int32Array | undefined;
  readonly statistics: EnsembleStatistics;
  readonly utterance: number;
  readonly network: ConfusionNetwork;
  private readonly firstRow: number;

  constructor(
    statistics: EnsembleStatistics,
    utterance: number,
    network: ConfusionNetwork,
    firstRow: number,
  ) {
    this.statistics = statistics;
    this.utterance = utterance;
    this.network = network;
    this.firstRow = firstRow;
    this.voters = createWeightedVoters(statistics.outputs[utterance]);
    this.sourceCount = Math.round(this.voters.reduce((sum, { votes }) => sum + votes, 0));
    this.disagreement = this.computeWeightedMean(({ output }) => output.utteranceError);
    for (let slot = 0; slot < network.slotCount; slot++) {
      this.candidatesBySlot.push(
        isUnanimous(network, slot) ? UNANIMOUS : this.createSlotCandidates(slot),
      );
    }
  }

  /** The mean of `getValue` over the voters, weighted by `weight`. */
  computeWeightedMean(getValue: (voter: WeightedVoter) => number): number {
    return this.voters.reduce((sum, voter) => sum + voter.weight * getValue(voter), 0);
  }

  getToken(slot: number, voter: WeightedVoter): number {
    return this.network.tokens[slot * this.network.width + voter.column];
  }

  /** The voter's nearest word in an earlier slot, or the null word. */
  getPreviousToken(slot: number, voter: WeightedVoter): number {
    const count = this.countPrecedingWords(slot, voter);
    return count > 0 ? voter.tokens[count - 1] : Markup.Null;
  }

  getNextToken(slot: number, voter: WeightedVoter): number {
    const position =
      this.countPrecedingWords(slot, voter) + Number(this.getToken(slot, voter) !== Markup.Null);
    return position < voter.tokens.length ? voter.tokens[position] : Markup.Null;
  }

  /** The decoder's confidence in the voter's word, or NaN. */
  getConfidence(slot: number, voter: WeightedVoter): number {
    const position = this.network.positions[slot * this.network.width + voter.column];
    return position === ABSENT ? NaN : (voter.confidences?.()[position] ?? NaN);
  }

  /** The candidate with the highest posterior; undefined if the slot is unanimous. */
  findWinner(slot: number, posteriors: Float64Array): SlotCandidate | undefined {
    const slotCandidates = this.candidatesBySlot[slot];
    let winner: SlotCandidate | undefined;
    for (let index = 0; index < slotCandidates.length; index++) {
      if (!winner || posteriors[slotCandidates[index].row] > posteriors[winner.row]) {
        winner = slotCandidates[index];
      }
    }
    return winner;
  }

  /** The highest-weighted voter for the token with the highest posterior. */
  getTopVoter(slot: number, posteriors: Float64Array): WeightedVoter {
    return this.findWinner(slot, posteriors)?.topVoter ?? this.voters[0];
  }

  countPrecedingWords(slot: number, { column }: WeightedVoter): number {
    this.wordCounts ??= countWords(this.network);
    return this.wordCounts[slot * this.network.width + column];
  }

  private createSlotCandidates(slot: number): SlotCandidate[] {
    const slotCandidates: SlotCandidate[] = [];
    for (const voter of this.voters) {
      const token = this.getToken(slot, voter);
      const existing = slotCandidates.find((candidate) => candidate.token === token);
      if (existing) {
        existing.voters.push(voter);
        existing.weight += voter.weight;
      } else {
        const row = this.firstRow + this.candidates.length;
        const candidate = new SlotCandidate(this, slot, token, row, voter);
        slotCandidates.push(candidate);
        this.candidates.push(candidate);
      }
    }
    for (const candidate of slotCandidates) {
      for (const other of slotCandidates) {
        const hasHigherWeight =
          candidate.competitor === candidate || other.weight > candidate.competitor.weight;
        if (other !== candidate && hasHigherWeight) {
          candidate.competitor = other;
        }
      }
    }
    return slotCandidates;
  }
}

/** Numbers the candidates' rows consecutively over `utterances`. */
export function createCandidateSets(
  statistics: EnsembleStatistics,
  utterances: readonly number[],
): UtteranceCandidates[] {
  let rowCount = 0;
  return utterances.map((utterance) => {
    const network = statistics.getNetwork(utterance);
    const candidateSet = new UtteranceCandidates(statistics, utterance, network, rowCount);
    rowCount += candidateSet.candidates.length;
    return candidateSet;
  });
}

function isUnanimous({ width, tokens }: ConfusionNetwork, slot: number): boolean {
  for (let cell = slot * width + 1; cell < (slot + 1) * width; cell++) {
    if (tokens[cell] !== tokens[cell - 1]) {
      return false;
    }
  }
  return true;
}

function countWords({ width, tokens }: ConfusionNetwork): Int32Array {
  const counts = new Int32Array(tokens.length);
  for (let cell = width; cell < tokens.length; cell++) {
    counts[cell] = counts[cell - width] + Number(tokens[cell - width] !== Markup.Null);
  }
  return counts;
}

/** The entry's posterior or, for a list without scores, 1 / (rank + 1). */
function computeListWeight({ rank, posterior }: Voter): number {
  return Number.isNaN(posterior) ? 1 / (rank + 1) : posterior + 1e-6 / (rank + 1);
}

function createWeightedVoters(outputs: readonly WeightedOutput[]): WeightedVoter[] {
  const weightedVoters: WeightedVoter[] = [];
  outputs.forEach((output, outputIndex) => {
    const listTotal = output.voters.reduce((sum, voter) => sum + computeListWeight(voter), 0);
    output.voters.forEach((voter, index) => {
      const { column, tokens, rank, posterior, confidences } = voter;
      if (column !== ABSENT) {
        weightedVoters.push({
          column,
          tokens,
          rank,
          posterior,
          confidences,
          output,
          outputIndex,
          votes: (output.votes * computeListWeight(voter)) / listTotal,
          weight: (output.weight * computeListWeight(voter)) / listTotal,
          ngramWeight: index === 0 ? output.weight : 0,
        });
      }
    });
  });
  return weightedVoters.sort((a, b) => b.weight - a.weight);
}
