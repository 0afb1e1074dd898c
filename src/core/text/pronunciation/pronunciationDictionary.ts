import type { FileSystem } from '../../base/fileSystem.ts';

export type Phones = readonly string[];

const ASSETS = { english: 'dist/pronunciations.txt', mandarin: 'dist/pinyin.txt' };

const NEWLINE = 10;

type Language = keyof typeof ASSETS;

/**
 * Sorted lines, each with a word and its pronunciations. The cache is shared by all file systems.
 */
const dictionaryCache: Partial<Record<Language, string>> = {};

/**
 * Returns the pronunciations of a lower-case word or a Han character, or an empty array if it is
 * unknown.
 */
export function lookUpPronunciations(
  fileSystem: FileSystem,
  word: string,
  language: Language = 'english',
): Phones[] {
  const lines = (dictionaryCache[language] ??= fileSystem.readAsset(ASSETS[language]));
  const key = `${word}\t`;
  let low = 0;
  let high = lines.length;
  while (low < high) {
    let start = (low + high) >>> 1;
    while (start > low && lines.charCodeAt(start - 1) !== NEWLINE) {
      start--;
    }
    const comparison = compareKey(lines, start, key);
    if (comparison > 0) {
      high = start;
      continue;
    }
    const end = lines.indexOf('\n', start);
    if (comparison === 0) {
      const pronunciations = lines.slice(start + key.length, end).split('\t');
      return pronunciations.map((phones) => phones.split(' '));
    }
    low = end + 1;
  }
  return [];
}

/**
 * Returns 0 if `text` has `key` at `start`. Allocates no substring, which would dominate the
 * running time.
 */
function compareKey(text: string, start: number, key: string): number {
  for (let index = 0; index < key.length; index++) {
    const difference = text.charCodeAt(start + index) - key.charCodeAt(index);
    if (difference !== 0) {
      return difference;
    }
  }
  return 0;
}
