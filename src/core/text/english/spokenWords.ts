import { normalizeBasic, canonicalizeWord } from '../basicNormalization.ts';
import { parseWordTable } from '../phraseTable.ts';
import { expandContraction } from './contractions.ts';
import { FILLER, findAnswerSpelling } from './fillers.ts';
import { toAmericanSpelling } from './americanSpelling.ts';
import { CURRENCY_SIGNS, spellNumbers } from './writtenNumbers.ts';

const SYMBOLS = parseWordTable('% = percent, & = and, + = plus, ° = degrees, ¢ = cents, @ = at');
const SYMBOL = new RegExp(`[${[...SYMBOLS.keys()].join('')}${CURRENCY_SIGNS}]`, 'g');

const VARIANTS =
  parseWordTable(`mr = mister, mrs = missus, dr = doctor, prof = professor, jr = junior,
  sr = senior, vs = versus, etc = et cetera, etcetera = et cetera, ltd = limited, ok = okay,
  alright = all right, til = until, till = until, cuz = because, thru = through, tho = though,
  nought = zero, adviser = advisor, advisers = advisors, towards = toward, afterwards = afterward,
  email = e mail, emails = e mails, ecommerce = e commerce, wifi = wi fi, healthcare = health care`);

/** Forms that only the leading apostrophe distinguishes from another word. */
const CLIPPED_FORMS = parseWordTable("'cause = because, 'em = them, 'bout = about");

/** Longer words are not spoken aloud, and the number patterns would be slow on them. */
const MAX_SPOKEN_WORD_LENGTH = 200;

/** Removes accents from Latin letters, because they are optional in English. */
function removeAccents(text: string): string {
  return text.normalize('NFKD').replace(/(?<=[a-z])[\u0300-\u036f]+/g, '');
}

function toSpokenParts(written: string): readonly string[] {
  if (/^[A-Za-z]+$/.test(written)) {
    return [written.toLowerCase()];
  }
  if (written.length > MAX_SPOKEN_WORD_LENGTH) {
    return normalizeBasic(written);
  }
  const text = removeAccents(
    canonicalizeWord(written)
      .trim()
      .replace(/[¼-¾⅐-⅞]/g, ' $&'),
  );
  const clipped = CLIPPED_FORMS.get(text.replace(/[.,;:!?]$/, ''));
  if (clipped || /^%(hesitation|uh|um)$/.test(text)) {
    return clipped ?? [];
  }
  const spelled = (/\d/.test(text) ? spellNumbers(text.replace(/#(?=\d)/, ' number ')) : text)
    .replace(SYMBOL, (symbol) => ` ${SYMBOLS.get(symbol)?.join(' ') ?? symbol} `)
    .replace(/(?<=\p{L}{2})\.(?=(com|org|net|edu|gov)\b)/gu, ' dot ');
  return spelled.split(' ').flatMap(normalizeBasic);
}

/** Converts one written word to its spoken form, with the context-free rules only. */
export function toSpokenWords(written: string): string[] {
  const answer = findAnswerSpelling(written);
  if (answer) {
    return [answer];
  }
  return toSpokenParts(written)
    .filter((word) => !FILLER.test(word))
    .flatMap((word) => VARIANTS.get(word) ?? expandContraction(word))
    .map(toAmericanSpelling);
}
