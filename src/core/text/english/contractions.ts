import { splitWords, parseWordTable } from '../phraseTable.ts';
import type { PhraseRule } from '../stages/phraseStage.ts';

const IRREGULAR_CONTRACTIONS = parseWordTable(`won't = will not, can't = can not, cannot = can not,
  shan't = shall not, ain't = ain't, let's = let us, y'all = you all, gonna = going to,
  wanna = want to, gotta = got to, kinda = kind of, sorta = sort of, outta = out of,
  lemme = let me, gimme = give me, dunno = do not know, coulda = could have, woulda = would have,
  shoulda = should have`);

const SUFFIX_EXPANSIONS = parseWordTable("n't = not, 're = are, 've = have, 'll = will, 'm = am");

/** After any other word, `'s` may be a possessive. */
const SUBJECT_WITH_S = /^(it|he|she|that|there|here|what|who|where|when|why|how)'s$/;
const SUBJECT_WITH_D = /^(i|you|we|they|it|he|she|that|there|who)'d$/;

const PARTICIPLES = new Set(splitWords('been got gotten had become happened'));
const ONLY_AFTER_HAD = new Set(splitWords('better done gone seen taken given known made said'));
const ADVERB = /^(not|never|always|already|also|just|ever|\w+ly)$/;

/** Expands an unambiguous contraction. */
export function expandContraction(word: string): readonly string[] {
  const expansion = IRREGULAR_CONTRACTIONS.get(word);
  if (expansion) {
    return expansion;
  }
  const parts = /^(.+?)(n't|'re|'ve|'ll|'m)((?:'ve)?)$/.exec(word);
  if (!parts) {
    return [word];
  }
  const [, stem, suffix, secondSuffix] = parts;
  return secondSuffix
    ? [...expandContraction(stem + suffix), 'have']
    : [stem, ...SUFFIX_EXPANSIONS.get(suffix)!];
}

/** `'s` is `is` and `'d` is `would`, unless the verb that follows calls for `has` or `had`. */
export const AMBIGUOUS_CONTRACTIONS: PhraseRule = {
  isTrigger: (word) => SUBJECT_WITH_S.test(word) || SUBJECT_WITH_D.test(word),
  rewrite: (getWord) => {
    const [subject, suffix] = getWord(0).split("'");
    const verb = getWord(ADVERB.test(getWord(1)) ? 2 : 1);
    if (suffix === 's') {
      return { length: 1, words: [subject, PARTICIPLES.has(verb) ? 'has' : 'is'] };
    }
    const isPast =
      (PARTICIPLES.has(verb) && verb !== 'become') ||
      ONLY_AFTER_HAD.has(verb) ||
      /[^e]ed$/.test(verb);
    return { length: 1, words: [subject, isPast ? 'had' : 'would'] };
  },
};
