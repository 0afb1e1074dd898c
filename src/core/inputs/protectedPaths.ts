import type { FileSystem, DirectoryEntry } from '../base/fileSystem.ts';
import { getStem } from '../formats/fileNames.ts';
import { getPathSettingNames } from '../settings/settings.ts';
import type { FileSelection } from './fileSelection.ts';
import { withOverrides } from './loading/fileSystemOverrides.ts';

const EVIDENCE_SUFFIX = /^[._-](n|\d+)[-_]?best\b|^\.lat\b/i;
const METADATA_FILE_NAMES = ['lexicon.txt', 'conditions.tsv', 'utt2spk', 'spk2gender', 'segments'];

/** Returns a file system that adds the path of each file that is read through it to `readPaths`. */
export function withReadLog(fileSystem: FileSystem, readPaths: Set<string>): FileSystem {
  return withOverrides(fileSystem, {
    readText(path, encoding) {
      readPaths.add(path);
      return fileSystem.readText(path, encoding);
    },
    readBytes(path, start, length) {
      readPaths.add(path);
      return fileSystem.readBytes(path, start, length);
    },
    // A file whose head is read may turn out to be no input.
    readHead: (path, length, encoding) => fileSystem.readHead(path, length, encoding),
  });
}

/**
 * Lists the inputs of `selection` that a command may leave unread: the files that the project and
 * the settings name, and each transcript's evidence and metadata.
 */
export function listProtectedPaths(fileSystem: FileSystem, selection: FileSelection): string[] {
  const { references, systems, project, settings, protectedPaths = [] } = selection;
  const transcriptPaths = [...references, ...systems];
  const paths = [
    ...transcriptPaths,
    ...[...transcriptPaths, ...protectedPaths].flatMap((path) =>
      listSidecarPaths(fileSystem, path),
    ),
    ...getPathSettingNames().map((name) => settings[name] as string | undefined),
    ...[project?.path, ...(project?.references ?? []), ...(project?.systems ?? [])],
    ...protectedPaths,
  ];
  return paths.filter((path) => path !== undefined);
}

function listSidecarPaths(fileSystem: FileSystem, transcriptPath: string): string[] {
  const stem = getStem(transcriptPath);
  const isSidecar = ({ name }: DirectoryEntry): boolean =>
    METADATA_FILE_NAMES.includes(name) ||
    (name.startsWith(stem) && EVIDENCE_SUFFIX.test(name.slice(stem.length)));
  const entries = fileSystem.listDirectory(fileSystem.getParent(transcriptPath)) ?? [];
  return entries.filter(isSidecar).map(({ path }) => path);
}
