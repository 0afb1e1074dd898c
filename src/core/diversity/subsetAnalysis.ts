import { isSingleList } from './memberGroups.ts';
import { computeFusedErrorRate } from '../fusion/ensembleSummary.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { requireEnsemble } from '../fusion/output/fusedTranscript.ts';
import { cachePerOwner } from '../base/resultCache.ts';
import { createSubsetTrials, getSubsetTrials, type SubsetTrials } from './subsetTrials.ts';

export interface SubsetResult {
  readonly names: readonly string[];
  /** The mean of its hypotheses' error rates. */
  readonly averageErrorRate: number;
  /** Predicted by equation 31. */
  readonly predictedErrorRate: number;
  readonly fusedErrorRate: number | null;
}

/**
 * The increase in error rate when a system is excluded. Negative if the system harms the fusion.
 */
export interface Contribution {
  readonly name: string;
  readonly predicted: number;
  readonly fused: number | null;
}

/** Which systems to combine; for a single N-best list, how many of its top ranks. */
export interface SubsetAnalysis {
  /** The number of utterances on which these metrics are measured. */
  readonly utteranceCount: number;
  /** The γ of equation 31, before the discount for small ensembles. */
  readonly gamma: number;
  /** Empty for a single list. */
  readonly contributions: readonly Contribution[];
  /** For each evaluated size from 1, the subset with the lowest fused error rate. */
  readonly best: readonly SubsetResult[];
  /** The best subset of any size; ties go to the smallest. */
  readonly recommended: SubsetResult;
  readonly tried: readonly SubsetResult[];
}

/** Needs a reference. */
export const analyzeSubsets = cachePerOwner((evaluation: Evaluation) =>
  runTrials(evaluation, getSubsetTrials(evaluation)),
);

/** With many systems, skips most sizes, and only predicts the contributions. */
export const analyzeSparseSubsets = cachePerOwner((evaluation: Evaluation) =>
  runTrials(evaluation, createSubsetTrials(evaluation, true)),
);

function runTrials(evaluation: Evaluation, subsetTrials: SubsetTrials): SubsetAnalysis {
  const { groups, utterances, editCounts, gamma, trials } = subsetTrials;
  const results = trials.map(({ groups: subset, getEnsemble }): SubsetResult => {
    const ensemble = getEnsemble();
    const averageErrorRate = editCounts.computeAverageErrorRate(subset);
    const hasSingleMember = ensemble.members.length === 1;
    return {
      names: subset.map((group) => groups[group].name),
      averageErrorRate,
      predictedErrorRate: editCounts.predictErrorRate(subset, gamma),
      fusedErrorRate: hasSingleMember
        ? averageErrorRate
        : computeFusedErrorRate(ensemble, utterances),
    };
  });
  const filterBySize = (size: number): SubsetResult[] =>
    results.filter(({ names }) => names.length === size);
  const [fullResult] = filterBySize(groups.length);
  const computeContribution = ({ name }: { name: string }, group: number): Contribution => {
    const otherGroups = [...groups.keys()].filter((other) => other !== group);
    const leaveOneOutResult = filterBySize(groups.length - 1).find(
      ({ names }) => !names.includes(name),
    );
    return {
      name,
      predicted: editCounts.predictErrorRate(otherGroups, gamma) - fullResult.predictedErrorRate,
      fused:
        !leaveOneOutResult || fullResult.fusedErrorRate === null
          ? null
          : leaveOneOutResult.fusedErrorRate! - fullResult.fusedErrorRate,
    };
  };
  return {
    utteranceCount: utterances.length,
    gamma,
    contributions: isSingleList(requireEnsemble(evaluation)) ? [] : groups.map(computeContribution),
    best: groups
      .map((_, index) => filterBySize(index + 1))
      .filter(({ length }) => length > 0)
      .map(findBestSubset),
    recommended: findBestSubset(results),
    tried: results,
  };
}

function findBestSubset(subsets: readonly SubsetResult[]): SubsetResult {
  return subsets.reduce((best, subset) =>
    (subset.fusedErrorRate ?? 0) < (best.fusedErrorRate ?? 0) ? subset : best,
  );
}
