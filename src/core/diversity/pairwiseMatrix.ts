import { PairwiseEditCounts } from './pairwiseEditCounts.ts';
import { createMemberGroups, sampleUtterances, type MemberGroup } from './memberGroups.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { requireEnsemble } from '../fusion/output/fusedTranscript.ts';
import { cachePerOwner } from '../base/resultCache.ts';

/**
 * Limit on words times hypothesis pairs, a few seconds of computation. Above it, utterances are
 * sampled.
 */
const MAX_COMPARED_WORDS = 40_000_000;

export interface PairwiseMatrix {
  /** The system names, or one name per rank of a single N-best list. */
  readonly names: readonly string[];
  /**
   * Edits per word. The diagonal holds the distance between the entries of one system's N-best
   * list.
   */
  readonly distances: readonly (readonly number[])[];
  /** How many utterances were compared. */
  readonly utteranceCount: number;
}

export const getMemberGroups = cachePerOwner((evaluation: Evaluation): MemberGroup[] => {
  const names = evaluation.systems.map(({ name }) => name);
  return createMemberGroups(requireEnsemble(evaluation), names);
});

export const getPairwiseEditCounts = cachePerOwner((evaluation: Evaluation) => {
  const ensemble = requireEnsemble(evaluation);
  const groups = getMemberGroups(evaluation);
  const memberCount = groups.flatMap(({ members }) => members).length;
  const pairCount = (memberCount * (memberCount + 1)) / 2;
  const utterances = sampleUtterances(ensemble, MAX_COMPARED_WORDS / pairCount);
  return { utterances, editCounts: new PairwiseEditCounts(ensemble, groups, utterances) };
});

/** Needs no reference, and builds no network. */
export function computePairwiseMatrix(evaluation: Evaluation): PairwiseMatrix {
  const { utterances, editCounts } = getPairwiseEditCounts(evaluation);
  const names = getMemberGroups(evaluation).map(({ name }) => name);
  return { names, distances: editCounts.matrix, utteranceCount: utterances.length };
}
