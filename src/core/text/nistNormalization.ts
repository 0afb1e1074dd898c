import { Markup } from '../transcript/transcript.ts';
import type { Piece } from './stages/stage.ts';

/** Matches from the first unescaped semicolon. */
const HIDDEN_TAG = /(?<!\\);.*/su;

export function toLowerAscii(text: string): string {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** Normalises a word as sclite does: `A;tag` and `a*` become `a`, and `@` is the null word. */
export function normalizeNist(word: string): Piece[] {
  const stripped = word
    .replace(HIDDEN_TAG, '')
    .replaceAll('\\', '')
    .replace(/(?<=.)\*$/su, '');
  return [stripped === '@' ? Markup.Null : toLowerAscii(stripped)];
}
