import { splitWords } from '../phraseTable.ts';
import type { Rule } from '../stages/createStages.ts';
import type { PhraseRule } from '../stages/phraseStage.ts';
import { isNumberStart, NumberParser } from './numberParser.ts';
import { createNumberWords } from './whisperNumberWords.ts';

/** `1990 s` and `21 st` are one word. */
const SUFFIX_RULE: PhraseRule = {
  isTrigger: (word) => /\d$/.test(word),
  rewrite: (getWord) =>
    /^(st|nd|rd|th|s)\b/.test(getWord(1))
      ? { length: 2, words: [getWord(0) + getWord(1)] }
      : undefined,
};

/** `$2 and ¢7` is `$2.07`, and `$0 7` is `$0.7`. */
const CENTS_RULE: PhraseRule = {
  isTrigger: (word) => /[$€£]\d+$/.test(word),
  rewrite: (getWord) => {
    if (/[$€£]0$/.test(getWord(0)) && /^\d\d?\b/.test(getWord(1))) {
      return { length: 2, words: [`${getWord(0)}.${getWord(1)}`] };
    }
    const centsOffset = getWord(1) === 'and' ? 2 : 1;
    const cents = /^¢(\d\d?)\b(.*)/.exec(getWord(centsOffset));
    const words = cents && [`${getWord(0)}.${cents[1].padStart(2, '0')}${cents[2]}`];
    return words ? { length: centsOffset + 1, words } : undefined;
  },
};

function splitDigitsFromLetters(word: string): string[] {
  return splitWords(word.replace(/(?<=[a-z])(?=\d)|(?<=\d)(?=[a-z])/g, ' '));
}

/** `$0.05` is `¢5`, and every isolated `1` is `one`, even that of `1.5`. */
export function formatAmounts(word: string): string {
  return word
    .replace(/[$€£]0.(\d\d?)\b/g, (_, cents: string) => `¢${Number(cents)}`)
    .replace(/\b1(s?)\b/g, 'one$1');
}

/** Returns the rules that convert spelled numbers to digits. */
export function createNumberRules(): Rule[] {
  const numbers = createNumberWords();
  const halfRule: PhraseRule = {
    isTrigger: (word) => word === 'and',
    rewrite: (getWord) => {
      if (getWord(1) !== 'a' || getWord(2) !== 'half') {
        return undefined;
      }
      if (getWord(-1) === '') {
        return { length: 3, words: [] };
      }
      const followsNumber = numbers.get(getWord(-1))?.suffix === '';
      return followsNumber ? { length: 3, words: ['point', 'five'] } : undefined;
    },
  };
  const digitRule: PhraseRule = {
    isTrigger: (word) => isNumberStart(word, numbers),
    rewrite: (getWord) => new NumberParser(getWord, numbers).parseNumber(),
  };
  return [halfRule, { rewrite: splitDigitsFromLetters }, SUFFIX_RULE, digitRule, CENTS_RULE];
}
