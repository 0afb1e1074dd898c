import type { Evaluation } from '../../../corpus/evaluation.ts';
import { isSingleList } from '../../../diversity/memberGroups.ts';
import { computePairwiseMatrix, type PairwiseMatrix } from '../../../diversity/pairwiseMatrix.ts';
import { analyzeSparseSubsets, type SubsetAnalysis } from '../../../diversity/subsetAnalysis.ts';
import {
  getDiversityPoints,
  getTheoryCheck,
  type TheoryCheck,
  type DiversityPoint,
} from '../../../diversity/theoryCheck.ts';

/** More points than this would only overlap in the scatter plot. */
const MAX_POINTS = 1500;

export interface DiversitySummary {
  readonly theory: TheoryCheck | null;
  readonly pairwise: PairwiseMatrix;
  /** Sampled evenly over the corpus. */
  readonly points: { readonly rows: readonly DiversityPoint[]; readonly total: number };
}

export interface SubsetSummary extends SubsetAnalysis {
  /** The subsets consist of ranks in one N-best list, not of systems. */
  readonly isSingleList: boolean;
}

/** Null for one hypothesis. */
export function computeDiversitySummary(evaluation: Evaluation): DiversitySummary | null {
  if (!evaluation.ensemble) {
    return null;
  }
  const allPoints = getDiversityPoints(evaluation);
  const step = Math.ceil(allPoints.length / MAX_POINTS);
  return {
    theory: getTheoryCheck(evaluation),
    pairwise: computePairwiseMatrix(evaluation),
    points: { rows: allPoints.filter((_, index) => index % step === 0), total: allPoints.length },
  };
}

/** Null for one hypothesis, and without a reference. */
export function computeSubsetSummary(evaluation: Evaluation): SubsetSummary | null {
  const { ensemble, reference } = evaluation;
  return ensemble && reference
    ? { ...analyzeSparseSubsets(evaluation), isSingleList: isSingleList(ensemble) }
    : null;
}
