import type { FileSystem } from '../base/fileSystem.ts';

/** In order of preference, where a recording has several: lossless, built in, through ffmpeg. */
const EXTENSIONS = [
  ...['wav', 'flac', 'mp3', 'opus', 'ogg', 'oga'],
  ...['sph', 'aiff', 'aif', 'm4a', 'm4b', 'aac', 'wma', 'amr', 'caf', 'au', 'mka', 'mpga'],
  ...['webm', 'mp4', 'm4v', 'mkv', 'mov', 'avi', 'mpeg', '3gp'],
];
const AUDIO_EXTENSION = new RegExp(`\\.(${EXTENSIONS.join('|')})$`, 'i');
/** Ids and converted files often keep the extension of the original, as in `call.mp3.wav`. */
const AUDIO_EXTENSIONS = new RegExp(`(\\.(${EXTENSIONS.join('|')}))+$`, 'i');
const DIRECTORY_NAME = /^(audio|wavs?|flac|mp3)$/i;
const MAX_ANCESTOR_LEVELS = 2;
/** LibriSpeech has `subset/speaker/chapter/id.flac`. */
const MAX_DEPTH = 4;

interface AudioFileEntry {
  /** The names from the directory down to the file. */
  readonly names: readonly string[];
  readonly path: string;
  readonly preference: number;
}

/** From the strictest match of a name with an id to the loosest. */
const KEY_FUNCTIONS: readonly ((name: string) => string)[] = [
  (name) => normalizeKey(name.replace(AUDIO_EXTENSION, '')),
  (name) => normalizeKey(name.replace(AUDIO_EXTENSIONS, '')).toLowerCase(),
];

/**
 * The audio files in a directory and its subdirectories. An id is looked up among the listed files
 * and never used as a path, so `../x` cannot escape the directory.
 */
export class AudioDirectory {
  readonly path: string;
  readonly isEmpty: boolean;
  /** One for each of `KEY_FUNCTIONS`. */
  private readonly indexes: Map<string, string | undefined>[];
  private readonly fileSystem: FileSystem;
  private readonly maxDepth: number;

  constructor(fileSystem: FileSystem, path: string, maxDepth = MAX_DEPTH) {
    this.fileSystem = fileSystem;
    this.path = path;
    this.maxDepth = maxDepth;
    const files = this.listFiles(path, []).sort((a, b) => b.preference - a.preference);
    this.isEmpty = files.length === 0;
    this.indexes = KEY_FUNCTIONS.map((getKey) => indexPathsByKey(files, getKey));
  }

  findFile(id: string): string | undefined {
    return this.indexes.reduce<string | undefined>(
      (path, index, level) => path ?? index.get(KEY_FUNCTIONS[level](id)),
      undefined,
    );
  }

  private listFiles(directory: string, parentNames: string[]): AudioFileEntry[] {
    return (this.fileSystem.listDirectory(directory) ?? []).flatMap((entry) => {
      const names = [...parentNames, entry.name];
      if (entry.isDirectory) {
        const shouldSearch = names.length < this.maxDepth && !entry.name.startsWith('.');
        return shouldSearch ? this.listFiles(entry.path, names) : [];
      }
      const extension = AUDIO_EXTENSION.exec(entry.name)?.[1].toLowerCase();
      return extension
        ? [{ names, path: entry.path, preference: EXTENSIONS.indexOf(extension) }]
        : [];
    });
  }
}

/**
 * Indexes files by name and by relative path; a later file replaces an earlier one. A name that
 * occurs in two subdirectories maps to undefined.
 */
function indexPathsByKey(
  files: readonly AudioFileEntry[],
  getKey: (name: string) => string,
): Map<string, string | undefined> {
  const paths = new Map<string, string | undefined>();
  const stemsByName = new Map<string, string>();
  for (const { names, path } of files) {
    const [name, stem] = [getKey(names.at(-1)!), getKey(names.join('/'))];
    const isAmbiguous = (stemsByName.get(name) ?? stem) !== stem;
    stemsByName.set(name, isAmbiguous ? '' : stem);
    paths.set(name, isAmbiguous ? undefined : path);
  }
  files.forEach(({ names, path }) => paths.set(getKey(names.join('/')), path));
  return paths;
}

/** Ids have no spaces. */
function normalizeKey(name: string): string {
  return name.normalize('NFC').replace(/\s+/g, '_');
}

/**
 * Finds directories named `audio`, `wav`, `flac` or `mp3` in the parent and the grandparent of
 * `path`, nearest first.
 */
export function findNearbyAudioDirectories(fileSystem: FileSystem, path: string): string[] {
  const directories = new Set<string>();
  let directory = path;
  for (let level = 0; level < MAX_ANCESTOR_LEVELS; level++) {
    directory = fileSystem.getParent(directory);
    for (const entry of fileSystem.listDirectory(directory) ?? []) {
      if (entry.isDirectory && DIRECTORY_NAME.test(entry.name)) {
        directories.add(entry.path);
      }
    }
  }
  return [...directories];
}
