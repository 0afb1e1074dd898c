import type { PhraseRule, Rewrite, WordGetter } from '../stages/phraseStage.ts';

/** A lone `mm` may be a unit, so `NUMBER_CONTEXT` handles it in context. */
export const FILLER = /^(u+h+m*|u+m+|e+r+m*(?<!err)|a+h+m*|e+h+m*|h+m+|m{3,}|huh)$/;

const AFFIRMATIVE = /^(u+h+[- ]?hu+h|u?m+[- ]?hu?m+)$/;
/** With a space, `uh uh` is a repeated filler. */
const NEGATIVE = /^(n?uh-?uh|unh-?unh|huh-uh|m+-m+)$/;

function trimPunctuation(word: string): string {
  return word.replace(/^["“(]+|[.,;:!?…"”)]+$/g, '');
}

/** Returns the canonical spelling of `text` if it means yes or no, such as `Mm-hmm,`. */
export function findAnswerSpelling(text: string): string | undefined {
  const trimmed = trimPunctuation(text).toLowerCase();
  if (AFFIRMATIVE.test(trimmed)) {
    return 'uh-huh';
  }
  return NEGATIVE.test(trimmed) ? 'uh-uh' : undefined;
}

/** `E.R.`, or `ER` in text that is not all capitals, is an abbreviation. */
function spellAbbreviation(getWord: WordGetter): Rewrite | undefined {
  const word = trimPunctuation(getWord(0));
  const hasLowerCaseContext = [-2, -1, 1, 2].some((offset) =>
    /^\p{L}*\p{Ll}/u.test(getWord(offset)),
  );
  const isAbbreviation = word.includes('.') || (/^[A-Z]+$/.test(word) && hasLowerCaseContext);
  return isAbbreviation ? { length: 1, words: word.match(/\w/g)! } : undefined;
}

/** Protects the words that are spelled like fillers but have a meaning: `uh huh` and `ER`. */
export const FILLER_HOMOGRAPHS: PhraseRule = {
  isTrigger: (word) => {
    const letters = trimPunctuation(word).replaceAll('.', '').toLowerCase();
    return letters === 'mm' || FILLER.test(letters);
  },
  rewrite: (getWord) => {
    const answer = getWord(1) && findAnswerSpelling(`${getWord(0)} ${getWord(1)}`);
    if (answer) {
      return { length: 2, alignedPieces: [{ piece: answer, first: 0, last: 1 }] };
    }
    return /^\W*MM\W*$/i.test(getWord(0)) ? undefined : spellAbbreviation(getWord);
  },
};
