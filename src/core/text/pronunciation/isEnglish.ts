import type { FileSystem } from '../../base/fileSystem.ts';
import { lookUpPronunciations } from './pronunciationDictionary.ts';

/**
 * CMUdict has many foreign names, so it covers about half the words of a text in another language.
 */
const MAX_UNKNOWN_FRACTION = 0.2;
/** Allows for one or two unknown names in a short text. */
const UNKNOWN_WORD_ALLOWANCE = 2;

/** Whether the Latin-script words among the lower-case `words` are English. */
export function isEnglish(fileSystem: FileSystem, words: readonly string[]): boolean {
  const latinWords = words.filter((word) => /^[\p{sc=Latin}']+$/u.test(word));
  const unknownWords = latinWords.filter(
    (word) => lookUpPronunciations(fileSystem, word).length === 0,
  );
  return unknownWords.length <= MAX_UNKNOWN_FRACTION * latinWords.length + UNKNOWN_WORD_ALLOWANCE;
}
