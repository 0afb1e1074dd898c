import { InputError } from '../base/problem.ts';
import { createPermutation, createSeededRandom } from '../numeric/random.ts';

export interface Folds {
  /** Less than the requested count if there are fewer groups. Cross-validation needs at least 2. */
  readonly count: number;
  /** The fold in which each item is held out. */
  readonly foldIndices: Int32Array;
}

export interface FoldOptions {
  readonly count?: number;
  readonly seed?: number;
  /** The weight of each item, such as an utterance's word count. Defaults to 1. */
  readonly sizes?: ArrayLike<number>;
}

/**
 * Assigns items to folds of approximately equal size, with each group (such as a speaker) in one
 * fold.
 */
export function createGroupedFolds(
  groupIds: ArrayLike<number | string>,
  options: FoldOptions = {},
): Folds {
  const { count: requestedCount = 5, seed = 1, sizes } = options;
  const groupSizes = new Map<number | string, number>();
  for (let item = 0; item < groupIds.length; item++) {
    const group = groupIds[item];
    groupSizes.set(group, (groupSizes.get(group) ?? 0) + (sizes?.[item] ?? 1));
  }
  const groups = [...groupSizes];
  const largestFirst = Array.from(createPermutation(groups.length, createSeededRandom(seed)))
    .map((index) => groups[index])
    .sort(([, first], [, second]) => second - first);
  const nonEmptyGroupCount = groups.filter(([, size]) => size > 0).length;
  const count = Math.max(1, Math.min(requestedCount, nonEmptyGroupCount));
  const foldSizes = new Array<number>(count).fill(0);
  const foldByGroup = new Map<number | string, number>();
  for (const [group, size] of largestFirst) {
    const smallestFold = foldSizes.indexOf(Math.min(...foldSizes));
    foldByGroup.set(group, smallestFold);
    foldSizes[smallestFold] += size;
  }
  return {
    count,
    foldIndices: Int32Array.from(Array.from(groupIds), (group) => foldByGroup.get(group)!),
  };
}

/**
 * Throws an `InputError` for `path` if no fold can be held out. `groupNoun` names the groups in the
 * plural.
 */
export function validateFoldCount({ count }: Folds, groupNoun: string, path?: string): void {
  if (count < 2) {
    throw InputError.fromMessage(
      path,
      `Cross-validation needs at least 2 ${groupNoun}; found ${count}.`,
    );
  }
}
