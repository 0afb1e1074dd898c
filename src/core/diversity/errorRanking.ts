import { computeConfidenceMetrics } from '../numeric/confidenceMetrics.ts';
import { sum } from '../numeric/vectors.ts';
import { computeRankCorrelation } from './correlation.ts';
import type { SlotSegment } from './slotSegments.ts';

const REVIEWED_FRACTIONS = [0.05, 0.1, 0.2, 0.3, 0.5];

/** How well diversity, which needs no reference, identifies the utterances with fusion errors. */
export interface ErrorRanking {
  /** Spearman's correlation between diversity and the fraction of wrong slots. */
  readonly rankCorrelation: number | null;
  /** The probability that an utterance with an error is more diverse than one without. */
  readonly auc: number | null;
  /**
   * Error recall when the most diverse utterances are reviewed first. Empty if there is no error.
   */
  readonly review: readonly ReviewPoint[];
}

interface ReviewPoint {
  /** The fraction of slots reviewed. */
  readonly reviewed: number;
  /** The fraction of errors in the reviewed slots. */
  readonly found: number;
  /** The value of `found` if the utterances were ranked by their true error. */
  readonly atBest: number;
}

export function computeErrorRanking(segments: readonly SlotSegment[]): ErrorRanking {
  // Excludes the slots that the reference adds, which would leak its deletions.
  const diversities = segments.map(
    ({ sums, originalSlotCount }) => sums.diversity / Math.max(originalSlotCount, 1),
  );
  const errors = segments.map(({ sums }) => sums.fusedError / sums.slots);
  const computeRecall = createRecallCurve(segments, diversities);
  const computeOracleRecall = createRecallCurve(segments, errors);
  return {
    rankCorrelation: computeRankCorrelation(diversities, errors),
    auc: computeConfidenceMetrics(diversities, errors.map(Math.sign)).auc,
    review: errors.some(Boolean)
      ? REVIEWED_FRACTIONS.map((reviewedFraction) => ({
          reviewed: reviewedFraction,
          found: computeRecall(reviewedFraction),
          atBest: computeOracleRecall(reviewedFraction),
        }))
      : [],
  };
}

/**
 * Returns a function from the fraction of slots reviewed, in descending `priorities`, to the
 * fraction of errors found.
 */
function createRecallCurve(
  segments: readonly SlotSegment[],
  priorities: readonly number[],
): (reviewedFraction: number) => number {
  const ordered = [...segments.keys()]
    .sort((first, second) => priorities[second] - priorities[first])
    .map((index) => segments[index].sums);
  const slotCount = sum(ordered.map(({ slots }) => slots));
  const errorCount = sum(ordered.map(({ fusedError }) => fusedError));
  return (reviewedFraction) => {
    let remainingSlots = reviewedFraction * slotCount;
    let foundErrors = 0;
    for (let index = 0; remainingSlots > 0; index++) {
      const { slots, fusedError } = ordered[index];
      foundErrors += fusedError * Math.min(1, remainingSlots / slots);
      remainingSlots -= slots;
    }
    return foundErrors / errorCount;
  };
}
