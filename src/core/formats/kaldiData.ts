import type { Transcript } from '../transcript/transcript.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { LineScanner } from './scanning/lineScanner.ts';

/** A command, an offset into an archive, or standard input. */
const NOT_A_PATH = /\|$|:\d+(\[.*\])?$|^-$/;

/** Finds `name` or `name.gz` in the directory `path`, or among the siblings of `path`. */
export function findKaldiDataFile(
  fileSystem: FileSystem,
  path: string,
  name: string,
): string | undefined {
  const parent = fileSystem.getParent(path);
  return [path, parent]
    .flatMap((directory) =>
      [name, `${name}.gz`].map((fileName) => fileSystem.resolve(directory, fileName)),
    )
    .find((candidate) => fileSystem.exists(candidate));
}

/** The rest of each line, by its first field. */
export function parseKeyedLines(text: string): Map<string, string> {
  const values = new Map<string, string>();
  const line = new LineScanner(text);
  while (line.nextRecord()) {
    values.set(line.getField(), text.slice(line.end, line.lineEnd).trim());
  }
  return values;
}

function readKaldiTable(
  fileSystem: FileSystem,
  path: string,
  name: string,
): Map<string, string> | undefined {
  const tablePath = findKaldiDataFile(fileSystem, path, name);
  return tablePath === undefined ? undefined : parseKeyedLines(fileSystem.readText(tablePath));
}

/**
 * The speaker of each utterance id, from an `utt2spk` in the directory `path` or among its
 * siblings.
 */
export function readUtteranceSpeakers(
  fileSystem: FileSystem,
  path: string,
): Map<string, string> | undefined {
  return readKaldiTable(fileSystem, path, 'utt2spk');
}

/** The gender of each speaker, from a `spk2gender`. */
export function readSpeakerGenders(
  fileSystem: FileSystem,
  path: string,
): Map<string, string> | undefined {
  return readKaldiTable(fileSystem, path, 'spk2gender');
}

/**
 * The audio file of each id, from a manifest or table, or else of each recording in a `wav.scp`.
 * A command there is never run, and gives no path.
 */
export function resolveAudioPaths(
  fileSystem: FileSystem,
  transcript: Transcript,
): Map<string, string> {
  const { ids, audioPaths } = transcript.entries;
  const rawPaths = audioPaths
    ? new Map(ids.map((id, entry) => [id, audioPaths[entry]]))
    : readKaldiTable(fileSystem, transcript.path, 'wav.scp');
  // Kaldi's paths are relative to the recipe directory, two levels above `data/test`; ESPnet's is
  // three above.
  const directories = [fileSystem.getParent(transcript.sources[0]?.path ?? transcript.path)];
  while (directories.length < 4) {
    directories.push(fileSystem.getParent(directories[directories.length - 1]));
  }
  const filePaths = [...(rawPaths ?? [])].filter(
    ([, path]) => path !== '' && !NOT_A_PATH.test(path),
  );
  const containsSampledAudio = (directory: string): boolean =>
    filePaths
      .slice(0, 5)
      .some(([, path]) => fileSystem.exists(fileSystem.resolve(directory, path)));
  const baseDirectory = directories.find(containsSampledAudio) ?? directories[0];
  return new Map(filePaths.map(([id, path]) => [id, fileSystem.resolve(baseDirectory, path)]));
}
