import { PairwiseEditCounts } from './pairwiseEditCounts.ts';
import { isSingleList, sampleUtterances, type MemberGroup } from './memberGroups.ts';
import { rankSubsets } from './subsetSearch.ts';
import type { Ensemble } from '../corpus/ensemble.ts';
import { computeFusedErrorRate } from '../fusion/ensembleSummary.ts';
import { InputError } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { requireEnsemble } from '../fusion/output/fusedTranscript.ts';
import { cachePerOwner } from '../base/resultCache.ts';
import { sum } from '../numeric/vectors.ts';
import { getMemberGroups, getPairwiseEditCounts } from './pairwiseMatrix.ts';

/** For each size, this many subsets with the lowest error rate by equation 31 are fused. */
const SUBSETS_PER_SIZE = 2;
/** Limit on words times hypotheses, over all subsets. Above it, utterances are sampled. */
const MAX_FUSED_WORDS = 12_000_000;
/** The report's limit on the words of one hypothesis, since subsets are one view of many. */
const MAX_REPORT_WORDS = 120_000;

/** With more systems, sparse trials take effect. */
const MAX_DENSE_GROUPS = 10;
const SPARSE_SIZE_RATIO = 1.5;

/** A subset of the member groups to evaluate by fusion. */
interface SubsetTrial {
  readonly groups: readonly number[];
  /**
   * Creates a new ensemble on each call, unless the subset has all groups, so that its networks are
   * not retained.
   */
  readonly getEnsemble: () => Ensemble;
}

export interface SubsetTrials {
  readonly groups: readonly MemberGroup[];
  /** The utterances on which all trials are measured. */
  readonly utterances: readonly number[];
  readonly editCounts: PairwiseEditCounts;
  /** The γ with which equation 31 is exact for the ensemble of all groups. */
  readonly gamma: number;
  /** Sorted by size. The last has all groups. */
  readonly trials: readonly SubsetTrial[];
}

export const getSubsetTrials = cachePerOwner((evaluation: Evaluation) =>
  createSubsetTrials(evaluation, false),
);

/**
 * Selects the subsets to fuse. Their networks are built lazily. Fusing them takes quadratic time in
 * the number of systems or, if `isForReport`, linear time.
 */
export function createSubsetTrials(evaluation: Evaluation, isForReport: boolean): SubsetTrials {
  if (!evaluation.reference) {
    throw InputError.fromMessage(undefined, 'Comparing ensembles needs a reference.');
  }
  const fullEnsemble = requireEnsemble(evaluation);
  const groups = getMemberGroups(evaluation);
  const groupIndices = [...groups.keys()];
  const createSubsetEnsemble = (subset: readonly number[]): Ensemble => {
    const members = subset.flatMap((group) => groups[group].members);
    return members.length === fullEnsemble.members.length
      ? fullEnsemble
      : fullEnsemble.createSubset(members);
  };
  const allGroupsEnsemble = createSubsetEnsemble(groupIndices);
  const isSparse = isForReport && groups.length > MAX_DENSE_GROUPS && !isSingleList(fullEnsemble);
  // The subsets of each size hold half the members on average; leave-one-out subsets hold nearly
  // all.
  const fullFusionCount = isSparse
    ? sum(listSparseSizes(groups.length)) / groups.length
    : groups.length * (SUBSETS_PER_SIZE / 2 + 1);
  const wordFactor = allGroupsEnsemble.members.length * fullFusionCount;
  const maxWords = Math.min(
    MAX_FUSED_WORDS / wordFactor,
    isForReport ? MAX_REPORT_WORDS : Infinity,
  );
  const utterances = sampleUtterances(fullEnsemble, maxWords);
  const pairwise = getPairwiseEditCounts(evaluation);
  const editCounts =
    pairwise.utterances.length === utterances.length
      ? pairwise.editCounts
      : new PairwiseEditCounts(fullEnsemble, groups, utterances);
  const gamma = editCounts.solveGamma(
    groupIndices,
    computeFusedErrorRate(allGroupsEnsemble, utterances) ?? 0,
  );
  const subsets = isSingleList(fullEnsemble)
    ? groupIndices.map((last) => groupIndices.slice(0, last + 1))
    : selectCandidateSubsets(groupIndices, editCounts, gamma, isSparse);
  const trials = subsets.map((subset) => ({
    groups: subset,
    getEnsemble: () =>
      subset.length === groups.length ? allGroupsEnsemble : createSubsetEnsemble(subset),
  }));
  return { groups, utterances, editCounts, gamma, trials };
}

/** Returns the sizes 2, 3, 5, 8, 12 and so on below `groupCount`, and then `groupCount`. */
function listSparseSizes(groupCount: number): number[] {
  const sizes: number[] = [];
  for (let size = 2; size < groupCount; size = Math.ceil(size * SPARSE_SIZE_RATIO)) {
    sizes.push(size);
  }
  return [...sizes, groupCount];
}

/**
 * Returns each single group, each leave-one-out subset, and the best predicted subsets of each
 * size. If `isSparse`, returns each single group and the best predicted subset of a few sizes.
 */
function selectCandidateSubsets(
  groupIndices: number[],
  editCounts: PairwiseEditCounts,
  gamma: number,
  isSparse: boolean,
): number[][] {
  const ranked = rankSubsets(groupIndices.length, (subset) =>
    editCounts.predictErrorRate(subset, gamma),
  );
  const singleGroups = groupIndices.map((group) => [group]);
  if (isSparse) {
    return [
      ...singleGroups,
      ...listSparseSizes(groupIndices.length).map((size) => ranked[size - 1][0]),
    ];
  }
  const subsets = [
    ...ranked.flatMap((subsetsOfSize) => subsetsOfSize.slice(0, SUBSETS_PER_SIZE)),
    ...singleGroups,
    ...groupIndices.map((group) => groupIndices.filter((other) => other !== group)),
  ];
  const distinct = new Map(subsets.map((subset) => [subset.join(), subset]));
  return [...distinct.values()].sort((first, second) => first.length - second.length);
}
