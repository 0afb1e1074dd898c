import { ensureCapacity } from '../base/ensureCapacity.ts';
import { NO_PROGRESS, type ProgressReporter } from '../base/progressReporter.ts';
import type { SpellingSimilarity } from '../text/spellingSimilarity.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { Alignment } from './alignment.ts';
import { getAlignmentKernel } from './alignmentKernel.ts';

/** The utterances from `first` up to `end`. */
export interface UtteranceRange {
  readonly first: number;
  readonly end: number;
}

export function getRangeTokens(
  { tokens, offsets }: TokenizedTranscript,
  { first, end }: UtteranceRange,
): Int32Array {
  return tokens.subarray(offsets[first], offsets[end]);
}

/**
 * Finds an alignment with the minimum number of errors, and among those one with many correct
 * words. With `similarity`, substitutions pair the words with the most similar spellings.
 */
export class Aligner {
  private readonly kernel = getAlignmentKernel();
  private buffer = new Uint8Array(0);
  private readonly progress: ProgressReporter;
  private readonly similarity: SpellingSimilarity | undefined;

  constructor(progress: ProgressReporter = NO_PROGRESS, similarity?: SpellingSimilarity) {
    this.progress = progress;
    this.similarity = similarity;
  }

  /** The result is overwritten by the next call. */
  align(reference: Int32Array, hypothesis: Int32Array): Uint8Array {
    this.buffer = ensureCapacity(this.buffer, reference.length + hypothesis.length);
    return this.buffer.subarray(0, this.alignInto(reference, hypothesis, this.buffer, 0));
  }

  /** Returns only the number of errors. It is faster than `align` on unrelated sequences. */
  computeDistance(reference: Int32Array, hypothesis: Int32Array): number {
    const { kernel } = this;
    kernel.beginJob(this.progress, undefined);
    return kernel.wasmExports.computeDistance(
      kernel.writeTokens(reference),
      kernel.writeTokens(hypothesis),
    );
  }

  /**
   * `output` needs capacity for the lengths of both sequences after `start`. Returns the end offset
   * of the written operations.
   */
  alignInto(
    reference: Int32Array,
    hypothesis: Int32Array,
    output: Uint8Array,
    start: number,
  ): number {
    const { kernel, similarity } = this;
    kernel.beginJob(this.progress, similarity);
    const codesAddress = kernel.wasmExports.allocate(reference.length + hypothesis.length);
    const referenceAddress = kernel.writeTokens(reference);
    const hypothesisAddress = kernel.writeTokens(hypothesis);
    const length = kernel.wasmExports.alignPair(
      referenceAddress,
      hypothesisAddress,
      similarity !== undefined,
      codesAddress,
    );
    output.set(kernel.getByteView(codesAddress, length), start);
    return start + length;
  }

  /**
   * Writes the operations of the utterances in `range` to `alignment`, much faster than one call
   * per utterance.
   */
  alignRange(alignment: Alignment, range: UtteranceRange): void {
    const { kernel, similarity } = this;
    const { wasmExports } = kernel;
    const { reference, hypothesis, operations, offsets } = alignment;
    const { first, end } = range;
    const writeUtterances = (tokenized: TokenizedTranscript): number =>
      wasmExports.createUtterances(
        kernel.writeIntegers(getRangeTokens(tokenized, range)),
        kernel.writeIntegers(tokenized.offsets.subarray(first, end + 1)),
      );
    kernel.beginJob(this.progress, similarity);
    const utteranceCount = end - first;
    const capacity =
      getRangeTokens(reference, range).length + getRangeTokens(hypothesis, range).length;
    const codesAddress = wasmExports.allocate(capacity);
    const offsetsAddress = kernel.writeIntegers(offsets.subarray(first, end + 1));
    wasmExports.alignUtterances(
      writeUtterances(reference),
      writeUtterances(hypothesis),
      utteranceCount,
      !!similarity,
      codesAddress,
      offsetsAddress,
    );
    offsets.set(kernel.readIntegers(offsetsAddress, utteranceCount + 1), first);
    operations.set(kernel.getByteView(codesAddress, offsets[end] - offsets[first]), offsets[first]);
  }
}
