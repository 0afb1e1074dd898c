import { splitWords } from '../phraseTable.ts';
import type { PhraseRule, WordGetter } from '../stages/phraseStage.ts';

const LETTER = /^[a-z]$/;

/** Before these the article would be `an`, so an `a` is a letter too. */
const VOWEL_SOUND = /^[aefhilmnorsx]/;
const ACRONYM_STARTING_WITH_A = /^a(bc|bs|c|d|di|dp|pac|pi|pr|sap|tm|ws)s?$/;
const WORDS_AFTER_PRONOUN_I = new Set(
  splitWords(`am was have had will would can could should do did think thought mean guess know
    believe want just`),
);

function readSpelledLetters(getWord: WordGetter): string[] {
  const letters: string[] = [];
  while (LETTER.test(getWord(letters.length))) {
    letters.push(getWord(letters.length));
  }
  const next = getWord(letters.length);
  if (/^[a-z]'s$/.test(next)) {
    letters.push(next);
  } else if (letters.at(-1) === 'i' && WORDS_AFTER_PRONOUN_I.has(next)) {
    letters.pop();
  }
  return letters;
}

/** `c e o` becomes `ceo`. The words `a` and `I`, and repetitions of them, are unchanged. */
export const SPELLED_LETTERS: PhraseRule = {
  isTrigger: (word) => LETTER.test(word),
  rewrite: (getWord) => {
    const letters = getWord(1).length <= 3 ? readSpelledLetters(getWord) : [];
    const joined = letters.join('');
    if (letters.length < 2) {
      return undefined;
    }
    if (/^(a+|i+|i+a+)$/.test(joined)) {
      return { length: letters.length, words: letters };
    }
    const isArticle =
      letters[0] === 'a' && !VOWEL_SOUND.test(letters[1]) && !ACRONYM_STARTING_WITH_A.test(joined);
    return isArticle ? undefined : { length: letters.length, words: [joined] };
  },
};
