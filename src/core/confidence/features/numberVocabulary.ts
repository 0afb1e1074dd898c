import type { FileSystem } from '../../base/fileSystem.ts';
import { Lazy } from '../../base/lazy.ts';
import { loadNumberSpeller } from '../../text/spoken/numberSpeller.ts';

/** Their names contain nearly every word of a language's cardinals. */
const SAMPLE_NUMBERS = [
  ...Array(32).keys(),
  ...[4, 5, 6, 7, 8, 9].flatMap((digit) => [10 * digit, 10 * digit + 1]),
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((digit) => 100 * digit),
  ...[1000, 2000, 5000, 10_000],
];
/** One Han character, or a run of other letters. */
const NUMBER_PART_PATTERN = new Lazy(() => /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}])+/gu);
/** A shorter name, such as "ten", is also found within unrelated words. */
const MIN_COMPOUND_PART_LENGTH = 7;

/** Recognises the words of spelled-out numbers, which a reference may have written in digits. */
export type NumberWordMatcher = (word: string) => boolean;

/** Shared by all file systems, since the number names are part of the package. */
const matchersByLanguage = new Map<string, NumberWordMatcher | undefined>();

/** Returns undefined if the number names of `language` are unknown. */
export function getNumberWordMatcher(
  fileSystem: FileSystem,
  language: string,
): NumberWordMatcher | undefined {
  if (!matchersByLanguage.has(language)) {
    matchersByLanguage.set(language, createMatcher(fileSystem, language));
  }
  return matchersByLanguage.get(language);
}

function createMatcher(fileSystem: FileSystem, language: string): NumberWordMatcher | undefined {
  const speller = loadNumberSpeller(fileSystem, language);
  if (!speller) {
    return undefined;
  }
  const names = SAMPLE_NUMBERS.map((value) => speller.spellInteger(String(value)));
  const words = new Set(names.join(' ').toLowerCase().match(NUMBER_PART_PATTERN.value));
  const compoundParts = [...words].filter(({ length }) => length >= MIN_COMPOUND_PART_LENGTH);
  return (word) => words.has(word) || compoundParts.some((part) => word.includes(part));
}
