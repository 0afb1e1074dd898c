import type { DirectoryEntry, FileSystem } from '../../base/fileSystem.ts';
import {
  getExtension,
  isIgnoredFile,
  isNbestFileName,
  getStem,
  stripGzipExtension,
} from '../../formats/fileNames.ts';
import { parseFileHead } from '../discovery/fileHead.ts';

/** If a recording has several files, the most detailed format is read. */
const EXTENSIONS_BY_PREFERENCE = [
  ...'.ctm .stm .nlp .textgrid .eaf .json .trn .jsonl .rec .srt .vtt .txt .text .hyp .ref .lab .mlf'.split(
    ' ',
  ),
  ...['.tsv', '.csv', '.nbest', '.score', '.rttm', ''],
];
/** Files with these extensions are usually not transcripts, so the head of the first is checked. */
const AMBIGUOUS_EXTENSION = /^(\.json|\.[ct]sv|\.score|)$/;
const LATTICE_NAME = /(^|\.)lat(\.|$)/;

/** The transcripts directly in `directory`: Kaldi's `text`, or else those of `selectTranscriptFiles`. */
export function listTranscriptFiles(fileSystem: FileSystem, directory: string): DirectoryEntry[] {
  const files = (fileSystem.listDirectory(directory) ?? []).filter(
    ({ name, isDirectory }) => !isDirectory && !isIgnoredFile(name),
  );
  const kaldiTextFile = files.find(({ name }) => isKaldiText(name));
  return kaldiTextFile ? [kaldiTextFile] : selectTranscriptFiles(fileSystem, files);
}

/** The `files` that have the most frequent transcript extension. */
export function selectTranscriptFiles(
  fileSystem: FileSystem,
  files: readonly DirectoryEntry[],
): DirectoryEntry[] {
  const stems = new Set(files.map(({ name }) => getStem(name)));
  const hypotheses = files.filter(
    ({ name }) => !isNbestSidecar(name, stems) && !LATTICE_NAME.test(name),
  );
  const extensions = hypotheses.map(({ name }) => getExtension(name));
  const groups = EXTENSIONS_BY_PREFERENCE.map((extension) =>
    hypotheses.filter((_, index) => extensions[index] === extension),
  ).filter((group) => group.length > 0);
  const containsTranscripts = ([{ name, path }]: DirectoryEntry[]): boolean => {
    const extension = getExtension(name);
    if (!AMBIGUOUS_EXTENSION.test(extension)) {
      return true;
    }
    const transcript = parseFileHead(fileSystem, path);
    return extension === '.json' ? transcript !== undefined : transcript?.isNamedByFile === true;
  };
  return (
    groups.sort((first, second) => second.length - first.length).find(containsTranscripts) ?? []
  );
}

export function isKaldiText(name: string): boolean {
  return stripGzipExtension(name) === 'text';
}

/** `m2` for `m2.nbest.txt`. Undefined unless `name` is a system's stem with an N-best suffix. */
export function findNbestSystemStem(name: string): string | undefined {
  return isNbestFileName(name)
    ? /^(.+)[._-](n|\d+)[-_]?best$/i.exec(getStem(name))?.[1]
    : undefined;
}

/** `m2` for both `m2.txt` and `m2.nbest.txt`. */
export function getSystemStem(name: string): string {
  return findNbestSystemStem(name) ?? getStem(name);
}

function isNbestSidecar(name: string, stems: ReadonlySet<string>): boolean {
  const systemStem = findNbestSystemStem(name);
  return systemStem !== undefined && stems.has(systemStem);
}
