import { ensureCapacity } from '../../base/ensureCapacity.ts';
import type { Settings } from '../../settings/settings.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import type { ConfusionNetwork } from '../../alignment/network/confusionNetwork.ts';
import type { Vote } from '../../alignment/network/votingRule.ts';
import { WrittenWords } from './writtenWords.ts';

/** The winning tokens of one utterance, by their index in the fusion, and their voters. */
export class FusedUtterance {
  utterance = ABSENT;
  length = 0;
  readonly voters: WrittenWords[] = [];
  private readonly writtenWordsByTranscript = new Map<TokenizedTranscript, WrittenWords>();
  private tokens: Int32Array = new Int32Array(0);
  private slots: Int32Array = new Int32Array(0);
  private vote: Vote | undefined;
  /** For each token and voter. */
  private alignedPositions: Int32Array = new Int32Array(0);
  private votedPositions: Int32Array = new Int32Array(0);
  private readonly ensemble: Ensemble;

  constructor(ensemble: Ensemble, settings: Settings) {
    this.ensemble = ensemble;
    for (const { tokenized } of ensemble.members) {
      this.writtenWordsByTranscript.set(
        tokenized,
        new WrittenWords(tokenized, ensemble.inputs.vocabulary, settings),
      );
    }
  }

  loadUtterance(utterance: number): void {
    const { ensemble } = this;
    const members = ensemble.getVoters(utterance);
    this.utterance = utterance;
    for (let voter = 0; voter < members.length; voter++) {
      this.voters[voter] = this.writtenWordsByTranscript.get(members[voter].tokenized)!;
    }
    this.voters.length = members.length;
    const network = ensemble.getNetwork(utterance);
    this.tokens = ensureCapacity(this.tokens, network.slotCount);
    this.slots = ensureCapacity(this.slots, network.slotCount);
    this.alignedPositions = ensureCapacity(this.alignedPositions, network.tokens.length);
    this.votedPositions = ensureCapacity(this.votedPositions, network.tokens.length);
    this.vote = ensemble.getVote(utterance, network);
    this.collectWinners(network, this.vote);
  }

  getToken(index: number): number {
    return this.tokens[index];
  }

  /** The first call may make the rule compute its confidences, which is slow. */
  getConfidence(index: number): number {
    return this.vote!.confidences[this.slots[index]];
  }

  /** The position in the voter's transcript of its token in this token's slot, or `ABSENT`. */
  getAlignedPosition(index: number, voter: number): number {
    return this.alignedPositions[index * this.voters.length + voter];
  }

  /**
   * The position of this token in the voter's transcript; `ABSENT` if it voted for another token.
   */
  getVotedPosition(index: number, voter: number): number {
    return this.votedPositions[index * this.voters.length + voter];
  }

  /**
   * The length of the voter's run that starts at `index`, if all its tokens won consecutively;
   * otherwise 0.
   */
  getIntactRunLength(index: number, voter: number): number {
    const { first, end } = this.voters[voter].seek(this.getVotedPosition(index, voter));
    for (let offset = 0; offset < end - first; offset++) {
      if (
        index + offset === this.length ||
        this.getVotedPosition(index + offset, voter) !== first + offset
      ) {
        return 0;
      }
    }
    return end - first;
  }

  private collectWinners(
    { width, slotCount, tokens, positions }: ConfusionNetwork,
    vote: Vote,
  ): void {
    const { alignedPositions, votedPositions, voters, utterance } = this;
    let length = 0;
    for (let slot = 0; slot < slotCount; slot++) {
      const token = tokens[slot * width + vote.winners[slot]];
      if (token === Markup.Null) {
        continue;
      }
      for (let voter = 0; voter < width; voter++) {
        const cell = slot * width + voter;
        const position = voters[voter].tokenized.offsets[utterance] + positions[cell];
        alignedPositions[length * width + voter] = positions[cell] === ABSENT ? ABSENT : position;
        votedPositions[length * width + voter] = tokens[cell] === token ? position : ABSENT;
      }
      this.tokens[length] = token;
      this.slots[length++] = slot;
    }
    this.length = length;
  }
}
