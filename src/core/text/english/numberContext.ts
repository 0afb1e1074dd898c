import { splitWords, parseWordTable } from '../phraseTable.ts';
import type { PhraseRule, Rewrite, WordGetter } from '../stages/phraseStage.ts';
import { CARDINALS_BY_ORDINAL, TENS, NUMBER_VALUES } from './numberWords.ts';

const MONTHS = new Set(
  splitWords(
    'january february march april may june july august september october november december',
  ),
);

/** All units map to the plural, because `$5` and `5 kg` do not show which form was spoken. */
const UNITS = parseWordTable(`dollar = dollars, euro = euros, pound = pounds, rupee = rupees,
  cent = cents, penny = pence, usd = dollars, eur = euros, gbp = pounds, lb = pounds, lbs = pounds,
  kg = kilograms, kilogram = kilograms, mg = milligrams, milligram = milligrams,
  km = kilometers, kilometer = kilometers, cm = centimeters, centimeter = centimeters,
  mm = millimeters, millimeter = millimeters, ml = milliliters, milliliter = milliliters,
  ft = feet, foot = feet, oz = ounces, ounce = ounces, mph = miles per hour, degree = degrees,
  kw = kilowatts, kilowatt = kilowatts, mw = megawatts, megawatt = megawatts,
  gw = gigawatts, gigawatt = gigawatts, mb = megabytes, megabyte = megabytes,
  gb = gigabytes, gigabyte = gigabytes, tb = terabytes, terabyte = terabytes,
  hz = hertz, khz = kilohertz, mhz = megahertz, ghz = gigahertz, bn = billion, pct = percent,
  bps = basis points`);

const isNumber = (word: string): boolean => NUMBER_VALUES.has(word);
const isNumeric = (word: string): boolean => isNumber(word) || word === 'point';
const createRewrite = (length: number, ...words: string[]): Rewrite => ({ length, words });

function rewriteZero(getWord: WordGetter): Rewrite | undefined {
  if (getWord(1) === 'point' && isNumber(getWord(2)) && !isNumeric(getWord(-1))) {
    return { length: 2, alignedPieces: [{ piece: 'point', first: 0, last: 1 }] };
  }
  const isDigit = (word: string): boolean => NUMBER_VALUES.get(word)! < 10 || /^oh?$/.test(word);
  const isInNumber =
    (isNumeric(getWord(-1)) && isDigit(getWord(1))) ||
    (isDigit(getWord(1)) && NUMBER_VALUES.get(getWord(2))! < 10) ||
    (isDigit(getWord(-1)) && NUMBER_VALUES.get(getWord(1))! < 10) ||
    (isDigit(getWord(-1)) && isNumeric(getWord(-2))) ||
    (getWord(-1) === 'point' && isNumber(getWord(-2)));
  return isInNumber ? createRewrite(1, 'zero') : undefined;
}

/** `June 30` is spoken with an ordinal. */
function rewriteDate(getWord: WordGetter): Rewrite | undefined {
  const tens = TENS.includes(getWord(1)) ? [getWord(1)] : [];
  const day = CARDINALS_BY_ORDINAL.get(getWord(1 + tens.length));
  return day ? createRewrite(2 + tens.length, getWord(0), ...tens, day) : undefined;
}

function rewriteInContext(getWord: WordGetter): Rewrite | undefined {
  const word = getWord(0);
  const followsNumber = isNumber(getWord(-1));
  switch (word) {
    case 'zero':
    case 'oh':
    case 'o':
      return rewriteZero(getWord);
    case 'negative':
      return isNumber(getWord(1)) ? createRewrite(1, 'minus') : undefined;
    case 'and':
      return followsNumber && /^(a|one)$/.test(getWord(1)) && getWord(2) === 'half'
        ? createRewrite(3, 'point', 'five')
        : undefined;
    case 'a':
      return /^(dollar|euro|cent)$/.test(getWord(1))
        ? createRewrite(2, 'one', `${getWord(1)}s`)
        : undefined;
    case 'one':
      return followsNumber && getWord(1) === 'half' ? createRewrite(2, 'point', 'five') : undefined;
    case "o'clock":
      return followsNumber
        ? { start: -1, length: 1, alignedPieces: [{ piece: getWord(-1), first: -1, last: 0 }] }
        : undefined;
    case 'mm':
      return followsNumber ? createRewrite(1, 'millimeters') : createRewrite(1);
    default:
      if (MONTHS.has(word)) {
        return rewriteDate(getWord);
      }
      return followsNumber ? createRewrite(1, ...UNITS.get(word)!) : undefined;
  }
}

/**
 * Rewrites words whose meaning changes next to a number: `oh`, `negative`, units and days of the
 * month.
 */
export const NUMBER_CONTEXT: PhraseRule = {
  isTrigger: (word) =>
    /^(zero|oh?|negative|and|a|one|o'clock)$/.test(word) || MONTHS.has(word) || UNITS.has(word),
  rewrite: rewriteInContext,
};
