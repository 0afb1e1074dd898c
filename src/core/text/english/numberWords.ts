import { splitWords } from '../phraseTable.ts';

/** By value, from 0 to 19. */
export const SMALL_NUMBERS =
  splitWords(`zero one two three four five six seven eight nine ten eleven
  twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen`);

/** From 20 to 90. */
export const TENS = splitWords('twenty thirty forty fifty sixty seventy eighty ninety');

/** The powers of a thousand whose multiples a double holds exactly. */
export const SCALES = splitWords('thousand million billion trillion');
export const MAX_DIGITS = 3 * (SCALES.length + 1);

export const NUMBER_VALUES: ReadonlyMap<string, number> = new Map([
  ...SMALL_NUMBERS.map((word, value) => [word, value] as const),
  ...TENS.map((word, index) => [word, 10 * (index + 2)] as const),
  ['hundred', 100],
  ...SCALES.map((word, index) => [word, 1000 ** (index + 1)] as const),
]);

const IRREGULAR_ORDINALS = new Map([
  ['one', 'first'],
  ['two', 'second'],
  ['three', 'third'],
  ['five', 'fifth'],
  ['eight', 'eighth'],
  ['nine', 'ninth'],
  ['twelve', 'twelfth'],
]);

export function toOrdinal(cardinal: string): string {
  return IRREGULAR_ORDINALS.get(cardinal) ?? `${cardinal.replace(/y$/, 'ie')}th`;
}

export function toPlural(cardinal: string): string {
  return `${cardinal.replace(/y$/, 'ie').replace(/x$/, 'xe')}s`;
}

export const CARDINALS_BY_ORDINAL: ReadonlyMap<string, string> = new Map(
  Array.from(NUMBER_VALUES.keys(), (word) => [toOrdinal(word), word]),
);

export function mapLastWord(
  words: readonly string[],
  transform: (word: string) => string,
): string[] {
  return [...words.slice(0, -1), transform(words[words.length - 1])];
}

export function spellDigits(digits: string): string[] {
  return Array.from(digits, (digit) => SMALL_NUMBERS[Number(digit)]);
}

function spellBelowHundred(value: number): string[] {
  if (value < 20) {
    return [SMALL_NUMBERS[value]];
  }
  const tens = TENS[Math.floor(value / 10) - 2];
  return value % 10 === 0 ? [tens] : [tens, SMALL_NUMBERS[value % 10]];
}

/** As years are read: `nineteen hundred`, `nineteen zero five`, `one fifty`. */
function spellInPairs(value: number): string[] {
  if (value < 100) {
    return spellBelowHundred(value);
  }
  const remainder = value % 100;
  const hundreds = spellBelowHundred(Math.floor(value / 100));
  if (remainder === 0) {
    return [...hundreds, 'hundred'];
  }
  return [...hundreds, ...(remainder < 10 ? ['zero'] : []), ...spellBelowHundred(remainder)];
}

function spellInFull(value: number): string[] {
  const remainder = value % 100;
  return value < 100 || remainder === 0
    ? spellInPairs(value)
    : [...spellInPairs(value - remainder), ...spellInPairs(remainder)];
}

function spellInGroups(value: number, spellGroup: (group: number) => string[]): string[] {
  if (value < 10_000 && value > 1000 && value % 1000 !== 0) {
    return spellInPairs(value);
  }
  const words: string[] = [];
  for (let power = SCALES.length; power >= 0; power--) {
    const group = Math.floor(value / 1000 ** power) % 1000;
    if (group > 0) {
      words.push(...spellGroup(group), ...(power > 0 ? [SCALES[power - 1]] : []));
    }
  }
  return value === 0 ? ['zero'] : words;
}

/**
 * The initial spoken form of a written number. It includes `hundred`, so that adjacent numbers do
 * not merge with it.
 */
export function spellLongForm(value: number): string[] {
  return spellInGroups(value, spellInFull);
}

/** The canonical spoken form. It omits `hundred` where possible, so it needs no context. */
export function spellShortForm(value: number): string[] {
  return spellInGroups(value, spellInPairs);
}
