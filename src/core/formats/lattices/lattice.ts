import type { Problem } from '../../base/problem.ts';

/** The word id of an arc for silence, noise or epsilon. */
export const SILENCE = -1;

/**
 * An acyclic word graph, whatever its format. Nodes are numbered in topological order, the start
 * first and the only end last; arcs are sorted by origin, and each lies on a path between the two.
 */
export interface Lattice {
  /** The time of each node, in the unit of the `LatticeSet` format. */
  readonly times: Float64Array;
  readonly origins: Int32Array;
  readonly targets: Int32Array;
  /** Indices into its set's spellings, or {@link SILENCE}. */
  readonly words: Int32Array;
  /** Negative natural logs. A path costs `graph + scale * acoustic`. */
  readonly graphCosts: Float64Array;
  readonly acousticCosts: Float64Array;
  /** As the decoder wrote them. The graph costs are then derived from them. */
  readonly posteriors?: Float64Array;
  /**
   * Whether an arc's costs apply to its word. Otherwise they are valid only when summed over whole
   * paths.
   */
  readonly hasWordCosts?: boolean;
  /** Known when the file states it. */
  readonly acousticScale?: number;
  /** Kaldi's transition ids, one for each frame, and where those of each arc begin. */
  readonly states?: { readonly ids: Int32Array; readonly starts: Int32Array };
}

/** The lattices of one file or directory. */
export interface LatticeSet {
  /** Kaldi's times are in frames, whose duration it does not record. SLF's are in seconds. */
  readonly format: 'kaldi' | 'slf';
  /** The file or directory, and the symbol table if one was needed. */
  readonly files: readonly string[];
  readonly spellings: readonly string[];
  readonly lattices: ReadonlyMap<string, Lattice>;
  /** Includes a warning for each invalid lattice that was skipped. */
  readonly problems: readonly Problem[];
}

/** Thrown for a single invalid lattice. */
export class LatticeError extends Error {}
