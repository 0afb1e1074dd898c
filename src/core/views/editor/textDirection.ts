import { Lazy } from '../../base/lazy.ts';

// A separate module, so that the extension and an exported page can import it without the engine.

const DIRECTION_SAMPLE_SIZE = 200;
const RIGHT_TO_LEFT_PATTERN = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const UNSPACED_LETTERS = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff60]`;
const UNSPACED_BOUNDARY_PATTERN = new Lazy(
  () => new RegExp(`(?<=${UNSPACED_LETTERS}) (?=${UNSPACED_LETTERS})`, 'gu'),
);

export function hasRightToLeftLetter(text: string): boolean {
  return RIGHT_TO_LEFT_PATTERN.test(text);
}

/** Whether most letters of the first `words` are of a right-to-left script. */
export function isRightToLeft(words: readonly string[]): boolean {
  const text = words.slice(0, DIRECTION_SAMPLE_SIZE).join('');
  const letters = hasRightToLeftLetter(text) ? (text.match(/\p{L}/gu) ?? []) : [];
  return 2 * letters.filter(hasRightToLeftLetter).length > letters.length;
}

/** Joins `words` with spaces, except between Chinese or Japanese characters. */
export function joinWords(words: readonly string[]): string {
  return words.join(' ').replace(UNSPACED_BOUNDARY_PATTERN.value, '');
}
