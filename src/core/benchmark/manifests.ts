import type { FileSystem } from '../base/fileSystem.ts';
import { getStem } from '../formats/fileNames.ts';
import { splitPath, DEFAULT_SET_NAME, type TestSet } from './testSets.ts';

/** The Open ASR Leaderboard's file names. */
const LEADERBOARD_NAME = /^MODEL_(.+)_DATASET_(.+)$/;

/**
 * Groups manifests into test sets: by the leaderboard's names, or else by `getReferenceKey`, which
 * is equal for equal references. What the paths of a set share names it, and the rest names the system.
 */
export function groupManifests(
  fileSystem: FileSystem,
  paths: readonly string[],
  getReferenceKey: (path: string) => string,
): TestSet[] {
  const matches = paths.map((path) => LEADERBOARD_NAME.exec(getStem(path)));
  if (matches.every((match) => match !== null)) {
    const groups = Map.groupBy(paths.keys(), (index) => matches[index][2]);
    return Array.from(groups, ([name, indices]) => ({
      name,
      references: [],
      systems: indices.map((index) => ({ name: matches[index][1], path: paths[index] })),
    }));
  }
  const words = paths.map((path) => [
    ...splitPath(fileSystem, fileSystem.getParent(path)),
    ...getStem(path).split(/[_.]/),
  ]);
  const commonWords = findSharedWords(words);
  const groups = [...Map.groupBy(paths.keys(), (index) => getReferenceKey(paths[index])).values()];
  const setWords = groups.map((indices) => findSharedWords(indices.map((index) => words[index])));
  // A set with one system shares all its words, so the systems of the other sets tell them apart.
  const systemWords = new Set(
    groups.flatMap((indices, group) =>
      indices.flatMap((index) => words[index].filter((word) => !setWords[group].includes(word))),
    ),
  );
  return groups.map((indices, group) => ({
    name:
      setWords[group]
        .filter((word) => !commonWords.includes(word) && !systemWords.has(word))
        .join('_') || DEFAULT_SET_NAME,
    references: [],
    systems: indices.map((index) => ({
      name:
        words[index].filter((word) => systemWords.has(word)).join('_') ||
        (commonWords.at(-1) ?? 'system'),
      path: paths[index],
    })),
  }));
}

function findSharedWords(wordLists: readonly string[][]): string[] {
  return wordLists[0].filter((word) => wordLists.every((words) => words.includes(word)));
}
