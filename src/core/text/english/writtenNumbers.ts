import { parseWordTable } from '../phraseTable.ts';
import { AMOUNT_END } from './money.ts';
import {
  spellDigits,
  spellLongForm,
  MAX_DIGITS,
  toOrdinal,
  toPlural,
  mapLastWord,
} from './numberWords.ts';

const NUMBER = String.raw`(?:\d{1,3}(?:,\d{2,3})*,\d{3}(?!\d)|\d+)(?:\.\d+)*|(?<![\p{L}\d.])\.\d+`;
const WORD_END = String.raw`(?![\p{L}\d])`;
const SCALE_SUFFIXES = parseWordTable(`k = thousand, m = million, mm = million, mn = million,
  b = billion, bn = billion, t = trillion, tn = trillion`);

export const CURRENCY_SIGNS = '$€£¥₹';
const CURRENCY = `[${CURRENCY_SIGNS}]`;

function spellInteger(digits: string): string[] {
  const isCode = digits.length > MAX_DIGITS || /^0\d/.test(digits);
  return isCode ? spellDigits(digits) : spellLongForm(Number(digits));
}

function spellNumber(written: string): string[] {
  const [integerPart, ...fractions] = written.replaceAll(',', '').split('.');
  const decimals = fractions.flatMap((digits) => ['point', ...spellDigits(digits)]);
  return [...(integerPart === '' ? [] : spellInteger(integerPart)), ...decimals];
}

function spellFraction(numerator: number, denominator: number): string[] {
  const names = new Map([
    [2, 'half'],
    [4, 'quarter'],
  ]);
  const name = names.get(denominator) ?? toOrdinal(spellLongForm(denominator)[0]);
  return [...spellLongForm(numerator), numerator === 1 ? name : `${name}s`];
}

/**
 * A pattern, and a function from its capture groups to words. A result of undefined leaves the
 * match unchanged.
 */
type NumberRule = readonly [pattern: string, read: (...groups: string[]) => string[] | undefined];

/**
 * Applied in order. A currency sign stays before its amount, which may continue in the next word.
 */
const NUMBER_RULES: readonly NumberRule[] = [
  [String.raw`(${CURRENCY})-(${NUMBER})`, (sign, amount) => ['minus', sign + amount]],
  [String.raw`(?<=^|[\s("“])-(?=${CURRENCY}?\.?\d)`, () => ['minus']],
  [String.raw`(?<![\d-])((?:1-)?(?:\d{3}-){1,2}\d{4})(?![\d-])`, spellPhoneNumber],
  [
    String.raw`(?<![\p{L}\d.,:/-])(${CURRENCY}?)(${NUMBER})%?[-–]${CURRENCY}?(${NUMBER})(?![\d-])(\p{L}*)`,
    (sign, low, high, suffix) =>
      parseNumber(low) < parseNumber(high) ? [low, 'to', sign + high + suffix] : undefined,
  ],
  [String.raw`(?<![\d:])(\d{1,2}):([0-5]\d)(?![\d:])`, spellTime],
  [
    String.raw`(?<![\d/.,])([1-9])[/⁄]([2-9]|10)(?![\d/])(?:(?:rd|th)s?${WORD_END})?`,
    (numerator, denominator) =>
      +numerator < +denominator ? spellFraction(+numerator, +denominator) : undefined,
  ],
  [
    String.raw`(${CURRENCY})(${NUMBER})(k|mm?|[mbt]n|b|t)${WORD_END}`,
    (sign, amount, scale) => [
      sign,
      ...spellNumber(amount),
      ...SCALE_SUFFIXES.get(scale)!,
      AMOUNT_END,
    ],
  ],
  [String.raw`(${NUMBER})(${CURRENCY})(?!\d)`, (amount, sign) => [sign + amount]],
  [
    String.raw`(${CURRENCY})(${NUMBER})`,
    (sign, amount) => [sign, ...spellNumber(amount), AMOUNT_END],
  ],
  [
    String.raw`(${NUMBER})(?:st|nd|rd|th)${WORD_END}`,
    (digits) => mapLastWord(spellNumber(digits), toOrdinal),
  ],
  [String.raw`(${NUMBER})'?s${WORD_END}`, (digits) => mapLastWord(spellNumber(digits), toPlural)],
  [`(${NUMBER})`, spellNumber],
];

function parseNumber(written: string): number {
  return Number(written.replaceAll(',', ''));
}

/** `500-1000` is a range. */
function spellPhoneNumber(written: string): string[] | undefined {
  return /^\d\d0-\d\d00$/.test(written) ? undefined : spellDigits(written.replaceAll('-', ''));
}

function spellTime(hours: string, minutes: string): string[] {
  return [...spellLongForm(Number(hours)), ...(minutes === '00' ? [] : spellInteger(minutes))];
}

let patterns: RegExp[] | undefined;

/** Returns `text` with every number spelled out and surrounded by spaces. */
export function spellNumbers(text: string): string {
  patterns ??= NUMBER_RULES.map(([pattern]) => new RegExp(pattern, 'gu'));
  return patterns.reduce(
    (current, pattern, index) =>
      current.replace(pattern, (match, ...groups: string[]) => {
        const words = NUMBER_RULES[index][1](...groups);
        return words ? ` ${words.join(' ')} ` : match;
      }),
    text,
  );
}
