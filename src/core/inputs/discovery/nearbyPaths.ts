import type { DirectoryEntry, FileSystem } from '../../base/fileSystem.ts';
import { isIgnoredFile } from '../../formats/fileNames.ts';
import { mayBeTranscript, inferRoleFromName } from './fileRoles.ts';

const MAX_FILES_PER_DIRECTORY = 60;
const MAX_SUBDIRECTORIES = 30;
const MAX_CANDIDATES = 250;
/** Deep enough to get from `exp/tri3/decode/scoring_kaldi/penalty_0.0/10.txt` to `data`. */
const MAX_ANCESTORS = 6;
const MAX_PARALLEL_DEPTH = 3;
const DATA_DIRECTORIES = [['data'], ['dump', 'raw']];
const IGNORED_DIRECTORY = /^(node_modules|__pycache__|venv|logs?|logdir|split\d+(utt)?)$/;

export interface NearbyPath {
  readonly path: string;
  readonly isDirectory: boolean;
  /** 0 for the same directory. */
  readonly distance: number;
}

/** Up to `MAX_CANDIDATES` files and directories that may match `path`, by ascending `distance`. */
export function findNearbyPaths(fileSystem: FileSystem, path: string): NearbyPath[] {
  const nearbyByPath = new Map<string, NearbyPath>();
  for (const nearbyPath of walkNearbyPaths(fileSystem, path)) {
    if (!nearbyByPath.has(nearbyPath.path) && !isSamePath(fileSystem, nearbyPath.path, path)) {
      nearbyByPath.set(nearbyPath.path, nearbyPath);
    }
    if (nearbyByPath.size >= MAX_CANDIDATES) {
      break;
    }
  }
  return [...nearbyByPath.values()].sort((first, second) => first.distance - second.distance);
}

export function isSamePath(fileSystem: FileSystem, first: string, second: string): boolean {
  return (
    fileSystem.getBaseName(first) === fileSystem.getBaseName(second) &&
    fileSystem.getParent(first) === fileSystem.getParent(second)
  );
}

/** Yields the likeliest directories first, because the search stops at `MAX_CANDIDATES` paths. */
function* walkNearbyPaths(fileSystem: FileSystem, path: string): Generator<NearbyPath> {
  const ancestors = listAncestors(fileSystem, path);
  const [directory, parent] = ancestors;
  const toNearbyPaths = (distance: number, entries: readonly DirectoryEntry[]): NearbyPath[] =>
    entries.map((entry) => ({ path: entry.path, isDirectory: entry.isDirectory, distance }));
  const children = listCandidateDirectories(fileSystem, directory).filter(
    (child) => !isSamePath(fileSystem, child.path, path),
  );
  const siblings =
    parent === undefined
      ? []
      : listCandidateDirectories(fileSystem, parent, fileSystem.getBaseName(directory));

  yield* toNearbyPaths(0, [...listCandidateFiles(fileSystem, directory), ...children]);
  // A directory of recordings may contain the directory of their references.
  yield* toNearbyPaths(1, listCandidateDirectories(fileSystem, path));
  if (parent !== undefined) {
    yield* toNearbyPaths(1, [...listCandidateFiles(fileSystem, parent), ...siblings]);
  }
  const relativeSegments = [fileSystem.getBaseName(path)];
  for (const [level, ancestor] of ancestors.entries()) {
    for (const dataDirectory of DATA_DIRECTORIES.flatMap((names) =>
      findDescendant(fileSystem, ancestor, names),
    )) {
      const datasets = listCandidateDirectories(fileSystem, dataDirectory.path);
      yield* toNearbyPaths(
        level + 2,
        datasets.flatMap((dataset) => findDescendant(fileSystem, dataset.path, ['text'])),
      );
    }
    if (level === 2 || level === 3) {
      const files = listCandidateFiles(fileSystem, ancestor);
      yield* toNearbyPaths(
        level + 1,
        files.filter(({ name }) => inferRoleFromName(name) === 'reference'),
      );
    }
    if (level > 0 && level <= MAX_PARALLEL_DEPTH) {
      // The same file of another experiment: `exp/*/decode_test/text`.
      const currentName = fileSystem.getBaseName(ancestors[level - 1]);
      const otherExperiments = listCandidateDirectories(fileSystem, ancestor, currentName);
      yield* toNearbyPaths(
        level + 1,
        otherExperiments.flatMap((experiment) =>
          findDescendant(fileSystem, experiment.path, relativeSegments),
        ),
      );
      relativeSegments.unshift(currentName);
    }
  }
  for (const child of children) {
    yield* toNearbyPaths(1, listCandidateFiles(fileSystem, child.path));
  }
  for (const sibling of siblings) {
    yield* toNearbyPaths(2, listCandidateFiles(fileSystem, sibling.path));
  }
}

/** The parent directory of `path`, then its ancestors. */
function listAncestors(fileSystem: FileSystem, path: string): string[] {
  const ancestors = [fileSystem.getParent(path)];
  while (ancestors.length < MAX_ANCESTORS) {
    const parent = fileSystem.getParent(ancestors[ancestors.length - 1]);
    if (ancestors.includes(parent)) {
      break;
    }
    ancestors.push(parent);
  }
  return ancestors;
}

function findDescendant(
  fileSystem: FileSystem,
  directory: string,
  [name, ...rest]: string[],
): DirectoryEntry[] {
  const entry = fileSystem.listDirectory(directory)?.find((candidate) => candidate.name === name);
  if (!entry) {
    return [];
  }
  return rest.length > 0 ? findDescendant(fileSystem, entry.path, rest) : [entry];
}

function listCandidateFiles(fileSystem: FileSystem, directory: string): DirectoryEntry[] {
  const entries = fileSystem.listDirectory(directory) ?? [];
  const files = entries.filter(({ name, isDirectory }) => !isDirectory && mayBeTranscript(name));
  return selectLikeliestEntries(files, MAX_FILES_PER_DIRECTORY);
}

function listCandidateDirectories(
  fileSystem: FileSystem,
  directory: string,
  excludedName?: string,
): DirectoryEntry[] {
  const directories = (fileSystem.listDirectory(directory) ?? []).filter(
    ({ name, isDirectory }) =>
      isDirectory && name !== excludedName && !isIgnoredFile(name) && !IGNORED_DIRECTORY.test(name),
  );
  return selectLikeliestEntries(directories, MAX_SUBDIRECTORIES);
}

/** Returns at most `limit` entries, preferring names that state a role, references first. */
function selectLikeliestEntries(entries: DirectoryEntry[], limit: number): DirectoryEntry[] {
  if (entries.length <= limit) {
    return entries;
  }
  const roles = entries.map(({ name }) => inferRoleFromName(name));
  return ['reference', 'transcript', 'hypothesis', undefined]
    .flatMap((role) => entries.filter((_, index) => roles[index] === role))
    .slice(0, limit);
}
