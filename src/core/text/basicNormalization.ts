import { Lazy } from '../base/lazy.ts';
import { removeDecoration } from './decoration.ts';

// Most words are Latin or Cyrillic letters, with punctuation only around them. They skip
// the patterns with Unicode properties, which are slow to compile and to run.
const PLAIN_WORD = /^[A-Za-z]+$/;
const PLAIN_PROSE_WORD = /^["«“(]?([A-Za-zÀ-ÖØ-öø-žЀ-џ]+(?:'[A-Za-z]+)?)[.,?!;:"»”)]*$/;
const ASCII_COMPOUND = /^[A-Za-z]+(?:-[A-Za-z]*)+[.,?!]?$/;
const PLAIN_NUMBER = /^(\$?\d+(?:[.,]\d+)*)[.,?!]?$/;
const NON_ASCII = /[^ -~]/;

/**
 * Soft hyphens, direction marks, variation selectors, trademark signs and the Arabic tatweel. Joiners are retained,
 * because they are part of the spelling of Persian and Indic words.
 */
const INVISIBLE = new Lazy(
  () => /[\u00ad\u0640\u2060\ufeff©®™]|\p{Bidi_Control}|\p{Variation_Selector}/gu,
);

/**
 * Full-width and half-width forms, ligatures and Arabic presentation forms. A full-width comma is
 * a clause separator, even between digits, unless it groups the thousands of a full-width number.
 */
const COMPATIBILITY_FORMS =
  /[\ufb00-\ufdef\ufe70-\ufefc\uff01-\uff0b\uff0d-\uffee]+|(?<=[０-９])，(?=[０-９]{3})/g;

/** Arabic and Hebrew vowel marks, and Cyrillic stress marks, which writers usually omit. */
const OPTIONAL_MARKS =
  /[\u064b-\u0652\u0670]|[\u06d6-\u06dc]|[\u0591-\u05bd]|\u05bf|\u05c1|\u05c2|\u05c7|(?<=[а-яёіїє])\u0301/gi;

/** U+02BC is a letter, a glottal stop, and is taken for an apostrophe only inside a word. */
const APOSTROPHE = new Lazy(() => /[\u2018\u2019\u05f3`\u00b4]|(?<=[\p{L}\p{M}])\u02bc(?=\p{L})/gu);

/**
 * Punctuation that separates two words even without a space. A lone `.` or `:` is excluded, because
 * abbreviations contain the first and Finnish inflects with the second.
 */
const SEPARATOR = new Lazy(() => /^(?![.:]$)[\p{Pd}\p{Terminal_Punctuation}/\u2026\u200b\u0f0b]/u);

/** A full stop between two words, as in `ended.Then`, but not in `U.S.`, `Ph.D.` or `B.Sc.`. */
const GLUED_FULL_STOP = new Lazy(
  () =>
    /(?<=\p{L}{3})\.(?=[\p{L}\p{Nd}])|(?<=[\p{L}\p{Nd}])\.(?=\p{L}{3})|(?<=[\p{L}\p{Nd}]{2})\.(?=\p{L}{2})/gu,
);
const GLUE_CANDIDATE = /[^.]{2}\.[^.\d]|\D{3}\.\d|[^.]\.[^.\d]{3}/;
const GLUED_COLON = /(?<=\p{Ll}):(?=\p{Lu})/gu;

/** Where a number can begin: not inside a word or a range, but directly after unspaced text. */
const NUMBER_START = String.raw`(?<=^|[\s(\["“„«=:\p{Sc}]|\p{L},|[，。、]|(?<!\p{Nd}.?)[\u0e01-\u0e4e\u3041-\u3096\u4e00-\u9fff])`;

/** Punctuation that is part of a token. */
const RETAINED_PUNCTUATION = [
  String.raw`(?<=\p{Nd})[.,:/'\u066b\u066c](?=\p{Nd})`,
  String.raw`(?<=[\p{L}\p{M}\p{N}])'(?=[\p{L}\p{N}])`,
  String.raw`(?<=^[a-g])#`,
].join('|');

/** Punctuation that is read aloud, and is a token by itself. `%uh` and `R&D` are single words. */
const SPOKEN_PUNCTUATION = String.raw`(?<=\p{Nd})%|%(?![a-z])|[‰§]|^&$`;

function createPunctuationPattern(retained: string): RegExp {
  return new RegExp(String.raw`(${retained})|(${SPOKEN_PUNCTUATION})|\.{2,}|[\p{P}\u200b]`, 'gu');
}

const PUNCTUATION = new Lazy(() => createPunctuationPattern(RETAINED_PUNCTUATION));

/** Also retains the marks of `-5` and `.5`. It is slower, so only `SIGN_CANDIDATE` words use it. */
const SIGNED_PUNCTUATION = new Lazy(() =>
  createPunctuationPattern(
    String.raw`${RETAINED_PUNCTUATION}|${NUMBER_START}(?:-\p{Sc}?\.?|\.)(?=\p{Nd})`,
  ),
);
const SIGN_CANDIDATE = /(?<![\da-zа-я])[-.][$€£¥₹]?[\d٠-٩۰-۹०-९๐-๙]/;

/** Unicode's full case folding, where it differs from lower case in living scripts. */
export function foldCase(word: string): string {
  return word.toLowerCase().replaceAll('ß', 'ss').replaceAll('ς', 'σ').replaceAll('i\u0307', 'i');
}

function replacePunctuation(punctuation: string, retained?: string, spoken?: string): string {
  if (spoken) {
    return ` ${spoken} `;
  }
  return retained ?? (SEPARATOR.value.test(punctuation) ? ' ' : '');
}

/** Maps the characters that have several encodings to one, and removes optional characters. */
function unifyCharacters(word: string): string {
  return word
    .replace(COMPATIBILITY_FORMS, (forms) => forms.normalize('NFKC'))
    .replace(INVISIBLE.value, '')
    .normalize('NFC')
    .replace(OPTIONAL_MARKS, '')
    .replaceAll('\u0e4d\u0e32', '\u0e33')
    .replaceAll('\u066a', '%')
    .replace(/[−–](?=[$€£]?\.?[\d٠-٩۰-۹])/g, '-');
}

/** Folds case, unifies characters and removes decoration. The result may contain spaces. */
export function canonicalizeWord(word: string): string {
  const unified = NON_ASCII.test(word) ? unifyCharacters(word) : word;
  const spoken = removeDecoration(unified);
  const folded = foldCase(spoken.includes(':') ? spoken.replace(GLUED_COLON, ' ') : spoken);
  return folded.normalize('NFC').replace(APOSTROPHE.value, "'");
}

/** One written word as the tokens that `--normalize basic` compares: none, one or several. */
export function normalizeBasic(word: string): string[] {
  if (PLAIN_WORD.test(word)) {
    return [word.toLowerCase()];
  }
  const plain = PLAIN_PROSE_WORD.exec(word) ?? PLAIN_NUMBER.exec(word);
  if (plain) {
    return [foldCase(plain[1])];
  }
  if (ASCII_COMPOUND.test(word)) {
    return word.toLowerCase().match(/[a-z]+/g)!;
  }
  const canonical = canonicalizeWord(word);
  const unpunctuated = (
    GLUE_CANDIDATE.test(canonical) ? canonical.replace(GLUED_FULL_STOP.value, ' ') : canonical
  )
    .replace(
      SIGN_CANDIDATE.test(canonical) ? SIGNED_PUNCTUATION.value : PUNCTUATION.value,
      replacePunctuation,
    )
    .normalize('NFC');
  return unpunctuated.split(/\s+/).filter((part) => /\P{Join_Control}/u.test(part));
}
