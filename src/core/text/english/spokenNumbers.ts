import type { PhraseRule, Rewrite, WordGetter } from '../stages/phraseStage.ts';
import {
  CARDINALS_BY_ORDINAL,
  spellDigits,
  toOrdinal,
  spellShortForm,
  NUMBER_VALUES,
  mapLastWord,
} from './numberWords.ts';

/** A parsed number, and the offset after its last word. */
interface ParsedNumber {
  readonly value: number;
  readonly end: number;
}

/** Returns NaN if `word` is not a number, so that every comparison is false. */
function getNumberValue(word: string): number {
  return NUMBER_VALUES.get(CARDINALS_BY_ORDINAL.get(word) ?? word) ?? NaN;
}

/** An ordinal ends its number. */
function canContinue(getWord: WordGetter, { end }: ParsedNumber): boolean {
  return NUMBER_VALUES.has(getWord(end - 1));
}

function parseBelowHundred(getWord: WordGetter, start: number): ParsedNumber | undefined {
  const value = getNumberValue(getWord(start));
  if (!(value > 0 && value < 100)) {
    return undefined;
  }
  const units = getNumberValue(getWord(start + 1));
  const hasUnits = value >= 20 && NUMBER_VALUES.has(getWord(start)) && units > 0 && units < 10;
  return hasUnits ? { value: value + units, end: start + 2 } : { value, end: start + 1 };
}

/** The `two zero five` of `two zero five thousand`. */
function parseWithZero(getWord: WordGetter, start: number): ParsedNumber | undefined {
  if (getWord(start + 1) !== 'zero') {
    return undefined;
  }
  const [hundreds, units, scale] = [0, 2, 3].map((offset) =>
    NUMBER_VALUES.get(getWord(start + offset))!,
  );
  const isGroup = hundreds > 0 && hundreds < 10 && units > 0 && units < 10 && scale > 100;
  return isGroup ? { value: 100 * hundreds + units, end: start + 3 } : undefined;
}

/** The multiples of `scale` and what follows them: `two hundred and five` at the scale 100. */
function parseUpTo(scale: number, getWord: WordGetter, start: number): ParsedNumber | undefined {
  const parseLower = (offset: number): ParsedNumber | undefined =>
    scale === 100
      ? parseBelowHundred(getWord, offset)
      : parseUpTo(scale === 1000 ? 100 : scale / 1000, getWord, offset);
  const multiplier = (scale === 100 && parseWithZero(getWord, start)) || parseLower(start);
  if (
    !multiplier ||
    !canContinue(getWord, multiplier) ||
    getNumberValue(getWord(multiplier.end)) !== scale ||
    multiplier.value >= 1000
  ) {
    return multiplier;
  }
  const head = { value: multiplier.value * scale, end: multiplier.end + 1 };
  const hasAnd = getWord(head.end) === 'and';
  const rest = canContinue(getWord, head) ? parseLower(head.end + Number(hasAnd)) : undefined;
  if (!rest || rest.value >= scale) {
    return head;
  }
  // In `one hundred and two hundred`, or `two thousand and twenty twenty`, another number begins.
  const next = getNumberValue(getWord(rest.end));
  const startsNewNumber =
    next === scale || (hasAnd && (next < 100 || (scale > 1000 && rest.value >= 100)));
  return startsNewNumber ? head : { value: head.value + rest.value, end: rest.end };
}

const MAX_SCALE = Math.max(...NUMBER_VALUES.values());

function rewriteCardinal(getWord: WordGetter): Rewrite | undefined {
  const { value, end } = parseUpTo(MAX_SCALE, getWord, 0)!;
  const words = spellShortForm(value);
  return {
    length: end,
    words: NUMBER_VALUES.has(getWord(end - 1)) ? words : mapLastWord(words, toOrdinal),
  };
}

/** `a hundred` and a bare `hundred` are `one hundred`. */
function rewriteImpliedOne(getWord: WordGetter, skippedCount: number): Rewrite | undefined {
  const parsed = rewriteCardinal((offset) =>
    offset === 0 ? 'one' : getWord(offset - 1 + skippedCount),
  );
  return parsed && { ...parsed, length: parsed.length - 1 + skippedCount };
}

/** `point twenty five` is `point two five`. */
function rewriteDecimals(getWord: WordGetter): Rewrite | undefined {
  const pair = parseBelowHundred(getWord, 1);
  if (pair && pair.value >= 10 && canContinue(getWord, pair) && NUMBER_VALUES.has(getWord(-1))) {
    return { length: pair.end, words: ['point', ...spellDigits(String(pair.value))] };
  }
  let length = 1;
  while (NUMBER_VALUES.get(getWord(length))! < 10 && getWord(length + 1) !== 'hundred') {
    length++;
  }
  return { length, words: Array.from({ length }, (_, offset) => getWord(offset)) };
}

function rewriteNumber(getWord: WordGetter): Rewrite | undefined {
  const word = getWord(0);
  if (word === 'point') {
    return rewriteDecimals(getWord);
  }
  if (word === 'a') {
    return NUMBER_VALUES.get(getWord(1))! >= 100 ? rewriteImpliedOne(getWord, 1) : undefined;
  }
  if (word === 'hundred') {
    const isBare =
      !NUMBER_VALUES.has(getWord(-1)) && !/^(few|several|couple|of|many)$/.test(getWord(-1));
    return isBare ? rewriteImpliedOne(getWord, 0) : undefined;
  }
  const isSingleWord = Number.isNaN(getNumberValue(getWord(1)));
  return isSingleWord ? undefined : rewriteCardinal(getWord);
}

/** Converts every spoken form of a number to the canonical short form. */
export const SPOKEN_NUMBERS: PhraseRule = {
  isTrigger: (word) =>
    word === 'a' || word === 'point' || (word !== 'zero' && NUMBER_VALUES.get(word)! <= 100),
  rewrite: rewriteNumber,
};
