import type { FileSystem } from '../../base/fileSystem.ts';

/** The exports of one locale's module of n2words. */
interface NumberNames {
  toCardinal(value: string, options?: object): string;
  toOrdinal(value: string, options?: object): string;
}

/** Spells numbers, given as ASCII digits, in one language. */
export interface NumberSpeller {
  readonly decimalWord: string;
  readonly minusWord: string;
  /** Reads a code, such as `007`, digit by digit. */
  spellInteger(digits: string): string;
  spellOrdinal(digits: string): string;
  spellDigits(digits: string): string;
}

/** The locales that have a bundle in `dist/numbers`, one on each line. */
const LOCALE_LIST = 'dist/numbers/locales.txt';
const MAX_CARDINAL_DIGITS = 15;

/** Returns the n2words locale that is closest to the BCP 47 `tag`, if it has the language. */
export function findNumberLocale(fileSystem: FileSystem, tag: string): string | undefined {
  const { language, script, region } = new Intl.Locale(tag.replace(/^no\b/i, 'nb')).maximize();
  const locales = fileSystem
    .readAsset(LOCALE_LIST)
    .split('\n')
    .filter((locale) => locale.startsWith(`${language}-`));
  const homeRegion = new Intl.Locale(language).maximize().region;
  const matches = [`-${script}-`, `-${region}`, `${language}-${homeRegion}`].map((subtags) =>
    locales.find((locale) => locale.includes(subtags)),
  );
  return matches.find(Boolean) ?? locales.at(0);
}

/** Loads the number names of the BCP 47 `tag` only. Returns undefined if there are none. */
export function loadNumberSpeller(fileSystem: FileSystem, tag: string): NumberSpeller | undefined {
  const locale = findNumberLocale(fileSystem, tag);
  if (!locale) {
    return undefined;
  }
  const names = fileSystem.loadBundle<NumberNames>(`numbers/${locale}`);
  // By default, Chinese has the numerals of cheques, and a leading 一 in 10 to 19.
  const isChinese = locale.startsWith('zh-');
  const options = isChinese ? { formal: false } : undefined;
  const spellCardinal = (value: string): string => {
    const text = names.toCardinal(value, options);
    return isChinese ? text.replace(/^一十/, '十') : text;
  };
  const spellDigits = (digits: string): string => Array.from(digits, spellCardinal).join(' ');
  const isCode = (digits: string): boolean =>
    digits.length > MAX_CARDINAL_DIGITS || digits.startsWith('0');
  const five = spellCardinal('5');
  return {
    decimalWord: spellCardinal('5.5').slice(five.length, -five.length).trim(),
    minusWord: spellCardinal('-5').replace(five, '').trim(),
    spellInteger: (digits) => (isCode(digits) ? spellDigits(digits) : spellCardinal(digits)),
    spellOrdinal: (digits) =>
      isCode(digits) ? spellDigits(digits) : names.toOrdinal(digits, options),
    spellDigits,
  };
}
