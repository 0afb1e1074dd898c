import { NO_PROGRESS, type ProgressReporter } from '../base/progressReporter.ts';
import { alignmentCode } from '../kernels/compiled.js';
import {
  createSharedKernel,
  type Address,
  type Instantiate,
  type KernelExports,
} from '../kernels/kernel.ts';
import { SpellingSimilarity } from '../text/spellingSimilarity.ts';
import { Vocabulary } from '../transcript/vocabulary.ts';

/** See src/assembly/alignment/index.ts. */
interface AlignmentExports extends KernelExports {
  allocate(byteCount: number): Address;
  releaseAll(): void;
  clearSketchCache(): void;
  createTokens(ids: Address, length: number): Address;
  createUtterances(ids: Address, offsets: Address): Address;
  alignPair(
    reference: Address,
    hypothesis: Address,
    usesSimilarity: boolean,
    codes: Address,
  ): number;
  computeDistance(reference: Address, hypothesis: Address): number;
  alignUtterances(
    references: Address,
    hypotheses: Address,
    count: number,
    usesSimilarity: boolean,
    codes: Address,
    offsets: Address,
  ): void;
  findCrossingColumn(
    reference: Address,
    hypothesis: Address,
    row: number,
    maxGapCount: number,
  ): number;
  beginNetwork(voterCount: number): void;
  addVoter(tokens: Address, times: Address): void;
  alignVoters(): number;
  writeCells(tokens: Address, positions: Address): void;
  alignWithNetwork(
    cells: Address,
    voterCount: number,
    tokens: Address,
    isOracle: boolean,
    codes: Address,
  ): number;
}

/** Moves arrays into and out of the kernel, which does one job at a time. */
class AlignmentKernel {
  readonly wasmExports: AlignmentExports;
  private progress = NO_PROGRESS;
  private similarity = new SpellingSimilarity(new Vocabulary());
  private bytes = new Uint8Array(0);
  private integers = new Int32Array(0);
  private floats = new Float64Array(0);

  constructor(instantiate: Instantiate<AlignmentExports>) {
    const getWord = (token: number): string => this.similarity.vocabulary.words[token];
    this.wasmExports = instantiate({
      getLetterMask: (token: number) => this.similarity.getLetterMask(token),
      getLetterPairMask: (token: number) => this.similarity.getLetterPairMask(token),
      hasPrefix: (token: number, prefix: number) => getWord(token).startsWith(getWord(prefix)),
      sortsBefore: (first: number, second: number) => getWord(first) < getWord(second),
      reportProgress: (fraction: number) => this.progress.report('Aligning', fraction),
    });
  }

  /** Invalidates the addresses of the previous job. */
  beginJob(progress: ProgressReporter, similarity: SpellingSimilarity | undefined): void {
    this.progress = progress;
    if (similarity && similarity.vocabulary !== this.similarity.vocabulary) {
      this.similarity = similarity;
      this.wasmExports.clearSketchCache();
    }
    this.wasmExports.releaseAll();
  }

  writeIntegers(values: Int32Array): Address {
    const address = this.wasmExports.allocate(4 * values.length);
    this.refreshViews().integers.set(values, address >>> 2);
    return address;
  }

  writeTokens(tokens: Int32Array): Address {
    return this.wasmExports.createTokens(this.writeIntegers(tokens), tokens.length);
  }

  /** Returns a writable view that is valid until the next allocation. */
  allocateFloats(length: number): Float64Array {
    const first = this.wasmExports.allocate(8 * length) >>> 3;
    return this.refreshViews().floats.subarray(first, first + length);
  }

  /** Returns a view that the next job of any caller overwrites. */
  getByteView(address: Address, length: number): Uint8Array {
    return this.refreshViews().bytes.subarray(address >>> 0, (address >>> 0) + length);
  }

  /** Returns a copy. */
  readIntegers(address: Address, length: number): Int32Array {
    return this.refreshViews().integers.slice(address >>> 2, (address >>> 2) + length);
  }

  /** Recreates the views if growing the memory has detached them. */
  private refreshViews(): this {
    if (this.bytes.length === 0) {
      const { buffer } = this.wasmExports.memory;
      this.bytes = new Uint8Array(buffer);
      this.integers = new Int32Array(buffer);
      this.floats = new Float64Array(buffer);
    }
    return this;
  }
}

export const getAlignmentKernel = createSharedKernel(
  alignmentCode,
  (instantiate: Instantiate<AlignmentExports>) => new AlignmentKernel(instantiate),
);
