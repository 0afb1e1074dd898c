import { toAmericanSpelling } from '../english/americanSpelling.ts';
import { parsePhrasePairs, createPhraseTableRule, splitWords } from '../phraseTable.ts';
import type { PhraseRule } from '../stages/phraseStage.ts';
import type { Rule } from '../stages/createStages.ts';
import { createAnnotationRule } from './annotations.ts';
import { createNumberRules, formatAmounts } from './numberRules.ts';
import {
  createCleaningRule,
  createFillerRule,
  DETACHED_APOSTROPHES,
  PERFECT_TENSES,
} from './wordRules.ts';

const COMPOUNDS = `a m = am, p m = pm, o k = okay, all right = alright, al right = alright,
  et cetera = etc, how ever = however, e book = ebook, e commerce = ecommerce, e mail = email,
  hi fi = hifi, lo fi = lofi, sci fi = scifi, wi fi = wifi, t shirt = tshirt, x ray = xray`;

/** Groups of common homophones. The first spelling in each group is canonical. */
const HOMOPHONES = `okay/ok allen/alan/allan anne/ann brian/bryan carl/karl catherine/katherine/kathryn
  cathy/kathy chris/kris eric/erik greg/gregg jeff/geoff jeffrey/geoffrey john/jon mark/marc
  matthew/mathew mcdonald/macdonald michelle/michele mohammed/mohamed/muhammad neil/neal
  philip/phillip sarah/sara sean/shaun/shawn steven/stephen stuart/stewart`;

const CHARACTER = /^[\p{L}\p{N}]$/u;

/**
 * `b b c` becomes `bbc`, and `5 g` becomes `5g`. A sequence with `a` or `i` needs at least three
 * characters.
 */
const ACRONYMS: PhraseRule = {
  isTrigger: (word) => CHARACTER.test(word),
  rewrite: (getWord) => {
    let joined = getWord(0);
    let length = 1;
    while (CHARACTER.test(getWord(length))) {
      joined += getWord(length++);
    }
    return length > 1 && (length > 2 || !/[ai]/.test(joined))
      ? { length, words: [joined] }
      : undefined;
  },
};

/** As in the original, a sign is retained at the end of an utterance, and `%` at its start. */
const STRAY_SYMBOLS: PhraseRule = {
  isTrigger: (word) => /[.$¢€£%]/.test(word),
  rewrite: (getWord) => {
    const text = `${getWord(-1) && ' '}${getWord(0)}${getWord(1) && ' '}`;
    return {
      length: 1,
      words: splitWords(text.replace(/[.$¢€£](\D)/g, ' $1').replace(/(\D)%/g, '$1 ')),
    };
  },
};

/** The steps of the Open ASR Leaderboard's English normaliser, in its order. */
export function createWhisperRules(): Rule[] {
  const groups = splitWords(HOMOPHONES).map((group) => group.split('/'));
  const canonicalSpellings = new Map(
    groups.flatMap((group) => group.map((word) => [word, group[0]] as const)),
  );
  return [
    { rewrite: (word: string) => [word.toLowerCase()] },
    createAnnotationRule(),
    PERFECT_TENSES,
    createFillerRule(),
    DETACHED_APOSTROPHES,
    createCleaningRule(),
    createPhraseTableRule(parsePhrasePairs(COMPOUNDS)),
    { rewrite: (word: string) => [/^(o+h+|ooo+)$/.test(word) ? 'oh' : word] },
    ...createNumberRules(),
    {
      rewrite: (word: string) => [
        canonicalSpellings.get(word) ?? toAmericanSpelling(formatAmounts(word)),
      ],
    },
    ACRONYMS,
    STRAY_SYMBOLS,
  ];
}
