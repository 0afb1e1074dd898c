import { splitWords, parseWordTable } from '../phraseTable.ts';
import type { PhraseRule } from '../stages/phraseStage.ts';
import type { WordRule } from '../stages/wordStage.ts';

const WORD_CHARACTER = String.raw`[\p{L}\p{N}_]`;

/** Each letter of these fillers may be repeated. */
const ELONGATED_FILLERS =
  'ah ahm aha eh ehm em er erm hah heh hm huh mm mh mhm tsk ugh uh uhm uhu um umh';
const FIXED_FILLERS = 'ah-ha u+h+u+[hm]+ ahem ehehe? ehr hmmph hum hunh mhum mmkay';

const WHOLE_WORDS = `won't = will not, can't = can not, let's = let us, ain't = aint,
  y'all = you all, ma'am = madam, i'ma = i am going to, imma = i am going to, gonna = going to,
  gotta = got to, wanna = want to, coulda = could have, shoulda = should have, woulda = would have`;

const TITLES = `ald = alderman, assoc = associate, asst = assistant, capt = captain, col = colonel,
  dr = doctor, esq = esquire, gen = general, gov = governor, hon = honorable, jr = junior,
  lt = lieutenant, mr = mister, mrs = missus, pres = president, prof = professor,
  rep = representative, rev = reverend, sen = senator, sr = senior, st = saint`;

const CONTRACTION_SUFFIXES =
  "n't = not, 're = are, 'd = would, 'll = will, 't = not, 've = have, 'm = am";
const SUBJECTS = 'he|she|it|this|that|here|there|who|what|when|where|why|how';

/** Letters that Unicode does not decompose. */
const LETTER_TRANSLITERATIONS = 'æ = ae, œ = oe, ß = ss, þ = th, ð = d, đ = d, ł = l, ø = o';

export function createFillerRule(): WordRule {
  const elongatedPatterns = splitWords(ELONGATED_FILLERS).map((word) =>
    word.replace(/(.)(?!\1)/g, '$&+'),
  );
  const fillers = compileWordPattern(
    `‹(?:${[...splitWords(FIXED_FILLERS), ...elongatedPatterns].join('|')})›`,
  );
  return { rewrite: (word) => splitWords(word.replace(fillers, '')) };
}

export const PERFECT_TENSES: PhraseRule = {
  isTrigger: (word) => /'[sd]$/.test(word) && word !== "let's",
  rewrite: (getWord) => {
    const isHad = getWord(0).endsWith('d');
    const participle = isHad ? /^(been|gone|done)\b/ : /^(been|gone|got|gotta)\b/;
    const words = [...splitWords(getWord(0).slice(0, -2)), isHad ? 'had' : 'has'];
    return participle.test(getWord(1)) ? { length: 1, words } : undefined;
  },
};

/** `it 's` is `it's`. */
export const DETACHED_APOSTROPHES: PhraseRule = {
  isTrigger: () => true,
  rewrite: (getWord) => {
    let joined = getWord(0);
    let length = 1;
    while (joined !== '' && getWord(length).startsWith("'")) {
      joined += getWord(length++);
    }
    return length > 1 ? { length, words: [joined] } : undefined;
  },
};

type TextEdit = (text: string) => string;

/**
 * Replaces each key of `table` where `pattern` matches. `*` is the key in `pattern`, and its value
 * in `replacement`.
 */
function createTableEdit(table: string, pattern: string, replacement: string): TextEdit {
  const words = parseWordTable(table);
  const keyPattern = compileWordPattern(pattern.replace('*', `(?:${[...words.keys()].join('|')})`));
  return (text) =>
    text.replace(keyPattern, (key) => replacement.replace('*', words.get(key)!.join(' ')));
}

function createPatternEdit(pattern: string, replacement: string): TextEdit {
  const compiled = compileWordPattern(pattern);
  return (text) => text.replace(compiled, replacement);
}

/** Expands contractions and titles, then drops accents and all symbols but those of numbers. */
export function createCleaningRule(): WordRule {
  const expandTitles = createTableEdit(TITLES, '‹*›', '* ');
  const expandWholeWords = createTableEdit(WHOLE_WORDS, '‹*›', '*');
  const edits: TextEdit[] = [
    createPatternEdit(String.raw`‹(\d\d?):00›`, '$1'),
    expandWholeWords,
    expandTitles,
    createPatternEdit(`‹(${SUBJECTS})'s›`, '$1 is'),
    createTableEdit(CONTRACTION_SUFFIXES, '*›', ' *'),
    createPatternEdit(String.raw`(\d),(\d)`, '$1$2'),
    createPatternEdit(String.raw`\.(\D|$)`, ' $1'),
    (text) => text.normalize('NFKD'),
    createTableEdit(LETTER_TRANSLITERATIONS, '*', '*'),
    createPatternEdit(String.raw`\p{Mn}`, ''),
    createPatternEdit(String.raw`(?![.%$¢€£])[\p{M}\p{S}\p{P}]`, ' '),
  ];
  const plainEdits = [expandWholeWords, expandTitles];
  return {
    rewrite: (word) =>
      splitWords(
        (/^[a-z]+$/.test(word) ? plainEdits : edits).reduce(
          (text, applyEdit) => applyEdit(text),
          word,
        ),
      ),
  };
}

/** A global pattern in which `‹` and `›` are the start and end of a word in any script. */
function compileWordPattern(pattern: string): RegExp {
  const source = pattern
    .replaceAll('‹', `(?<!${WORD_CHARACTER})`)
    .replaceAll('›', `(?!${WORD_CHARACTER})`);
  return new RegExp(source, 'gu');
}
