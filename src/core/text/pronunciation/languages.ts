import type { FileSystem } from '../../base/fileSystem.ts';
import { isEnglish } from './isEnglish.ts';

/** The detected language of each script in a text. Both flags may be true. */
export interface Languages {
  /** Its words in the Latin script are English. */
  readonly isEnglish: boolean;
  /** Its Han characters are Mandarin, because it has no kana or Hangul. */
  readonly isMandarin: boolean;
}

/** From a sample of words in lower case. */
export function detectLanguages(fileSystem: FileSystem, words: readonly string[]): Languages {
  const isMandarin = !/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u.test(words.join(''));
  return { isEnglish: isEnglish(fileSystem, words), isMandarin };
}
