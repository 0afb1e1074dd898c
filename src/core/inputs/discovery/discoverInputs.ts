import type { FileSystem } from '../../base/fileSystem.ts';
import { getRecordingId } from '../../formats/fileNames.ts';
import { withEncoding } from '../loading/fileSystemOverrides.ts';
import { listTranscriptFiles } from '../loading/listTranscriptFiles.ts';
import { assignRoles, type FileRoles, type RoleHints } from './assignRoles.ts';
import { CandidateFinder, type FinderOptions } from './candidateFinder.ts';
import { inferRoleFromName, inferRoleFromPath, isReferenceName } from './fileRoles.ts';
import { readTranscriptHead, readTranscriptFirstLine } from './readTranscriptHead.ts';
import { withoutAliases, withoutSidecarLists } from './selectCandidates.ts';
import { SearchScope } from './searchScope.ts';
import { resolveStmRoles } from './stmRoles.ts';
import { TranscriptFingerprint } from './transcriptFingerprint.ts';

/**
 * Sibling files with at least this similarity are outputs of different systems, not different
 * recordings.
 */
const MAX_RECORDING_SIMILARITY = 0.4;

export interface DiscoveryOptions extends FinderOptions, RoleHints {
  /** No directory outside this one is searched. */
  readonly rootDirectory?: string;
  /** Files for which the user has turned Misheard off. */
  readonly ignoredPaths?: readonly string[];
  /** A system that the user viewed. An opened reference also searches near it. */
  readonly recentSystem?: string;
}

export interface DiscoveredInputs extends FileRoles {
  /** A new or removed entry in one of these may change the result. */
  readonly searchedDirectories: readonly string[];
}

/**
 * Finds the reference and the systems that match a file or directory. Never throws on invalid
 * input.
 */
export function discoverInputs(
  fileSystem: FileSystem,
  path: string,
  options: DiscoveryOptions = {},
): DiscoveredInputs {
  const scope = new SearchScope(withEncoding(fileSystem, options.encoding), options.rootDirectory);
  const roles = findRoles(new CandidateFinder(scope.fileSystem, options), path, options);
  return { ...roles, searchedDirectories: scope.listedDirectories };
}

/** A file of one recording stands for its directory, unless only the file has a counterpart. */
function findRoles(finder: CandidateFinder, path: string, options: DiscoveryOptions): FileRoles {
  const { fileSystem } = finder;
  // If the file is invalid after its head, for example during an edit, searches with the head only.
  const file = finder.readFingerprint(path) ?? readHeadFingerprint(fileSystem, path);
  if (!file) {
    const isReference = inferRoleFromPath(fileSystem, path) === 'reference';
    return {
      opened: { path, role: isReference ? 'reference' : 'system' },
      references: isReference ? [path] : [],
      undecidedFiles: [],
      systems: isReference ? [] : [path],
      excludedFiles: [],
    };
  }
  const directory = isPerRecordingFile(fileSystem, file)
    ? finder.readFingerprint(fileSystem.getParent(path))
    : undefined;
  const directoryRoles = directory && searchFrom(finder, directory, path, options);
  if (directoryRoles && isPaired(directoryRoles) && !isOneRecording(finder, options)) {
    return directoryRoles;
  }
  const fileRoles = searchFrom(finder, file, path, options);
  const standsAlone =
    isPaired(fileRoles) ||
    fileRoles.undecidedFiles.length > 0 ||
    holdsReferences(fileSystem, fileSystem.getParent(path)) ||
    (file.transcript.keyType === 'line' && directoryRoles?.systems.length === 1);
  const isChosenPair = fileRoles.references[0] === options.chosenReference;
  const prefersFile = directoryRoles && isPaired(directoryRoles) ? isChosenPair : standsAlone;
  return prefersFile || !directoryRoles ? fileRoles : directoryRoles;
}

function searchFrom(
  finder: CandidateFinder,
  head: TranscriptFingerprint,
  openedFile: string,
  options: DiscoveryOptions,
): FileRoles {
  const { path } = head.transcript;
  const role = finder.inferRole(head.transcript);
  const isReference = role === 'reference' || options.knownReferences?.includes(path);
  const matches = finder.findCandidates(head, isReference ? options.recentSystem : undefined);
  const candidates = withoutSidecarLists(finder, matches).filter(
    (candidate) => !options.ignoredPaths?.includes(candidate.path),
  );
  const opened = {
    path,
    isDirectory: path !== openedFile,
    distance: 0,
    role,
    head,
    isSimilar: true,
  };
  const files = resolveStmRoles(
    finder,
    withoutAliases(finder, [opened, ...candidates]),
    options.chosenReference,
  );
  return assignRoles(finder, files[0], files.slice(1), options);
}

function holdsReferences(fileSystem: FileSystem, directory: string): boolean {
  const entries = fileSystem.listDirectory(directory) ?? [];
  return entries.some(({ name, isDirectory }) => !isDirectory && isReferenceName(name));
}

function isPaired({ references, systems }: FileRoles): boolean {
  return references.length > 0 && systems.length > 0;
}

/** Whether the chosen reference covers one recording, and so cannot serve a directory. */
function isOneRecording(finder: CandidateFinder, { chosenReference }: RoleHints): boolean {
  return chosenReference !== undefined && !!finder.readFingerprint(chosenReference)?.isSingleText;
}

function readHeadFingerprint(
  fileSystem: FileSystem,
  path: string,
): TranscriptFingerprint | undefined {
  const head = readTranscriptHead(fileSystem, path) ?? readTranscriptFirstLine(fileSystem, path);
  return head && new TranscriptFingerprint(head);
}

/** Whether a file is named after its single recording, and its siblings are other recordings. */
function isPerRecordingFile(
  fileSystem: FileSystem,
  fileFingerprint: TranscriptFingerprint,
): boolean {
  const { path } = fileFingerprint.transcript;
  const name = fileSystem.getBaseName(path);
  const id = getRecordingId(name).toLowerCase();
  if (
    [...fileFingerprint.entriesById.keys()].some((entryId) => entryId !== id) ||
    fileSystem.listDirectory(path)
  ) {
    return false;
  }
  const files = listTranscriptFiles(fileSystem, fileSystem.getParent(path));
  const siblings = files.filter((sibling) => sibling.name !== name);
  if (siblings.length === 0 || siblings.length === files.length) {
    return false;
  }
  if (files.some((sibling) => inferRoleFromName(sibling.name) === 'reference')) {
    return false;
  }
  const siblingHead = readTranscriptHead(fileSystem, siblings[0].path);
  return (
    fileFingerprint.transcript.keyType !== 'line' ||
    (siblingHead !== undefined &&
      fileFingerprint.computePrefixSimilarity(new TranscriptFingerprint(siblingHead)) <
        MAX_RECORDING_SIMILARITY)
  );
}
