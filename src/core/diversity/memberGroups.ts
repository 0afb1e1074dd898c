import { sum } from '../numeric/vectors.ts';
import type { Ensemble } from '../corpus/ensemble.ts';

/** For a single N-best list, only this many top ranks become groups. */
const MAX_RANKS = 20;

/**
 * Members that are included or excluded together: a system, or one rank of a single N-best list.
 */
export interface MemberGroup {
  readonly name: string;
  /** Indices into the ensemble's members. */
  readonly members: readonly number[];
}

export function isSingleList({ members }: Ensemble): boolean {
  return members.every(({ system }) => system === members[0].system);
}

export function createMemberGroups(
  ensemble: Ensemble,
  systemNames: readonly string[],
): MemberGroup[] {
  const { members } = ensemble;
  if (isSingleList(ensemble)) {
    return members.slice(0, MAX_RANKS).map(({ name }, index) => ({ name, members: [index] }));
  }
  return systemNames.map((name, system) => ({
    name,
    members: [...members.keys()].filter((index) => members[index].system === system),
  }));
}

/** Returns all utterances, or an evenly spaced sample with about `maxWords` words. */
export function sampleUtterances({ members, inputs }: Ensemble, maxWords: number): number[] {
  const topRankedMembers = members.filter(({ rank }) => rank === 0);
  const wordCount =
    sum(topRankedMembers.map(({ tokenized }) => tokenized.tokens.length)) / topRankedMembers.length;
  const utteranceCount = inputs.utteranceIds.length;
  const length = Math.min(
    utteranceCount,
    Math.ceil((utteranceCount * maxWords) / Math.max(wordCount, 1)),
  );
  return Array.from({ length }, (_, index) =>
    Math.floor(((index + 0.5) * utteranceCount) / length),
  );
}
