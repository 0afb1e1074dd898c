import type { PhraseRule, Rewrite, WordGetter } from './stages/phraseStage.ts';

/** `<unk>`, `[noise]`, TED-LIUM's `{COUGH}`, Sphinx's `++breath++` and Kaldi's `!SIL`. */
/** `['words']` is no tag, but a list that Python printed. */
const TAG = /<[^<>]*>|\[(?!['"])[^[\]]*\]|^\{\w+\}$|^\+\+?\w+\+\+?$|^!sil$/gi;

/** Qwen3-ASR begins its output with `language English<asr_text>`. */
const LANGUAGE_HEADER_END = /^[A-Za-z,]*<asr_text>/;

/** The number of a pronunciation variant in `the(2)`, and the `>>` of a new speaker in captions. */
const ASCII_MARKER = /(?<=[A-Za-z]{2})\(\d\)$|^>>+/;

/** Emoji, musical notes and SentencePiece's word marker. A trademark sign is part of a spelling. */
const PICTOGRAPH =
  /(?![©®™])[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}\u20e3\u2669-\u266c▁]/gu;
/** A superset of `PICTOGRAPH` that is much faster to compile. */
const PICTOGRAPH_RANGE = /[\u203c-\u2bff\u3030\u303d\u3297\u3299\u{1f000}-\u{1faff}]/u;

/** CTC models end words with `|`. A single bar before a letter is a letter in Buckwalter. */
const BAR_DELIMITED = /\|.*\||\|$/;

/** Replaces everything in `word` that is not speech or punctuation with spaces. */
export function removeDecoration(word: string): string {
  const untagged = word
    .replace(LANGUAGE_HEADER_END, '')
    .replace(TAG, ' ')
    .replace(ASCII_MARKER, '');
  const text = PICTOGRAPH_RANGE.test(untagged) ? untagged.replace(PICTOGRAPH, ' ') : untagged;
  return BAR_DELIMITED.test(text) ? text.replaceAll('|', ' ') : text;
}

/** An opening bracket that is not closed within this many words is treated as punctuation. */
const MAX_TAG_WORDS = 6;

const UNCLOSED_BRACKET = /\[(?!['"])[^\]]*$|<\p{L}[^>]*$/u;
const ATTRIBUTE = /^[\w:-]+=/;

/**
 * In Buckwalter's transliteration of Arabic, `<` and `>` are letters. Its words have no vowels, or
 * have capitals after the first letter. WebVTT's `<v Name>` is the only tag name without a vowel.
 */
function isTagName(name: string): boolean {
  return /^v$|[aeiou]|[^ -~]/i.test(name) && /^(\P{Ll}+|.\P{Lu}*)$/u.test(name);
}

/** Removes a tag of several words, and retains the text that is attached to either end of it. */
function removeMultiWordTag(getWord: WordGetter): Rewrite | undefined {
  const { 0: opening, index: tagStart } = UNCLOSED_BRACKET.exec(getWord(0))!;
  const closingBracket = opening.startsWith('[') ? ']' : '>';
  if (closingBracket === '>' && !isTagName(opening.slice(1)) && !ATTRIBUTE.test(getWord(1))) {
    return undefined;
  }
  for (let last = 1; last < MAX_TAG_WORDS; last++) {
    const word = getWord(last);
    const tagEnd = word.indexOf(closingBracket);
    if (/[[<]/.test(tagEnd < 0 ? word : word.slice(0, tagEnd))) {
      return undefined;
    }
    if (closingBracket === '>' && tagEnd === 0 && /^>\p{L}/u.test(word)) {
      return undefined;
    }
    if (tagEnd >= 0) {
      const alignedPieces = [
        { piece: getWord(0).slice(0, tagStart), first: 0, last: 0 },
        { piece: word.slice(tagEnd + 1), first: last, last },
      ];
      return { length: last + 1, alignedPieces: alignedPieces.filter(({ piece }) => piece) };
    }
  }
  return undefined;
}

/** Removes decoration that spans words: `[background noise]`, `<foreign lang="de">`, a header. */
export const MULTI_WORD_DECORATION: PhraseRule = {
  isTrigger: (word) => word === 'language' || hasUnclosedBracket(word),
  rewrite: (getWord) => {
    if (getWord(0) !== 'language') {
      return removeMultiWordTag(getWord);
    }
    return LANGUAGE_HEADER_END.test(getWord(1)) ? { length: 1, words: [] } : undefined;
  },
};

function hasUnclosedBracket(word: string): boolean {
  return /[[<]/.test(word) && UNCLOSED_BRACKET.test(word);
}
