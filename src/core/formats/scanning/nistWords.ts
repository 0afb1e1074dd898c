import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';

const AT_SIGN = 0x40;
const BACKSLASH = 0x5c;
const CLOSING_BRACKET = 0x29;

/** The `(2)` of `the(2)`, which says which pronunciation the decoder chose. */
const VARIANT_SUFFIX = /(?<=.)\(\d+\)$/;
const SYNTAX = /^\\*(@$|;;|<ALT(_BEGIN|_END)?>$|\{(?![^{}/]+\}$))/i;

function looksLikeSyntax(word: string): boolean {
  return SYNTAX.test(word) || (word.endsWith(')') && VARIANT_SUFFIX.test(word));
}

/** Escapes a word that a CTM or TRN reader would parse as syntax. */
export function escapeNistWord(word: string): string {
  return looksLikeSyntax(word) ? `\\${word}` : word;
}

export function stripVariantSuffix(word: string): string {
  return word.replace(VARIANT_SUFFIX, '');
}

/** `@` is NIST's null word. */
export function isNullWord(text: string, start: number, end: number): boolean {
  return end === start + 1 && text.charCodeAt(start) === AT_SIGN;
}

/** Adds a word of a CTM, STM or TRN, without its escape or its pronunciation variant suffix. */
export function addNistWord(
  builder: TranscriptBuilder,
  text: string,
  start: number,
  end: number,
): void {
  if (text.charCodeAt(start) === BACKSLASH && looksLikeSyntax(text.slice(start + 1, end))) {
    builder.addWord(start + 1, end);
  } else if (text.charCodeAt(end - 1) === CLOSING_BRACKET) {
    builder.addWord(start, start + stripVariantSuffix(text.slice(start, end)).length);
  } else {
    builder.addWord(start, end);
  }
}
