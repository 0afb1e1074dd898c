import { toOrdinal, toPlural, SCALES, SMALL_NUMBERS, TENS } from '../english/numberWords.ts';
import { splitWords } from '../phraseTable.ts';

export interface NumberWord {
  readonly kind: 'zero' | 'small' | 'tens' | 'multiplier';
  readonly value: bigint;
  /** The suffix of an ordinal or a plural, which ends the number. */
  readonly suffix: string;
}

const LARGER_SCALES = 'quadrillion quintillion sextillion septillion octillion nonillion decillion';

function createWordForms(
  word: string,
  kind: NumberWord['kind'],
  value: bigint,
): [string, NumberWord][] {
  // The original has "nineth" instead of "ninth". This is reproduced so that scores are comparable.
  const ordinal = word === 'nine' ? 'nineth' : toOrdinal(word);
  return [
    [word, { kind, value, suffix: '' }],
    [toPlural(word), { kind, value, suffix: 's' }],
    [ordinal, { kind, value, suffix: ordinal.slice(-2) }],
  ];
}

export function createNumberWords(): ReadonlyMap<string, NumberWord> {
  const zero: NumberWord = { kind: 'zero', value: 0n, suffix: '' };
  return new Map([
    ...['o', 'oh', 'zero'].map((word) => [word, zero] as const),
    ['zeroth', { kind: 'small', value: 0n, suffix: 'th' }],
    ...SMALL_NUMBERS.slice(1).flatMap((word, index) =>
      createWordForms(word, 'small', BigInt(index + 1)),
    ),
    ...TENS.flatMap((word, index) => createWordForms(word, 'tens', BigInt(10 * (index + 2)))),
    ...createWordForms('hundred', 'multiplier', 100n),
    ...[...SCALES, ...splitWords(LARGER_SCALES)].flatMap((word, index) =>
      createWordForms(word, 'multiplier', 1000n ** BigInt(index + 1)),
    ),
  ]);
}
