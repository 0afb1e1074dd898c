import type { HypothesisList } from '../../transcript/transcript.ts';
import { splitRank } from '../ids.ts';

/** The list that the ids `utt-1`, `utt-2`... describe, if all are of that form. */
export function createListFromRankedIds(ids: readonly string[]): HypothesisList | undefined {
  const utteranceIds: string[] = [];
  const parsedRanks: number[] = [];
  for (const id of ids) {
    const parts = splitRank(id);
    if (!parts) {
      return undefined;
    }
    utteranceIds.push(parts.utteranceId);
    parsedRanks.push(parts.rank);
  }
  return ids.length > 0 ? createRankedList(utteranceIds, (entry) => parsedRanks[entry]) : undefined;
}

/** The list in which an utterance's entries share its id, best first. */
export function createListFromRepeatedIds(ids: readonly string[]): HypothesisList {
  return createRankedList(ids, (entry) => entry);
}

/** The `[better, worse]` entry indices of each two consecutive ranks of an utterance. */
export function listAdjacentRankPairs({ utteranceIds, ranks }: HypothesisList): [number, number][] {
  const pairs: [number, number][] = [];
  for (const entries of groupEntriesByUtterance(utteranceIds, (entry) => ranks[entry])) {
    for (let rank = 1; rank < entries.length; rank++) {
      pairs.push([entries[rank - 1], entries[rank]]);
    }
  }
  return pairs;
}

export function createRankedList(
  utteranceIds: readonly string[],
  getSortKey: (entry: number) => number,
): HypothesisList {
  const ranks = new Int32Array(utteranceIds.length);
  for (const entries of groupEntriesByUtterance(utteranceIds, getSortKey)) {
    entries.forEach((entry, rank) => (ranks[entry] = rank));
  }
  return { utteranceIds, ranks };
}

function groupEntriesByUtterance(
  utteranceIds: readonly string[],
  getSortKey: (entry: number) => number,
): number[][] {
  const groups = new Map<string, number[]>();
  utteranceIds.forEach((id, entry) => {
    const entries = groups.get(id);
    if (entries) {
      entries.push(entry);
    } else {
      groups.set(id, [entry]);
    }
  });
  return Array.from(groups.values(), (entries) =>
    entries.sort((a, b) => getSortKey(a) - getSortKey(b)),
  );
}
