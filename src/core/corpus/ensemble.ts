import { ResultCache } from '../base/resultCache.ts';
import { Operation, convertToSteps } from '../alignment/alignment.ts';
import { isPlain, type Scorer } from '../alignment/scorer.ts';
import { findPreviousIndices, haveSameTokens } from '../transcript/previousResult.ts';
import { validateHypothesisCount } from '../transcript/inputLimits.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import { ABSENT, getPhrase, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../transcript/vocabulary.ts';
import {
  mapToOriginalSlots,
  getWinningTokens,
  type ConfusionNetwork,
  type NetworkFactory,
  type ReferencedNetwork,
} from '../alignment/network/confusionNetwork.ts';
import { NetworkBuilder } from '../alignment/network/networkBuilder.ts';
import { voteByFrequency } from '../alignment/network/voting.ts';
import type { Vote, VotingRule } from '../alignment/network/votingRule.ts';

/** One voter: a system, or one rank of a system's N-best lists. */
export interface Member {
  readonly name: string;
  /** The index of its system in the evaluation. */
  readonly system: number;
  /** Its rank in the N-best list, from 0. */
  readonly rank: number;
  readonly tokenized: TokenizedTranscript;
}

/** The voting configuration of an ensemble, shared with its subsets. */
export interface Voting {
  /** The weight of votes against confidence. */
  readonly alpha: number;
  /**
   * Returns a confidence for each cell of `network`, which may be the referenced network. Undefined
   * if there are none.
   */
  computeConfidences(
    ensemble: Ensemble,
    utterance: number,
    network: ConfusionNetwork,
  ): Float64Array | undefined;
  /** Called once for each ensemble, at its first vote. */
  createRule(ensemble: Ensemble): VotingRule;
}

export interface EnsembleInputs {
  readonly members: readonly Member[];
  readonly utteranceIds: readonly string[];
  readonly reference: TokenizedTranscript | undefined;
  readonly vocabulary: Vocabulary;
  readonly scorer: Scorer;
  readonly progress: ProgressReporter;
  readonly networkFactory: NetworkFactory;
  readonly voting: Voting;
}

/** The hypotheses that are fused, and their networks, each built when it is first needed. */
export class Ensemble {
  readonly cache = new ResultCache();
  readonly members: readonly Member[];
  private readonly hasLists: boolean;
  private readonly builder: NetworkBuilder;
  private networks: (ConfusionNetwork | undefined)[];
  private referencedNetworks: (ReferencedNetwork | undefined)[];
  private readonly votes: (Vote | undefined)[];
  private cachedRule: VotingRule | undefined;
  readonly inputs: EnsembleInputs;

  constructor(inputs: EnsembleInputs, previous?: Ensemble) {
    this.inputs = inputs;
    validateHypothesisCount(inputs.members.length);
    this.members = inputs.members;
    this.hasLists = this.members.some(({ rank }) => rank > 0);
    this.builder = new NetworkBuilder(inputs.vocabulary, inputs.progress);
    this.networks = inputs.utteranceIds.map(() => undefined);
    this.referencedNetworks = inputs.utteranceIds.map(() => undefined);
    this.votes = inputs.utteranceIds.map(() => undefined);
    if (previous?.members.length === this.members.length) {
      this.reuseUnchangedNetworks(previous);
    }
  }

  get rule(): VotingRule {
    return (this.cachedRule ??= this.inputs.voting.createRule(this));
  }

  /**
   * Creates an ensemble of `memberIndices` with separate networks. Members keep their `system` and
   * `rank`.
   */
  createSubset(memberIndices: readonly number[]): Ensemble {
    const members = memberIndices.map((index) => this.members[index]);
    return new Ensemble({ ...this.inputs, members });
  }

  /** Returns an ensemble that shares this one's network caches and uses `voting`. */
  withVoting(voting: Voting): Ensemble {
    const copy = new Ensemble({ ...this.inputs, voting });
    copy.networks = this.networks;
    copy.referencedNetworks = this.referencedNetworks;
    return copy;
  }

  /**
   * Returns the members in the utterance's network, in column order. A system that lacks the
   * utterance votes for null words; ranks beyond the end of an N-best list do not vote.
   */
  getVoters(utterance: number): readonly Member[] {
    const { members } = this;
    return this.hasLists ? members.filter((member) => isVoter(member, utterance)) : members;
  }

  getNetwork(utterance: number): ConfusionNetwork {
    const { networks, inputs } = this;
    return (networks[utterance] ??= inputs.networkFactory.buildNetwork(
      this.getVoters(utterance),
      utterance,
    ));
  }

  getReferencedNetwork(utterance: number): ReferencedNetwork | undefined {
    const { reference } = this.inputs;
    return (this.referencedNetworks[utterance] ??=
      reference && this.addReference(reference, utterance));
  }

  getFusedTokens(utterance: number): Int32Array {
    return getWinningTokens(this.getNetwork(utterance), this.getVote(utterance).winners);
  }

  /** The slots that a reference adds hold no word, so both networks give the same words. */
  getVote(utterance: number, network: ConfusionNetwork = this.getNetwork(utterance)): Vote {
    const vote = (this.votes[utterance] ??= this.rule.computeVote(utterance));
    if (network.slotCount === vote.winners.length) {
      return vote;
    }
    const originalSlots = mapToOriginalSlots(network);
    return {
      winners: originalSlots.map((slot) => vote.winners[slot] ?? 0),
      confidences: Float64Array.from(originalSlots, (slot) => vote.confidences[slot] ?? 1),
    };
  }

  /** For each cell α + (1 − α) · confidence: the length of its vector in Theorem 2. */
  computeWeights(
    utterance: number,
    network: ConfusionNetwork = this.getNetwork(utterance),
  ): Float64Array {
    const { voting } = this.inputs;
    const { alpha } = voting;
    const confidences = alpha < 1 ? voting.computeConfidences(this, utterance, network) : undefined;
    return (
      confidences?.map((confidence) => alpha + (1 - alpha) * confidence) ??
      new Float64Array(network.tokens.length).fill(1)
    );
  }

  /** Resolves the reference's alternations and optional words to best match the majority vote. */
  private addReference(reference: TokenizedTranscript, utterance: number): ReferencedNetwork {
    const phrase = getPhrase(reference, utterance);
    const network = this.getNetwork(utterance);
    if (isPlain(phrase)) {
      return this.builder.withReference(network, phrase.tokens);
    }
    const ranks = this.getVoters(utterance).map(({ rank }) => rank);
    const { winners } = voteByFrequency(network, ranks, this.inputs.vocabulary);
    const operations = this.inputs.scorer.score(phrase, {
      tokens: getWinningTokens(network, winners),
    });
    const positions = convertToSteps(operations)
      .filter((step) => step.operation !== Operation.Correct || step.hypothesis !== ABSENT)
      .map((step) => step.reference)
      .filter((position) => position !== ABSENT);
    const referenceTokens = Int32Array.from(positions, (position) => phrase.tokens[position]);
    const referenced = this.builder.withReference(network, referenceTokens);
    const referencePositions = referenced.referencePositions.map(
      (index) => positions[index] ?? ABSENT,
    );
    return { ...referenced, referencePositions };
  }

  private reuseUnchangedNetworks(previous: Ensemble): void {
    const { reference, utteranceIds } = this.inputs;
    const previousReference = previous.inputs.reference;
    findPreviousIndices(utteranceIds, previous.inputs.utteranceIds).forEach(
      (previousUtterance, utterance) => {
        const isUnchanged = (member: Member, index: number): boolean =>
          isVoter(member, utterance) === isVoter(previous.members[index], previousUtterance) &&
          haveSameTokens(
            member.tokenized,
            utterance,
            previous.members[index].tokenized,
            previousUtterance,
          ) &&
          haveSameTimes(
            member.tokenized,
            utterance,
            previous.members[index].tokenized,
            previousUtterance,
          );
        if (
          previousUtterance === ABSENT ||
          !previous.networks[previousUtterance] ||
          !this.members.every(isUnchanged)
        ) {
          return;
        }
        this.networks[utterance] = previous.networks[previousUtterance];
        if (
          reference &&
          previousReference &&
          haveSameTokens(reference, utterance, previousReference, previousUtterance)
        ) {
          this.referencedNetworks[utterance] = previous.referencedNetworks[previousUtterance];
        }
      },
    );
  }
}

function isVoter({ rank, tokenized }: Member, utterance: number): boolean {
  return rank === 0 || tokenized.entries[utterance] !== ABSENT;
}

/** The two utterances must have the same number of tokens. */
function haveSameTimes(
  tokenized: TokenizedTranscript,
  utterance: number,
  previous: TokenizedTranscript,
  previousUtterance: number,
): boolean {
  const shift = previous.offsets[previousUtterance] - tokenized.offsets[utterance];
  return (['beginSeconds', 'durationSeconds'] as const).every((column) => {
    const times = tokenized.transcript.words[column];
    const previousTimes = previous.transcript.words[column];
    if (!times || !previousTimes) {
      return times === previousTimes;
    }
    for (
      let token = tokenized.offsets[utterance];
      token < tokenized.offsets[utterance + 1];
      token++
    ) {
      if (!Object.is(times[tokenized.words[token]], previousTimes[previous.words[token + shift]])) {
        return false;
      }
    }
    return true;
  });
}
