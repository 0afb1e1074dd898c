import type { Evaluation } from '../corpus/evaluation.ts';
import { computeDiversityResult, type DiversityResult } from './diversityResult.ts';
import { computePairwiseMatrix, type PairwiseMatrix } from './pairwiseMatrix.ts';
import { getRuleComparison, type RuleComparison } from './ruleComparison.ts';
import { analyzeSubsets, type SubsetAnalysis } from './subsetAnalysis.ts';
import {
  getDiversityPoints,
  getTheoryCheck,
  type DiversityPoint,
  type TheoryCheck,
} from './theoryCheck.ts';

export interface DiversityOptions {
  readonly details?: boolean;
  /** `subsets` and `rules` each need a reference and run many fusions. */
  readonly subsets?: boolean;
  readonly rules?: boolean;
}

/** What `misheard diversity --json` prints. */
export interface DiversityAnalysis extends DiversityResult {
  readonly utteranceCount: number;
  readonly theory: TheoryCheck | null;
  readonly pairwise: PairwiseMatrix;
  readonly subsets?: SubsetAnalysis;
  readonly votingRules?: RuleComparison;
  /** Present if `details` is set and a long recording was split into segments. */
  readonly stretches?: readonly DiversityPoint[];
}

export function analyzeDiversity(
  evaluation: Evaluation,
  options: DiversityOptions = {},
): DiversityAnalysis {
  const points = options.details ? getDiversityPoints(evaluation) : [];
  return {
    ...computeDiversityResult(evaluation, options.details ?? false),
    utteranceCount: evaluation.utteranceIds.length,
    theory: getTheoryCheck(evaluation),
    pairwise: computePairwiseMatrix(evaluation),
    subsets: options.subsets ? analyzeSubsets(evaluation) : undefined,
    votingRules: options.rules ? getRuleComparison(evaluation) : undefined,
    stretches: points.some(({ firstSlot }) => firstSlot > 0) ? points : undefined,
  };
}
