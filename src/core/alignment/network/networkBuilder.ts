import type { Address } from '../../kernels/kernel.ts';
import { HYPOTHESIS_TOKENS, Operation, REFERENCE_TOKENS } from '../alignment.ts';
import { getAlignmentKernel } from '../alignmentKernel.ts';
import { SpellingSimilarity } from '../../text/spellingSimilarity.ts';
import { NO_PROGRESS, type ProgressReporter } from '../../base/progressReporter.ts';
import {
  ABSENT,
  getTokens,
  type TokenizedTranscript,
} from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { ConfusionNetwork, ReferencedNetwork, Voter } from './confusionNetwork.ts';

const NO_TIMES = 0;

/** Aligns each hypothesis in turn with the slots built from the previous ones. */
export class NetworkBuilder {
  private readonly kernel = getAlignmentKernel();
  private readonly similarity: SpellingSimilarity;
  private readonly progress: ProgressReporter;

  constructor(vocabulary: Vocabulary, progress: ProgressReporter = NO_PROGRESS) {
    this.progress = progress;
    this.similarity = new SpellingSimilarity(vocabulary);
  }

  buildNetwork(voters: readonly Voter[], utterance: number): ConfusionNetwork {
    const { kernel } = this;
    const { wasmExports } = kernel;
    const width = voters.length;
    kernel.beginJob(this.progress, this.similarity);
    wasmExports.beginNetwork(width);
    for (const { tokenized } of voters) {
      wasmExports.addVoter(
        kernel.writeTokens(getTokens(tokenized, utterance)),
        this.putTimes(tokenized, utterance),
      );
    }
    const slotCount = wasmExports.alignVoters();
    const tokens = wasmExports.allocate(4 * slotCount * width);
    const positions = wasmExports.allocate(4 * slotCount * width);
    wasmExports.writeCells(tokens, positions);
    return {
      width,
      slotCount,
      tokens: kernel.readIntegers(tokens, slotCount * width),
      positions: kernel.readIntegers(positions, slotCount * width),
    };
  }

  /** Aligns the reference to a finished network, which it can only lengthen by empty slots. */
  withReference(network: ConfusionNetwork, reference: Int32Array): ReferencedNetwork {
    const operations = this.align(network, reference, false);
    const { width } = network;
    const slotCount = operations.length;
    const tokens = new Int32Array(slotCount * width).fill(Markup.Null);
    const positions = new Int32Array(slotCount * width).fill(ABSENT);
    const referenceTokens = new Int32Array(slotCount).fill(Markup.Null);
    const referencePositions = new Int32Array(slotCount).fill(ABSENT);
    let sourceCell = 0;
    let position = 0;
    for (let slot = 0; slot < slotCount; slot++) {
      if (operations[slot] !== Operation.Insertion) {
        for (let cell = slot * width; cell < (slot + 1) * width; cell++) {
          tokens[cell] = network.tokens[sourceCell];
          positions[cell] = network.positions[sourceCell++];
        }
      }
      if (operations[slot] !== Operation.Deletion) {
        referenceTokens[slot] = reference[position];
        referencePositions[slot] = position++;
      }
    }
    return { width, slotCount, tokens, positions, referenceTokens, referencePositions };
  }

  /** For each slot, the training target. It may be none of the slot's candidates. */
  computeTargetTokens(network: ConfusionNetwork, reference: Int32Array): Int32Array {
    const targetTokens = new Int32Array(network.slotCount).fill(Markup.Null);
    let slot = 0;
    let position = 0;
    for (const operation of this.align(network, reference, true)) {
      if (operation === Operation.Substitution) {
        targetTokens[slot] = reference[position];
      }
      slot += REFERENCE_TOKENS[operation];
      position += HYPOTHESIS_TOKENS[operation];
    }
    return targetTokens;
  }

  /** The slots are the reference side, and every pairing is a substitution. */
  private align(network: ConfusionNetwork, words: Int32Array, isOracle: boolean): Uint8Array {
    const { kernel } = this;
    const { wasmExports } = kernel;
    const { tokens, slotCount, width } = network;
    kernel.beginJob(this.progress, this.similarity);
    const cells = kernel.writeTokens(tokens);
    const codes = wasmExports.allocate(slotCount + words.length);
    const length = wasmExports.alignWithNetwork(
      cells,
      width,
      kernel.writeTokens(words),
      isOracle,
      codes,
    );
    return kernel.getByteView(codes, length);
  }

  /** Copies the midpoint time of each of the utterance's words into kernel memory. */
  private putTimes(
    { transcript, words, offsets }: TokenizedTranscript,
    utterance: number,
  ): Address {
    const { beginSeconds, durationSeconds } = transcript.words;
    if (!beginSeconds) {
      return NO_TIMES;
    }
    const tokenOffset = offsets[utterance];
    const times = this.kernel.allocateFloats(offsets[utterance + 1] - tokenOffset);
    for (let index = 0; index < times.length; index++) {
      const word = words[tokenOffset + index];
      times[index] = beginSeconds[word] + (durationSeconds?.[word] || 0) / 2;
    }
    return times.byteOffset;
  }
}
