import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';

const SAMPLED_WORDS = 2000;
/** A pattern in a smaller fraction of the words is incidental, not part of the system's style. */
const MIN_STYLE_FRACTION = 0.01;

const UPPERCASE_LETTER = /\p{Lu}/u;
const LOWERCASE_LETTER = /\p{Ll}/u;
const TRAILING_PUNCTUATION = /[.,;:!?…。，？！]+$/u;
const SENTENCE_END = /[.!?…]["'”’)]*$/u;

export const Casing = { Upper: 0, Lower: 1, Mixed: 2 } as const;

/** The casing and punctuation of a system's output. */
export interface WritingStyle {
  readonly casing: number;
  readonly isPunctuated: boolean;
}

/** Higher is more readable. */
export function computeReadability({ casing, isPunctuated }: WritingStyle): number {
  return 2 * casing + Number(isPunctuated);
}

/** Samples the tokens from `start` up to `end`. */
export function detectWritingStyle(
  tokenized: TokenizedTranscript,
  start = 0,
  end = tokenized.words.length,
): WritingStyle {
  const step = Math.ceil((end - start) / SAMPLED_WORDS);
  const sample: string[] = [];
  for (let position = start; position < end; position += step) {
    sample.push(getWordSpelling(tokenized.transcript, tokenized.words[position]));
  }
  const isFrequent = (pattern: RegExp): boolean =>
    sample.filter((word) => pattern.test(word)).length > MIN_STYLE_FRACTION * sample.length;
  const casingWithCapitals = isFrequent(LOWERCASE_LETTER) ? Casing.Mixed : Casing.Upper;
  return {
    casing: isFrequent(UPPERCASE_LETTER) ? casingWithCapitals : Casing.Lower,
    isPunctuated: isFrequent(TRAILING_PUNCTUATION),
  };
}

export function getTrailingPunctuation(word: string): string {
  return TRAILING_PUNCTUATION.exec(word)?.[0] ?? '';
}

export function endsSentence(word: string): boolean {
  return SENTENCE_END.test(word);
}

export function hasCapital(word: string): boolean {
  return UPPERCASE_LETTER.test(word);
}

export function capitalizeWord(word: string): string {
  return word.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

/**
 * Returns the tokens that `tokenizedTranscripts` mostly capitalise inside a sentence: `Paris`, `I`.
 */
export function findProperNouns(tokenizedTranscripts: readonly TokenizedTranscript[]): Set<number> {
  const capitalMargins = new Map<number, number>();
  for (const { transcript, offsets, tokens, words } of tokenizedTranscripts) {
    const { ids } = transcript.words;
    const capitals = transcript.spellings.map(hasCapital);
    const sentenceEnds = transcript.spellings.map(endsSentence);
    for (let utterance = 1; utterance < offsets.length; utterance++) {
      for (let position = offsets[utterance - 1] + 1; position < offsets[utterance]; position++) {
        if (words[position] !== words[position - 1] && !sentenceEnds[ids[words[position - 1]]]) {
          const delta = capitals[ids[words[position]]] ? 1 : -1;
          capitalMargins.set(tokens[position], (capitalMargins.get(tokens[position]) ?? 0) + delta);
        }
      }
    }
  }
  return new Set([...capitalMargins.keys()].filter((token) => capitalMargins.get(token)! > 0));
}
