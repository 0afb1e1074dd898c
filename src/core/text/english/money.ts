import { parseWordTable } from '../phraseTable.ts';
import type { PhraseRule, Rewrite, WordGetter } from '../stages/phraseStage.ts';
import { spellLongForm, SCALES, NUMBER_VALUES } from './numberWords.ts';

/** For each currency sign, the unit and its subunit. */
const CURRENCIES = parseWordTable(
  '$ = dollars cents, € = euros cents, £ = pounds pence, ¥ = yen, ₹ = rupees paise',
);

/** A sentinel that terminates the amount after a currency sign. No other rule modifies it. */
export const AMOUNT_END = '¤';

function rewriteAmount(getWord: WordGetter): Rewrite {
  const [unit, subunit] = CURRENCIES.get(getWord(0))!;
  const amount: string[] = [];
  let length = 1;
  while (
    NUMBER_VALUES.has(getWord(length)) ||
    (getWord(length) === 'point' && NUMBER_VALUES.has(getWord(length + 1)))
  ) {
    amount.push(getWord(length++));
  }
  length += getWord(length) === AMOUNT_END ? 1 : 0;
  while (amount.length > 0 && SCALES.includes(getWord(length))) {
    amount.push(getWord(length++));
  }
  length += getWord(length) === unit || `${getWord(length)}s` === unit ? 1 : 0;
  const pointIndex = amount.indexOf('point');
  const [tens, units] = amount.slice(pointIndex + 1).map((word) => NUMBER_VALUES.get(word)!);
  if (pointIndex < 0 || pointIndex !== amount.length - 3 || !(units < 10) || !subunit) {
    return { length, words: [...amount, unit] };
  }
  const integerWords = amount.slice(0, pointIndex);
  const cents = tens + units === 0 ? [] : [...spellLongForm(10 * tens + units), subunit];
  const isCentsOnly = cents.length > 0 && integerWords.every((word) => word === 'zero');
  return { length, words: isCentsOnly ? cents : [...integerWords, unit, ...cents] };
}

/** `$ two point five million` becomes `two point five million dollars`. */
export const WRITTEN_MONEY: PhraseRule = {
  isTrigger: (word) => CURRENCIES.has(word) || word === AMOUNT_END,
  rewrite: (getWord) =>
    getWord(0) === AMOUNT_END ? { length: 1, words: [] } : rewriteAmount(getWord),
};

const SUBUNITS_BY_UNIT = new Map(
  [...CURRENCIES.values()].map(([unit, subunit]) => [unit, subunit]),
);

/** `two dollars and five cents` becomes `two dollars five`, which is an equivalent spoken form. */
export const SPOKEN_CENTS: PhraseRule = {
  isTrigger: (word) => SUBUNITS_BY_UNIT.get(word) !== undefined,
  rewrite: (getWord) => {
    const start = getWord(1) === 'and' ? 2 : 1;
    const cents: string[] = [];
    while (cents.length < 2 && NUMBER_VALUES.has(getWord(start + cents.length))) {
      cents.push(getWord(start + cents.length));
    }
    const end = start + cents.length;
    if (cents.length === 0 || getWord(end) !== SUBUNITS_BY_UNIT.get(getWord(0))) {
      return undefined;
    }
    return { length: end + 1, words: [getWord(0), ...cents] };
  },
};
