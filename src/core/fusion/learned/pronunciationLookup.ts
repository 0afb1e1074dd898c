import { lookUpPronunciations } from '../../text/pronunciation/pronunciationDictionary.ts';
import { isEnglish } from '../../text/pronunciation/isEnglish.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import type { FileSystem } from '../../base/fileSystem.ts';

/**
 * Returns a token's first dictionary pronunciation: empty for an unknown alphabetic word, undefined
 * for a non-alphabetic token.
 */
export type PronunciationLookup = (token: number) => string | undefined;

const SAMPLED_WORDS = 600;
const SAMPLED_WORDS_PER_SENTENCE = 100;
const LETTERS = /^[a-z']+$/;

/** Undefined unless the sentences are English. */
export function createPronunciationLookup(
  fileSystem: FileSystem,
  { words }: Vocabulary,
  sentences: Iterable<Int32Array>,
): PronunciationLookup | undefined {
  const sample: string[] = [];
  for (const tokens of sentences) {
    for (const token of tokens.subarray(0, SAMPLED_WORDS_PER_SENTENCE)) {
      sample.push(words[token].toLowerCase());
    }
    if (sample.length >= SAMPLED_WORDS) {
      break;
    }
  }
  if (!isEnglish(fileSystem, sample)) {
    return undefined;
  }
  const cache = new Array<string | null | undefined>(words.length).fill(null);
  return (token) => {
    if (cache[token] === null) {
      const word = words[token].toLowerCase();
      cache[token] = LETTERS.test(word)
        ? (lookUpPronunciations(fileSystem, word)[0] ?? []).join(' ')
        : undefined;
    }
    return cache[token];
  };
}
