/** Each suffix pattern, with the replacement that restores the stem. */
const ENGLISH_SUFFIX_RULES: readonly (readonly [RegExp, string])[] = [
  [/(?<=..[^s])s$/, ''],
  [/(?<=.(s|x|z|ch|sh|o))es$/, ''],
  [/(?<=..)(ies|ied|ier|iest)$/, 'y'],
  [/(?<=...)(ed|ing)$/, ''],
  [/(?<=.[^e])(ed|ing)$/, 'e'],
  [/(?<=..)([^aeiou])\1(ed|ing)$/, '$1'],
  [/(?<=.)('s|'|'d|'ve|'re|'ll|'m|n't)$/, ''],
];

const IRREGULAR_FORMS = `
  be am is are was were been being, have has had having, do does did done doing,
  go goes went gone going, say says said, this these, that those, man men, woman women,
  child children, foot feet, come came, become became, begin began begun, bring brought,
  build built, buy bought, draw drew drawn, drive drove driven, fall fell fallen, feel felt,
  find found, get got gotten, give gave given, grow grew grown, hear heard, hold held, keep kept,
  know knew known, lead led, leave left, lose lost, make made, mean meant, meet met, pay paid,
  rise rose risen, run ran, see saw seen, sell sold, send sent, show shown, sit sat,
  speak spoke spoken, spend spent, stand stood, take took taken, tell told, think thought,
  throw threw thrown, win won, write wrote written`;

/** Words that match a suffix pattern but are not inflected by it. */
const UNINFLECTED_WORDS = new Set([
  'thing',
  'bring',
  'being',
  'news',
  'hers',
  'does',
  'has',
  'was',
  'his',
]);

/**
 * For other languages: the minimum length of the common prefix, and the maximum length of the
 * suffix after it.
 */
const MIN_STEM_LENGTH = 4;
const MAX_SUFFIX_LENGTH = 3;

let lemmaByForm: Map<string, string> | undefined;

/** Whether two different lower-case words are forms of the same lemma. */
export function areInflectedForms(first: string, second: string, isEnglish: boolean): boolean {
  if (!isEnglish || !/^[a-z']+$/.test(first + second)) {
    return haveCommonStem(first, second);
  }
  const stems = getEnglishStems(first);
  return getEnglishStems(second).some((stem) => stems.includes(stem));
}

function getEnglishStems(word: string): string[] {
  lemmaByForm ??= new Map(
    IRREGULAR_FORMS.split(',').flatMap((line) => {
      const forms = line.trim().split(/\s+/);
      return forms.map((form) => [form, forms[0]] as const);
    }),
  );
  const suffixRules = UNINFLECTED_WORDS.has(word) ? [] : ENGLISH_SUFFIX_RULES;
  return [
    word,
    lemmaByForm.get(word) ?? word,
    ...suffixRules.map(([suffixPattern, replacement]) => word.replace(suffixPattern, replacement)),
  ];
}

function haveCommonStem(first: string, second: string): boolean {
  const stemLength = Math.max(
    MIN_STEM_LENGTH,
    first.length - MAX_SUFFIX_LENGTH,
    second.length - MAX_SUFFIX_LENGTH,
  );
  const stem = first.slice(0, stemLength);
  return stem.length === stemLength && second.startsWith(stem) && !/\p{N}/u.test(first + second);
}
