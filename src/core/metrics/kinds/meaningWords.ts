import type { FileSystem } from '../../base/fileSystem.ts';
import { normalizeBasic } from '../../text/basicNormalization.ts';
import { CARDINALS_BY_ORDINAL, NUMBER_VALUES } from '../../text/english/numberWords.ts';
import { splitWords } from '../../text/phraseTable.ts';
import { loadNumberSpeller } from '../../text/spoken/numberSpeller.ts';

const NEGATIONS: Readonly<Record<string, string | undefined>> = {
  en: 'no not never none nor neither nothing nobody nowhere without cannot nope nah uhuh',
  ar: 'لا لم لن ليس بدون',
  de: 'nicht nichts nie niemals nein kein keine keinen keinem keiner keines niemand ohne',
  es: 'no nunca jamás nada nadie ni ningún ninguna ninguno tampoco sin',
  fr: 'non pas jamais rien aucun aucune ni sans',
  hi: 'नहीं न मत बिना',
  id: 'tidak tak bukan belum jangan tanpa',
  it: 'no non mai niente nulla nessuno nessuna senza',
  ko: '안 못 아니 아니요',
  nl: 'nee niet niets nooit geen niemand zonder',
  pl: 'nie nigdy nic nikt bez',
  pt: 'não nunca jamais nada ninguém nem nenhum nenhuma sem',
  ru: 'не нет ни никогда ничего никто нельзя без',
  tr: 'değil yok hayır hiç asla',
  vi: 'không chưa chẳng đừng',
  zh: '不 没 沒 无 無 未',
};

/** A negating prefix and its stem. The shorter the prefix, the more words begin with it by chance. */
const NEGATED_WORD = /^(?:(?:un|non|dis|ab)(.{4,})|i[lmnr](.{6,})|a(.{7,}))$/;

/** Each group has the spellings of one unit, in the singular. */
const UNIT_GROUPS = splitWords(`mg/milligram g/gram kg/kilogram/kilo mcg/µg/μg/microgram
  ml/milliliter/millilitre/mil l/liter/litre mm/millimeter/millimetre cm/centimeter/centimetre
  m/meter/metre km/kilometer/kilometre mile yard ft/foot/feet inch/inches lb/pound/£ oz/ounce stone
  ton/tonne second minute/min hour day week month year am pm %/percent °/degree $/dollar €/euro
  cent pence/penny unit mmol kb/kilobyte mb/megabyte gb/gigabyte tb/terabyte hz/hertz khz mhz ghz
  volt watt kw/kilowatt mw/megawatt celsius fahrenheit`).map((group) => group.split('/'));

const UNITS_BY_SPELLING = new Map(
  UNIT_GROUPS.flatMap((group) => group.map((spelling) => [spelling, group[0]] as const)),
);

/** Articles, pronouns, auxiliaries, short prepositions, conjunctions and discourse markers. */
const ENGLISH_FUNCTION_WORDS = new Set(
  splitWords(`a an the this that these those some any i me my you your he him his she her it its we
    us our they them their there here who what which when where how why am is are was were be been
    being do does did have has had will would can could shall should may might of to in on at by
    for from with as into about up out and or but so if then than because just also too very really
    well like oh ohh ok okay yeah yep yup right alright sure now all gonna wanna`),
);

const SHORT_ALPHABETIC_WORD = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]{1,3}$/u;
const MAX_LISTED_NUMBER = 1000;

/** The word classes of one language that decide whether an error changes the meaning. */
export class MeaningWords {
  readonly isEnglish: boolean;
  /** German capitalises every noun. */
  readonly capitalizesOnlyNames: boolean;
  private readonly negations: ReadonlySet<string>;
  private readonly numberWords: ReadonlySet<string>;

  constructor(fileSystem: FileSystem, language: string) {
    this.isEnglish = language === 'en';
    this.capitalizesOnlyNames = language !== 'de';
    this.negations = new Set(splitWords(NEGATIONS[language] ?? ''));
    this.numberWords = new Set(
      this.isEnglish
        ? [...NUMBER_VALUES.keys(), ...CARDINALS_BY_ORDINAL.keys(), 'half', 'twice', 'minus']
        : listNumberWords(fileSystem, language),
    );
  }

  isNegation(word: string): boolean {
    return this.negations.has(word) || (this.isEnglish && word.endsWith("n't"));
  }

  /** Whether one word is the other with a negating prefix: `unable` and `able`. */
  areOpposites(first: string, second: string): boolean {
    const [stem, word] = first.length < second.length ? [first, second] : [second, first];
    return this.isEnglish && !!NEGATED_WORD.exec(word)?.slice(1).includes(stem);
  }

  isNumber(word: string): boolean {
    return /\p{Nd}/u.test(word) || this.numberWords.has(word);
  }

  /** Whether a number word is more often a pronoun, an adverb or a noun. */
  isAmbiguousNumber(word: string): boolean {
    return /^(one|first|second|一)$/.test(word);
  }

  /** Returns the same name for every spelling of a unit, or undefined if `word` is not a unit. */
  findUnit(word: string): string | undefined {
    return UNITS_BY_SPELLING.get(word) ?? UNITS_BY_SPELLING.get(word.replace(/s$/, ''));
  }

  isFunctionWord(word: string): boolean {
    return this.isEnglish
      ? ENGLISH_FUNCTION_WORDS.has(word.replace(/'(s|m|d|re|ve|ll)$/, ''))
      : SHORT_ALPHABETIC_WORD.test(word);
  }
}

/** The numbers that are one word. The word for 1 is omitted, since it is often an article. */
function listNumberWords(fileSystem: FileSystem, language: string): string[] {
  const speller = loadNumberSpeller(fileSystem, language);
  if (!speller) {
    return [];
  }
  const values = Array.from({ length: MAX_LISTED_NUMBER + 1 }, (_, value) => value);
  const spellings = values
    .filter((value) => value !== 1)
    .map((value) => speller.spellInteger(String(value)));
  const words = spellings.filter((spelling) => !/[ -]/.test(spelling)).flatMap(normalizeBasic);
  // Han numerals are compared character by character.
  return /^(zh|ja)$/.test(language) ? [...words.join(''), '万', '两'] : words;
}
