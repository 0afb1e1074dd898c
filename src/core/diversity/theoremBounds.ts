import type { SlotSegment } from './slotSegments.ts';

/** Prevents rounding from violating a bound that is met exactly. */
const TOLERANCE = 1e-9;

interface Bound {
  /** For the corpus, as a mean over slots. */
  readonly value: number;
  /** The fraction of utterances on which the bound holds. */
  readonly holdsOn: number;
}

/** Bounds on the fraction of slots in which the fused word is wrong. */
interface Bounds {
  readonly lower: Bound;
  readonly upper: Bound;
}

export interface TheoremBounds {
  /** Equations 12 and 13, from the approximate error. */
  readonly theorem1: Bounds;
  /** Equations 19 and 18, from the average error less the diversity about the fused word. */
  readonly theorem3: Bounds;
}

/** `segments` must not be empty, and each segment must have at least one slot. */
export function computeTheoremBounds(
  segments: readonly SlotSegment[],
  alpha: number,
): TheoremBounds {
  const computeGap = ({ sums, voterCount }: SlotSegment): number =>
    sums.slots * (1 - (alpha * alpha) / voterCount);
  const createBounds = (
    computeLower: (segment: SlotSegment) => number,
    gapFraction: number,
  ): Bounds => ({
    lower: computeBound(segments, computeLower, -1),
    upper: computeBound(
      segments,
      (segment) => computeLower(segment) + gapFraction * computeGap(segment),
      1,
    ),
  });
  return {
    theorem1: createBounds(({ sums }) => sums.approximateError, 1 / 2),
    theorem3: createBounds(({ sums }) => sums.incorrectFraction - sums.outvotedFraction, 1),
  };
}

function computeBound(
  segments: readonly SlotSegment[],
  computeSum: (segment: SlotSegment) => number,
  side: -1 | 1,
): Bound {
  let total = 0;
  let slotCount = 0;
  let satisfiedCount = 0;
  for (const segment of segments) {
    const bound = computeSum(segment);
    total += bound;
    slotCount += segment.sums.slots;
    satisfiedCount += side * (bound - segment.sums.fusedError) >= -TOLERANCE ? 1 : 0;
  }
  return { value: total / slotCount, holdsOn: satisfiedCount / segments.length };
}
