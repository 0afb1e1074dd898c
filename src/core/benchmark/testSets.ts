import type { FileSystem, DirectoryEntry } from '../base/fileSystem.ts';
import { UsageError, InputError, type Problem } from '../base/problem.ts';
import { isIgnoredFile, getExtension } from '../formats/fileNames.ts';
import {
  isReferenceName,
  mayBeTranscript,
  inferRoleFromName,
} from '../inputs/discovery/fileRoles.ts';
import { findNbestSystemStem, listTranscriptFiles } from '../inputs/loading/listTranscriptFiles.ts';
import { nameSystems } from '../inputs/loading/systemNames.ts';
import type { Project } from '../settings/project.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import { isStoredRunOrModel } from './storedRun.ts';

export interface TestSet {
  readonly name: string;
  /** Empty if each system's file holds its own reference. */
  readonly references: readonly string[];
  readonly systems: readonly TestSetSystem[];
  /** They override the project's settings. */
  readonly settings?: ExplicitSettings;
}

export interface TestSetSystem {
  readonly name: string;
  readonly path: string;
  /** A subdirectory of a test set may hold anything, so it is no error if it is no system. */
  readonly isOptional?: boolean;
}

export const DEFAULT_SET_NAME = 'test';

/** How far below a named directory its test sets may be. */
const MAX_DEPTH = 3;

export interface FoundTestSets {
  readonly testSets: TestSet[];
  /** Files that must hold their own references. */
  readonly manifests: string[];
  readonly problems: Problem[];
}

/** Returns the test sets that `misheard.json` names. */
export function listProjectTestSets(
  fileSystem: FileSystem,
  project: Project | undefined,
): TestSet[] {
  const { references = [], systems, testSets } = project ?? {};
  const definitions: Project['testSets'] =
    testSets ?? (systems && { [DEFAULT_SET_NAME]: { references, systems } });
  if (!definitions) {
    throw new UsageError('name directories or manifests, or add "testSets" to misheard.json');
  }
  return Object.entries(definitions).map(([name, definition]) => {
    return { ...definition, name, systems: nameTestSetSystems(fileSystem, definition.systems) };
  });
}

/** A directory with a reference is a test set. Any other directory is searched for those, and for manifests. */
export function findTestSets(fileSystem: FileSystem, paths: readonly string[]): FoundTestSets {
  const found: FoundTestSets = { testSets: [], manifests: [], problems: [] };
  const visit = (path: string, depth: number): void => {
    const entries = fileSystem.listDirectory(path)?.filter(({ name }) => !isIgnoredFile(name));
    if (!entries) {
      found.manifests.push(path);
      return;
    }
    const candidates = entries.filter(
      ({ name, path: entryPath, isDirectory }) =>
        isDirectory || (isSystemFile(name) && !isStoredRunOrModel(fileSystem, entryPath)),
    );
    const references = candidates.filter(({ name }) => isReferenceName(name));
    if (references.length > 0) {
      const systems = candidates.filter((entry) => !references.includes(entry));
      found.testSets.push(createTestSet(fileSystem, path, references, systems, found.problems));
      return;
    }
    const foundCount = found.testSets.length + found.manifests.length;
    for (const entry of candidates.filter(({ isDirectory }) => !isDirectory || depth < MAX_DEPTH)) {
      visit(entry.path, depth + 1);
    }
    if (found.testSets.length + found.manifests.length === foundCount && depth <= 1) {
      found.problems.push({ severity: 'warning', file: path, message: 'holds no test set.' });
    }
  };
  paths.forEach((path) => visit(path, 0));
  const names = nameByDifference(found.testSets.map(({ name }) => splitPath(fileSystem, name)));
  const testSets = found.testSets.map((testSet, index) => ({ ...testSet, name: names[index] }));
  return { ...found, testSets };
}

function isSystemFile(name: string): boolean {
  return mayBeTranscript(name) && findNbestSystemStem(name) === undefined;
}

function createTestSet(
  fileSystem: FileSystem,
  directory: string,
  references: readonly DirectoryEntry[],
  entries: readonly DirectoryEntry[],
  problems: Problem[],
): TestSet {
  // A CTM omits the utterances in which nothing was said.
  const preferred = references.filter(({ name }) => getExtension(name) !== '.ctm');
  const [reference, ...otherReferences] = preferred.length > 0 ? preferred : references;
  if (otherReferences.length > 0) {
    const names = references.map(({ name }) => name).join(', ');
    throw InputError.fromMessage(
      directory,
      `holds several references: ${names}. List those to use under "testSets" in misheard.json.`,
    );
  }
  for (const { path } of references.filter((entry) => entry !== reference)) {
    problems.push({
      severity: 'warning',
      file: path,
      message: `is left out: the reference is ${reference.name}.`,
    });
  }
  const isSystem = ({ path, isDirectory }: DirectoryEntry): boolean => {
    const files = isDirectory ? listTranscriptFiles(fileSystem, path) : undefined;
    return (
      !files ||
      (files.length > 0 && !files.some(({ name }) => inferRoleFromName(name) === 'reference'))
    );
  };
  const systemEntries = entries.filter(isSystem);
  for (const { path } of entries.filter((entry) => !systemEntries.includes(entry))) {
    problems.push({
      severity: 'warning',
      file: path,
      message: "is left out: it does not hold one system's transcripts.",
    });
  }
  const systems = nameTestSetSystems(
    fileSystem,
    systemEntries.map(({ path }) => path),
  );
  return {
    name: directory,
    references: [reference.path],
    systems: systems.map((system, index) => ({
      ...system,
      isOptional: systemEntries[index].isDirectory,
    })),
  };
}

function nameTestSetSystems(
  fileSystem: FileSystem,
  paths: readonly string[] | Readonly<Record<string, string>>,
): TestSetSystem[] {
  if (!Array.isArray(paths)) {
    return Object.entries(paths).map(([name, path]) => ({ name, path }));
  }
  const pathList = paths as readonly string[];
  return nameSystems(fileSystem, pathList).map((name, index) => ({ name, path: pathList[index] }));
}

/** Returns the names of `path` and of all its ancestors, outermost first. */
export function splitPath(fileSystem: FileSystem, path: string): string[] {
  const parent = fileSystem.getParent(path);
  return parent === path ? [] : [...splitPath(fileSystem, parent), fileSystem.getBaseName(path)];
}

/** Names each path by its parts below those that all share. A single path keeps its last part. */
function nameByDifference(paths: readonly string[][]): string[] {
  const maxLength = paths.length > 0 ? Math.min(...paths.map(({ length }) => length - 1)) : 0;
  let sharedLength = 0;
  while (
    sharedLength < maxLength &&
    paths.every((parts) => parts[sharedLength] === paths[0][sharedLength])
  ) {
    sharedLength++;
  }
  return paths.map((parts) => parts.slice(sharedLength).join('/'));
}
