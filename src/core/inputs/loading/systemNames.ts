import type { FileSystem } from '../../base/fileSystem.ts';
import { getStem } from '../../formats/fileNames.ts';

/**
 * Names each system by its stem, disambiguated by the nearest directories that differ, or by the
 * extension.
 */
export function nameSystems(fileSystem: FileSystem, paths: readonly string[]): string[] {
  const stems = paths.map((path) => getStem(fileSystem.getBaseName(path)));
  const ancestorNames = paths.map((path) => listAncestorNames(fileSystem, path));
  const names = paths.map((path, index) => {
    const currentAncestors = ancestorNames[index];
    const conflictingAncestors = ancestorNames.filter(
      (_, otherIndex) => otherIndex !== index && stems[otherIndex] === stems[index],
    );
    const depths = conflictingAncestors.map((otherAncestors) =>
      findDistinguishingDepth(currentAncestors, otherAncestors),
    );
    const differsOnlyByExtension = (otherPath: string, otherIndex: number): boolean =>
      otherPath !== path &&
      stems[otherIndex] === stems[index] &&
      ancestorNames[otherIndex].join('/') === currentAncestors.join('/');
    const name = paths.some(differsOnlyByExtension) ? fileSystem.getBaseName(path) : stems[index];
    return [...currentAncestors.slice(0, Math.max(0, ...depths)).reverse(), name].join('/');
  });
  return names.map((name, index) => {
    const duplicateCount = names.slice(0, index).filter((otherName) => otherName === name).length;
    return duplicateCount > 0 ? `${name} (${duplicateCount + 1})` : name;
  });
}

/** Nearest first. */
export function listAncestorNames(fileSystem: FileSystem, path: string): string[] {
  const names: string[] = [];
  let directory = fileSystem.getParent(path);
  while (fileSystem.getParent(directory) !== directory) {
    names.push(fileSystem.getBaseName(directory));
    directory = fileSystem.getParent(directory);
  }
  return names;
}

/**
 * The number of directory names in `currentAncestors` needed to distinguish it from
 * `otherAncestors`.
 */
function findDistinguishingDepth(
  currentAncestors: readonly string[],
  otherAncestors: readonly string[],
): number {
  return currentAncestors.findIndex((name, depth) => name !== otherAncestors[depth]) + 1;
}
