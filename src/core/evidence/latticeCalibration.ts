import { SILENCE, type Lattice } from '../formats/lattices/lattice.ts';
import { computeArcCosts, findBestPath } from '../formats/lattices/latticePaths.ts';
import { ResultCache } from '../base/resultCache.ts';

/** A lattice with the lookups that depend on no hypothesis, each computed on first use. */
export class IndexedLattice {
  readonly lattice: Lattice;
  private readonly pathsByScale = new ResultCache();
  private words: Set<number> | undefined;

  constructor(lattice: Lattice) {
    this.lattice = lattice;
  }

  hasWord(word: number): boolean {
    return (this.words ??= new Set(this.lattice.words)).has(word);
  }

  /** Returns the non-silence arcs of the best path at the acoustic `scale`. */
  getBestWordArcs(scale: number): number[] {
    const { lattice } = this;
    return this.pathsByScale.getOrCompute(scale, () => {
      const path = findBestPath(lattice, computeArcCosts(lattice, scale));
      return path.filter((arc) => lattice.words[arc] !== SILENCE);
    });
  }
}

/** A lattice, with its system's 1-best hypothesis. */
export interface DecodedLattice {
  readonly lattice: Lattice;
  readonly indexed: IndexedLattice;
  /** As the lattice's word ids. */
  readonly words: readonly number[];
  /** The midpoint time of each word; NaN where unknown. */
  readonly seconds: readonly number[];
}

/**
 * Kaldi recipes try integer language-model weights. The acoustic scale is the inverse of the
 * weight.
 */
const LANGUAGE_MODEL_WEIGHTS = [
  0.25,
  0.5,
  0.75,
  1,
  1.5,
  ...Array.from({ length: 31 }, (_, n) => n + 2),
  40,
  64,
];
/** The best paths must determine the scale to within this factor. */
const MAX_SCALE_SPREAD = 2;
/** It is low because an insertion penalty or MBR decoding makes many paths differ at any scale. */
const MIN_MATCH_FRACTION = 0.25;
const MAX_SAMPLED_ARCS = 100_000;

const STANDARD_FRAME_SHIFTS = [0.01, 0.02, 0.03, 0.04];
const FRAME_SHIFT_TOLERANCE = 0.08;

/**
 * Returns the scale at which the most best paths equal the hypothesis; undefined if it is
 * ambiguous.
 */
export function inferLatticeScale(decodedLattices: readonly DecodedLattice[]): number | undefined {
  const arcCount = decodedLattices.reduce((sum, { lattice }) => sum + lattice.words.length, 0);
  const stride = Math.ceil(arcCount / MAX_SAMPLED_ARCS);
  const sampled = decodedLattices.filter((_, index) => index % stride === 0);
  const matchCounts = LANGUAGE_MODEL_WEIGHTS.map(
    (weight) =>
      sampled.filter((decoded) =>
        matchesHypothesis(decoded.indexed.getBestWordArcs(1 / weight), decoded),
      ).length,
  );
  const maxMatchCount = Math.max(...matchCounts);
  const bestWeights = LANGUAGE_MODEL_WEIGHTS.filter(
    (_, index) => matchCounts[index] === maxMatchCount,
  );
  const isBounded =
    bestWeights[0] > LANGUAGE_MODEL_WEIGHTS[0] &&
    bestWeights[bestWeights.length - 1] < LANGUAGE_MODEL_WEIGHTS[LANGUAGE_MODEL_WEIGHTS.length - 1];
  const isNarrow = bestWeights[bestWeights.length - 1] <= MAX_SCALE_SPREAD * bestWeights[0];
  const hasEnoughMatches = maxMatchCount >= MIN_MATCH_FRACTION * sampled.length;
  return isBounded && isNarrow && hasEnoughMatches
    ? 1 / bestWeights[bestWeights.length >> 1]
    : undefined;
}

/**
 * Returns the standard frame shift, if any, that matches the median ratio of the hypothesis's
 * seconds to the best paths' frames.
 */
export function inferFrameShift(
  decodedLattices: readonly DecodedLattice[],
  scale: number,
): number | undefined {
  const ratios: number[] = [];
  for (const decoded of decodedLattices) {
    const { lattice, seconds } = decoded;
    const { times, origins, targets } = lattice;
    const path = decoded.indexed.getBestWordArcs(scale);
    if (matchesHypothesis(path, decoded)) {
      path.forEach((arc, word) =>
        ratios.push((2 * seconds[word]) / (times[origins[arc]] + times[targets[arc]])),
      );
    }
  }
  const sorted = new Float64Array(ratios.filter(Number.isFinite)).sort();
  const median = sorted[sorted.length >> 1];
  return STANDARD_FRAME_SHIFTS.find(
    (shift) => Math.abs(median / shift - 1) < FRAME_SHIFT_TOLERANCE,
  );
}

function matchesHypothesis(path: readonly number[], { lattice, words }: DecodedLattice): boolean {
  return (
    path.length === words.length && path.every((arc, index) => lattice.words[arc] === words[index])
  );
}
