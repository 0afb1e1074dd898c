import type { FileSystem } from '../../base/fileSystem.ts';
import { normalizeBasic } from '../basicNormalization.ts';
import { MULTI_WORD_DECORATION } from '../decoration.ts';
import { createDetachedPieceRule } from '../detachedPieces.ts';
import { createEnglishRules } from '../english/englishRules.ts';
import {
  createPhraseTableRule,
  parsePhrasePairs,
  splitWords,
  type PhrasePair,
} from '../phraseTable.ts';
import type { Rule } from '../stages/createStages.ts';
import { combinePhraseRules } from '../stages/phraseStage.ts';
import type * as chineseScripts from './chineseScripts.ts';
import { LANGUAGE_CONVENTIONS, type LanguageConventions } from './languageConventions.ts';
import { createLocalNumberRule, SPACED_DIGIT_GROUPS, toAsciiDigits } from './localNumbers.ts';
import { loadNumberSpeller, type NumberSpeller } from './numberSpeller.ts';

const UNIVERSAL_FILLER = /^hm+$/;
/** Longer fractions are not read as one number. */
const MAX_FRACTION = 999;

/** Returns the rules of `--normalize spoken` for the BCP 47 `tag`. */
export function createSpokenRules(fileSystem: FileSystem, tag: string): Rule[] {
  const locale = new Intl.Locale(tag);
  if (locale.language === 'en') {
    return createEnglishRules();
  }
  const conventions = LANGUAGE_CONVENTIONS[locale.language] ?? {};
  const speller = loadNumberSpeller(fileSystem, tag);
  const foldScript = createScriptFolder(fileSystem, locale);
  const unifyVariants = (token: string): string[] => {
    let text = foldScript(token).replace(UNIVERSAL_FILLER, '');
    for (const [pattern, replacement] of conventions.variants ?? []) {
      text = text.replace(pattern, replacement);
    }
    return splitWords(text);
  };
  const toTokens = (text: string): string[] =>
    splitWords(text).flatMap(normalizeBasic).flatMap(unifyVariants);
  // Turkish and Azerbaijani pair `I` with `ı`, and `İ` with `i`.
  const hasDotlessI = ['tr', 'az'].includes(locale.language);
  const pairs = [
    ...(conventions.phrases ? parsePhrasePairs(conventions.phrases) : []),
    ...(speller ? listFractionReadings(speller, conventions, toTokens) : []),
    ...(speller && locale.language === 'de' ? listGermanYears(speller, toTokens) : []),
  ];
  return [
    combinePhraseRules(MULTI_WORD_DECORATION, createDetachedPieceRule(false), SPACED_DIGIT_GROUPS),
    {
      rewrite: (word: string) =>
        normalizeBasic(hasDotlessI ? word.normalize('NFC').replaceAll('I', 'ı') : word).map(
          toAsciiDigits,
        ),
    },
    ...(speller ? [createLocalNumberRule(tag, speller, conventions)] : []),
    { rewrite: unifyVariants },
    createPhraseTableRule(pairs),
  ];
}

/** A Chinese tag with a script subtag makes traditional and simplified characters equal. */
function createScriptFolder(fileSystem: FileSystem, locale: Intl.Locale): (text: string) => string {
  return locale.language === 'zh' && locale.script
    ? fileSystem.loadBundle<typeof chineseScripts>('chineseScripts').toSimplified
    : (text) => text;
}

/** Maps a fraction that is read as one number, `virgule vingt-cinq`, to its digits. */
function listFractionReadings(
  speller: NumberSpeller,
  conventions: LanguageConventions,
  toTokens: (text: string) => string[],
): PhrasePair[] {
  const decimalTokens = toTokens(speller.decimalWord);
  const alternativeTokens = conventions.decimalWord ? [[conventions.decimalWord]] : [];
  const digitTokens = Array.from('0123456789', (digit) => toTokens(speller.spellDigits(digit)));
  const pairs: PhrasePair[] = [];
  for (let fraction = 0; fraction <= MAX_FRACTION; fraction++) {
    const spoken = toTokens(speller.spellInteger(String(fraction)));
    const digits = Array.from(String(fraction)).flatMap((digit) => digitTokens[Number(digit)]);
    for (const separator of [decimalTokens, ...alternativeTokens]) {
      pairs.push([
        [...separator, ...spoken],
        [...decimalTokens, ...digits],
      ]);
    }
  }
  return pairs;
}

/** German reads the years from 1100 to 1999 in hundreds: `neunzehnhundertvierundachtzig`. */
function listGermanYears(
  speller: NumberSpeller,
  toTokens: (text: string) => string[],
): PhrasePair[] {
  const spell = (value: number): string => (value ? speller.spellInteger(String(value)) : '');
  const pairs: PhrasePair[] = [];
  for (let year = 1100; year < 2000; year++) {
    const inHundreds = `${spell(Math.floor(year / 100))}hundert${spell(year % 100)}`;
    pairs.push([toTokens(inHundreds), toTokens(spell(year))]);
  }
  return pairs;
}
