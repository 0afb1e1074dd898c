import { ignoreInputError } from '../../base/catchInputError.ts';
import type { DirectoryEntry, FileSystem } from '../../base/fileSystem.ts';
import { getStem } from '../../formats/fileNames.ts';
import { createFileSample, type FileSample } from '../../formats/fileSample.ts';
import { detectFormat } from '../../formats/formatRegistry.ts';
import { startsWithJson } from '../../formats/json/jsonDocuments.ts';
import { plainLinesFormat } from '../../formats/readers/plainText.ts';
import { tableFormat } from '../../formats/readers/table.ts';
import { withOverrides } from '../loading/fileSystemOverrides.ts';
import { discoverInputs, type DiscoveryOptions } from './discoverInputs.ts';
import { readParsableHead, SPEECH_KEY } from './fileHead.ts';
import {
  hasTranscriptOnlyExtension,
  inferRoleFromName,
  isTranscriptWord,
  splitStemWords,
  mayBeTranscript,
  mayHaveCounterpart,
} from './fileRoles.ts';
import { findSpeechEvidence, KEYED_TEXT_FORMATS } from './speechEvidence.ts';

const TRUNCATED_FILE_LENGTH = 4096;
const MAX_DIRECTORY_ENTRIES = 12;

/**
 * Whether a file is a hypothesis or reference transcript: either its own head shows that, or a
 * nearby file has the same speech.
 */
export function isTranscriptFile(
  fileSystem: FileSystem,
  path: string,
  options: DiscoveryOptions = {},
): boolean {
  const name = fileSystem.getBaseName(path);
  if (hasTranscriptOnlyExtension(name)) {
    return true;
  }
  const isTranscript = (): boolean => {
    const sample = createFileSample({ path, text: readParsableHead(fileSystem, path) });
    const evidence = findSpeechEvidence(sample);
    if (evidence !== 'inconclusive') {
      return evidence === 'speech';
    }
    const mayPair =
      isStructured(sample) || mayHaveCounterpart(name, listNearbyNames(fileSystem, path));
    return (
      (mayPair || options.chosenReference !== undefined) &&
      hasCounterpart(fileSystem, sample, options)
    );
  };
  return mayBeTranscript(name) && (ignoreInputError(isTranscript) ?? false);
}

/**
 * Uses only the file's name and head. If false, `isTranscriptFile` is true only where
 * `mayHaveCounterpart` is.
 */
export function hasTranscriptHead(fileSystem: FileSystem, path: string): boolean {
  const checkHead = (): boolean => {
    const head = fileSystem.readHead(path, TRUNCATED_FILE_LENGTH);
    if (startsWithJson(head)) {
      return SPEECH_KEY.test(head);
    }
    const text = readParsableHead(fileSystem, path, TRUNCATED_FILE_LENGTH);
    const sample = createFileSample({ path, text });
    return detectFormat(sample) === tableFormat
      ? findSpeechEvidence(sample) === 'speech'
      : isStructured(sample);
  };
  return hasTranscriptOnlyExtension(path) || (ignoreInputError(checkHead) ?? false);
}

function isStructured(sample: FileSample): boolean {
  return detectFormat(sample) !== plainLinesFormat;
}

function listNearbyNames(fileSystem: FileSystem, path: string): string[] {
  const directory = fileSystem.getParent(path);
  return [directory, fileSystem.getParent(directory)].flatMap(
    (searchDirectory) => fileSystem.listDirectory(searchDirectory)?.map(({ name }) => name) ?? [],
  );
}

/** A second system counts only if ids link it, since any two drafts of a text are similar. */
function hasCounterpart(
  fileSystem: FileSystem,
  sample: FileSample,
  options: DiscoveryOptions,
): boolean {
  const { path } = sample.source;
  const truncatedFileSystem = createTruncatedFileSystem(fileSystem, path);
  const { references, undecidedFiles, systems } = discoverInputs(
    truncatedFileSystem,
    path,
    options,
  );
  const hasReference = references.length + undecidedFiles.length > 0;
  return hasReference
    ? systems.length > 0
    : systems.length > 1 && KEYED_TEXT_FORMATS.includes(detectFormat(sample).name);
}

/** Truncates files and directory listings, because the editor waits for the result. */
function createTruncatedFileSystem(fileSystem: FileSystem, openedPath: string): FileSystem {
  const readTruncated = (path: string): string =>
    readParsableHead(fileSystem, path, TRUNCATED_FILE_LENGTH);
  const isRelevantEntry = ({ name }: DirectoryEntry, index: number): boolean =>
    index < MAX_DIRECTORY_ENTRIES ||
    name.startsWith(getStem(openedPath)) ||
    getStem(openedPath).startsWith(getStem(name)) ||
    !!inferRoleFromName(name) ||
    splitStemWords(name).some(isTranscriptWord);
  return withOverrides(fileSystem, {
    readText: readTruncated,
    readHead: readTruncated,
    listDirectory: (path) => fileSystem.listDirectory(path)?.filter(isRelevantEntry),
  });
}
