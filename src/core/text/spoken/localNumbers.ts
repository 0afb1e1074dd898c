import { normalizeBasic } from '../basicNormalization.ts';
import type { PhraseRule } from '../stages/phraseStage.ts';
import type { LanguageConventions } from './languageConventions.ts';
import type { NumberSpeller } from './numberSpeller.ts';
import { createUnitReader, CURRENCY_PATTERN, UNIT_PATTERN } from './unitNames.ts';

const DIGIT = /\p{Nd}/u;
const HAN_DIGITS = '〇一二三四五六七八九';
/** Han digits in positional notation: a year, or any number with a circle for zero. */
const POSITIONAL_HAN =
  /[〇零一二三四五六七八九]{4}(?=年)|(?<![十百千万])[一二三四五六七八九]+〇[〇一二三四五六七八九]*/g;

const UNIT_TOKEN = new RegExp(`^(?:${UNIT_PATTERN}|年)`, 'u');
const PREFIX_TOKEN = new RegExp(`^(?:%|${CURRENCY_PATTERN})$`, 'u');

/** Unicode encodes the digits of each script consecutively, from 0 to 9. */
function toAsciiDigit(digit: string): string {
  let offset = 0;
  while (DIGIT.test(String.fromCodePoint(digit.codePointAt(0)! - offset - 1))) {
    offset++;
  }
  return String(offset % 10);
}

/** Converts the digits and the Arabic separators in `text` to ASCII. */
export function toAsciiDigits(text: string): string {
  return text
    .replace(/(?![0-9])\p{Nd}/gu, toAsciiDigit)
    .replaceAll('\u066b', '.')
    .replaceAll('\u066c', '');
}

/** Joins `800 000`. It must see the written words, in which a comma can separate two numbers. */
export const SPACED_DIGIT_GROUPS: PhraseRule = {
  isTrigger: (word) => /^[^\p{L}\d]*[1-9]\d{0,2}(\s\d{3})*$|\d\s\d{3}/u.test(word),
  rewrite: (getWord) => {
    let text = getWord(0).replace(/(?<=\d)\s(?=\d{3})/g, '');
    let length = 1;
    while (/^\D*\d+$/.test(text) && /^\d{3}(?![\d:/])/.test(getWord(length))) {
      text += getWord(length++);
    }
    return { length, words: [text] };
  },
};

/**
 * Splits `written` into its integer and fraction digits. A separator that is followed by three
 * digits is read by the local convention; any other single one is decimal. Returns undefined for a
 * date or a version number.
 */
function parseDecimal(written: string, decimalSeparator: string): string[] | undefined {
  const grouped = /^([1-9]\d{0,2}([.,'])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?$/.exec(written);
  if (grouped) {
    const [, integer, separator, fraction = ''] = grouped;
    const groups = integer.split(separator);
    if (separator !== decimalSeparator || groups.length > 2 || fraction) {
      return [groups.join(''), fraction];
    }
  }
  const plain = /^(\d*)(?:[.,](\d+))?$/.exec(written);
  return plain ? [plain[1] || '0', plain[2] ?? ''] : undefined;
}

/** Spells the numbers in tokens of `basic`, with their signs, units and currencies. */
export function createLocalNumberRule(
  tag: string,
  speller: NumberSpeller,
  { percent, ordinalSuffix = '(?!)' }: LanguageConventions,
): PhraseRule {
  const { language } = new Intl.Locale(tag);
  const decimalSeparator = (1.5).toLocaleString(tag).includes(',') ? ',' : '.';
  const readUnit = createUnitReader(tag);
  const amountPattern = new RegExp(
    String.raw`(-?)(%|${CURRENCY_PATTERN})?(-?)(\.\d+|\d+(?:[.,':/]\d+)*)` +
      String.raw`(?:(${ordinalSuffix})(?!\p{L})|(${UNIT_PATTERN})|(?=(年))|)`,
    'gu',
  );

  const spellAmount = (match: string, ...groups: (string | undefined)[]): string => {
    const [sign, prefix, innerSign, digits = '', ordinal, suffix, year] = groups;
    const time = /^(\d\d?):(\d\d)$/.exec(digits);
    if (time) {
      const parts = [String(Number(time[1])), ...(time[2] === '00' ? [] : [time[2]])];
      return `${parts.map((part) => speller.spellInteger(part)).join(' ')} ${suffix ?? ''}`;
    }
    const [integer, fraction] = parseDecimal(digits, decimalSeparator) ?? [];
    if (integer === undefined) {
      return match;
    }
    if (ordinal && !fraction) {
      return speller.spellOrdinal(integer);
    }
    const isChineseYear = language === 'zh' && year && /^\d{4}$/.test(digits);
    const number = [
      sign || innerSign ? speller.minusWord : '',
      isChineseYear ? speller.spellDigits(integer) : speller.spellInteger(integer),
      fraction && `${speller.decimalWord} ${speller.spellDigits(fraction)}`,
    ].join(' ');
    const symbol = suffix ?? prefix;
    if (!symbol) {
      return number;
    }
    const value = Number(`${integer}.${fraction}`);
    const reading = (symbol === '%' && percent) || readUnit(symbol, value);
    return reading.replace('#', ` ${number} `);
  };

  const spellText = (text: string): string[] =>
    text
      .replace(POSITIONAL_HAN, (digits) =>
        Array.from(digits, (digit) => Math.max(0, HAN_DIGITS.indexOf(digit))).join(''),
      )
      .replace(amountPattern, (match, ...groups: string[]) => ` ${spellAmount(match, ...groups)} `)
      .split(/\s+/)
      .flatMap(normalizeBasic);

  return {
    isTrigger: (word) => /[\d〇年]/.test(word) || PREFIX_TOKEN.test(word),
    rewrite: (getWord) => {
      let text = getWord(0);
      let length = 1;
      if (PREFIX_TOKEN.test(text) && /^-?\.?\d/.test(getWord(length))) {
        text += getWord(length++);
      } else if (/[\d〇]$/.test(text) && UNIT_TOKEN.test(getWord(length))) {
        text += getWord(length++);
      }
      return { length, words: spellText(text) };
    },
  };
}
