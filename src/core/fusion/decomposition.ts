import type { ConfusionNetwork } from '../alignment/network/confusionNetwork.ts';

/** The terms of Audhkhasi et al. (2014) summed over slots, so that they can be pooled. */
export interface DecompositionSums {
  slots: number;
  /** Theorem 2's three terms. */
  averageError: number;
  diversity: number;
  approximateError: number;
  /** Slots in which the fused word is not the reference's. */
  fusedError: number;
  /** The fraction of hypotheses that are wrong. Theorem 3 and equation 26 ignore confidences. */
  incorrectFraction: number;
  /** The fraction of hypotheses that differ from the fused word. */
  outvotedFraction: number;
}

/**
 * Means over slots, not word error rates: approximateError = averageError - diversity.
 * Null without slots; without a reference only the diversity has a value.
 */
export interface Decomposition {
  readonly averageError: number | null;
  readonly diversity: number | null;
  readonly approximateError: number | null;
}

export interface SlotRange {
  readonly start: number;
  readonly end: number;
}

export function createEmptySums(): DecompositionSums {
  return {
    slots: 0,
    averageError: 0,
    diversity: 0,
    approximateError: 0,
    fusedError: 0,
    incorrectFraction: 0,
    outvotedFraction: 0,
  };
}

export function addSums(total: DecompositionSums, part: DecompositionSums): void {
  total.slots += part.slots;
  total.averageError += part.averageError;
  total.diversity += part.diversity;
  total.approximateError += part.approximateError;
  total.fusedError += part.fusedError;
  total.incorrectFraction += part.incorrectFraction;
  total.outvotedFraction += part.outvotedFraction;
}

export function computeDecompositionMeans(
  sums: DecompositionSums,
  hasReference: boolean,
): Decomposition {
  const mean = (sum: number): number | null => (sums.slots === 0 ? null : sum / sums.slots);
  return {
    averageError: hasReference ? mean(sums.averageError) : null,
    diversity: mean(sums.diversity),
    approximateError: hasReference ? mean(sums.approximateError) : null,
  };
}

/**
 * A hypothesis is the vector with its weight at its token: α + (1 - α) · confidence for each cell,
 * or 1 when voting by frequency. Each term is half a squared distance, computed on its own.
 * The terms about the fusion need `winners`.
 */
export function decomposeError(
  network: ConfusionNetwork,
  referenceTokens?: Int32Array,
  weights?: Float64Array,
  winners?: Int32Array,
  { start, end }: SlotRange = { start: 0, end: network.slotCount },
): DecompositionSums {
  const { width, tokens } = network;
  const sums = createEmptySums();
  const mean = new MeanVector(width);
  sums.slots = end - start;
  for (let slot = start; slot < end; slot++) {
    const firstCell = slot * width;
    const referenceToken = referenceTokens ? referenceTokens[slot] : NO_TOKEN;
    const fusedToken = winners ? tokens[firstCell + winners[slot]] : NO_TOKEN;
    mean.loadSlot(tokens, weights, firstCell);
    for (let cell = firstCell; cell < firstCell + width; cell++) {
      const token = tokens[cell];
      const weight = weights ? weights[cell] : 1;
      const norm = weight * weight;
      sums.diversity += computeHalfSquaredDistance(
        mean.squaredNorm,
        norm,
        mean.getComponent(token) * weight,
      );
      sums.averageError += computeHalfSquaredDistance(
        1,
        norm,
        token === referenceToken ? weight : 0,
      );
      sums.incorrectFraction += token === referenceToken ? 0 : 1;
      sums.outvotedFraction += token === fusedToken ? 0 : 1;
    }
    sums.approximateError += computeHalfSquaredDistance(
      1,
      mean.squaredNorm,
      mean.getComponent(referenceToken),
    );
    sums.fusedError += fusedToken === referenceToken ? 0 : 1;
  }
  // Rounding can make the diversity of unanimous slots slightly negative.
  sums.diversity = Math.max(0, sums.diversity / width);
  sums.averageError /= width;
  sums.incorrectFraction /= width;
  sums.outvotedFraction /= width;
  return sums;
}

const NO_TOKEN = -1;

/**
 * The mean vector of one slot's hypotheses. A slot has few distinct tokens, so a linear search is
 * faster than a map.
 */
class MeanVector {
  squaredNorm = 0;
  private readonly tokens: number[] = [];
  private readonly totals: number[] = [];
  private size = 0;
  private readonly width: number;

  constructor(width: number) {
    this.width = width;
  }

  loadSlot(tokens: Int32Array, weights: Float64Array | undefined, firstCell: number): void {
    const { width, totals } = this;
    this.size = 0;
    for (let cell = firstCell; cell < firstCell + width; cell++) {
      const index = this.findTokenIndex(tokens[cell]);
      if (index === this.size) {
        this.tokens[this.size++] = tokens[cell];
        totals[index] = 0;
      }
      totals[index] += weights ? weights[cell] : 1;
    }
    this.squaredNorm = 0;
    for (let index = 0; index < this.size; index++) {
      totals[index] /= width;
      this.squaredNorm += totals[index] * totals[index];
    }
  }

  getComponent(token: number): number {
    const index = this.findTokenIndex(token);
    return index < this.size ? this.totals[index] : 0;
  }

  private findTokenIndex(token: number): number {
    let index = 0;
    while (index < this.size && this.tokens[index] !== token) {
      index++;
    }
    return index;
  }
}

function computeHalfSquaredDistance(
  squaredNorm: number,
  otherSquaredNorm: number,
  product: number,
): number {
  return (squaredNorm + otherSquaredNorm) / 2 - product;
}
