import { parseWordTable } from '../phraseTable.ts';

/** The unit of `Intl.NumberFormat` for each symbol. `m`, `g` and `l` are also words or elisions. */
const UNITS = parseWordTable(`% = percent, ° = degree, °c = celsius, ℃ = celsius, km = kilometer,
  cm = centimeter, mm = millimeter, kg = kilogram, ml = milliliter, км = kilometer,
  см = centimeter, мм = millimeter, кг = kilogram, мл = milliliter`);

/** For each sign, currencies whose names have the plain word in common: dollar, pound. */
const CURRENCIES = parseWordTable('€ = EUR, $ = USD CAD, £ = GBP EGP, ₽ = RUB BYN, ₹ = INR PKR');

export const CURRENCY_PATTERN = `[${[...CURRENCIES.keys()].join('')}]`;

/** Matches a unit symbol or a currency sign. */
export const UNIT_PATTERN = String.raw`[%℃]|${CURRENCY_PATTERN}|(?:${[...UNITS.keys()].join('|')})(?![\p{Ll}\d])`;

/** Returns a function from a symbol and a value to its reading, with `#` in place of the number. */
export function createUnitReader(tag: string): (symbol: string, value: number) => string {
  const formats = new Map<string, Intl.NumberFormat>();
  const formatParts = (
    value: number,
    options: Intl.NumberFormatOptions,
  ): Intl.NumberFormatPart[] => {
    const key = options.unit ?? options.currency!;
    if (!formats.has(key)) {
      formats.set(key, new Intl.NumberFormat(tag, { ...options, minimumFractionDigits: 0 }));
    }
    return formats.get(key)!.formatToParts(value);
  };
  const getCurrencyWords = (currency: string, value: number): string[] =>
    formatParts(value, { style: 'currency', currency, currencyDisplay: 'name' })
      .findLast(({ type }) => type === 'currency')!
      .value.split(/[\s-]/);
  return (symbol, value) => {
    const [unit] = UNITS.get(symbol) ?? [];
    if (unit) {
      const parts = formatParts(value, { style: 'unit', unit, unitDisplay: 'long' });
      const text = parts
        .map((part) => (/unit|literal/.test(part.type) ? part.value : '#'))
        .join('');
      // Arabic names a value of 1 or 2 by the form of the unit alone.
      return text.includes('#') ? text.replace(/#+/, '#') : `# ${text}`;
    }
    const [words, otherWords = words] = CURRENCIES.get(symbol)!.map((currency) =>
      getCurrencyWords(currency, value),
    );
    return `# ${words.find((word) => otherWords.includes(word)) ?? words.join(' ')}`;
  };
}
