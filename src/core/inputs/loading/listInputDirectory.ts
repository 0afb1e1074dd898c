import type { DirectoryEntry, FileSystem } from '../../base/fileSystem.ts';
import { InputError } from '../../base/problem.ts';
import { getRecordingId, hasTranscriptExtension, isIgnoredFile } from '../../formats/fileNames.ts';
import { withIds } from '../../transcript/entryIds.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { getSystemStem, isKaldiText, selectTranscriptFiles } from './listTranscriptFiles.ts';
import { listAncestorNames } from './systemNames.ts';

/** Bounds the traversal of a cycle of symbolic links. */
const MAX_DEPTH = 8;

export interface InputDirectory {
  readonly files: readonly string[];
  /** Possible transcripts of another type, whose recordings none of `files` covers. */
  readonly omittedFiles: readonly string[];
}

/** Lists the transcripts in `directory` and its subdirectories. Throws an `InputError` if there are none. */
export function listInputDirectory(fileSystem: FileSystem, directory: string): InputDirectory {
  const kaldiText = fileSystem.listDirectory(directory)?.find(({ name }) => isKaldiText(name));
  if (kaldiText && !kaldiText.isDirectory) {
    return { files: [kaldiText.path], omittedFiles: [] };
  }
  const entries = listFilesRecursively(fileSystem, directory, MAX_DEPTH);
  const files = selectTranscriptFiles(fileSystem, entries).map(({ path }) => path);
  if (files.length === 0) {
    const detail = entries.length > 0 ? `, only files such as ${entries[0].name}` : '';
    throw InputError.fromMessage(directory, `This directory holds no transcripts${detail}.`);
  }
  const recordings = new Set(files.map(getRecordingId));
  const isOmitted = ({ name }: DirectoryEntry): boolean =>
    hasTranscriptExtension(name) &&
    !recordings.has(getRecordingId(name)) &&
    !recordings.has(getRecordingId(getSystemStem(name)));
  const omittedFiles = entries.length > files.length ? entries.filter(isOmitted) : [];
  return { files, omittedFiles: omittedFiles.map(({ path }) => path) };
}

function listFilesRecursively(
  fileSystem: FileSystem,
  directory: string,
  maxDepth: number,
): DirectoryEntry[] {
  const entries = (fileSystem.listDirectory(directory) ?? []).filter(
    ({ name }) => !isIgnoredFile(name) && name !== 'node_modules' && name !== '__MACOSX',
  );
  return entries.flatMap((entry) => {
    if (!entry.isDirectory) {
      return entry;
    }
    return maxDepth > 0 ? listFilesRecursively(fileSystem, entry.path, maxDepth - 1) : [];
  });
}

/** If files in different subdirectories have the same stem, the ids become `a/1` and `b/1`. */
export function withDistinctFileIds(fileSystem: FileSystem, transcript: Transcript): Transcript {
  const { sources, entries, isNamedByFile } = transcript;
  const stems = isNamedByFile ? sources.map(({ path }) => getRecordingId(path)) : [];
  if (new Set(stems).size === stems.length || entries.list) {
    return transcript;
  }
  const rootDepth = listAncestorNames(
    fileSystem,
    fileSystem.resolve(transcript.path, 'file'),
  ).length;
  const prefixes = sources.map(({ path }) =>
    listAncestorNames(fileSystem, fileSystem.resolve('.', path)).reverse().slice(rootDepth),
  );
  const ids = entries.ids.map((id, entry) => [...prefixes[entries.sources[entry]], id].join('/'));
  return withIds(transcript, { ids, channels: entries.channels });
}
