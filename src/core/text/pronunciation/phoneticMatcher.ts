import { doubleMetaphone } from 'double-metaphone';
import type { FileSystem } from '../../base/fileSystem.ts';
import { Lazy } from '../../base/lazy.ts';
import type { Languages } from './languages.ts';
import { normalizeArpabet, PhoneMetric } from './phoneMetric.ts';
import { lookUpPronunciations, type Phones } from './pronunciationDictionary.ts';

/** Words in lower case, each with its pronunciations if it has any. */
export type Pronunciations = ReadonlyMap<string, readonly Phones[]>;

/**
 * The maximum fraction of phones that may differ between near-homophones. "in" for "and" is just
 * within it.
 */
export const MAX_PHONETIC_DISTANCE = 0.4;

/**
 * A phrase's pronunciation count is exponential in its length. The first pronunciations are the
 * most common.
 */
const MAX_PHRASE_PRONUNCIATIONS = 8;
/** Longer phrases are addresses or unspaced text, and do not justify a quadratic edit table. */
const MAX_PHRASE_LENGTH = 60;
const MAX_SPELLING_DISTANCE = 0.67;

/** A lexicon in ARPAbet also has a few phones for silence and noise. */
const MIN_ARPABET_FRACTION = 0.9;
const SAMPLE_WORD_COUNT = 500;

const ALPHABETIC = new Lazy(
  () =>
    /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{sc=Hangul}\p{M}']+$/u,
);
const HAN_CHARACTER = /^[\u4e00-\u9fff]$/;
const ASCII_LETTERS = /^[a-z]+$/;

/**
 * Measures the phonetic distance of two phrases with the user's lexicon, else a built-in
 * dictionary, else their spelling.
 */
export class PhoneticMatcher {
  private readonly metric = new PhoneMetric();
  private readonly pronunciationCache = new Map<string, readonly string[]>();
  /**
   * Different phone sets are not comparable, so CMUdict is a fallback only for an ARPAbet lexicon.
   */
  private readonly usesArpabet: boolean;
  private readonly fileSystem: FileSystem;
  private readonly languages: Languages;
  private readonly lexicon: Pronunciations;

  constructor(fileSystem: FileSystem, languages: Languages, lexicon: Pronunciations = new Map()) {
    this.fileSystem = fileSystem;
    this.languages = languages;
    this.lexicon = lexicon;
    const phones = [...lexicon.values()].slice(0, SAMPLE_WORD_COUNT).flat(2);
    const arpabetPhones = phones.filter((phone) => this.metric.isArpabet(phone));
    this.usesArpabet =
      languages.isEnglish && arpabetPhones.length >= MIN_ARPABET_FRACTION * phones.length;
  }

  /**
   * Takes lower-case words. Returns 0 for homophones, and is exact up to {@link
   * MAX_PHONETIC_DISTANCE}.
   */
  computeDistance(first: readonly string[], second: readonly string[]): number {
    const firstText = first.join('');
    const secondText = second.join('');
    if (Math.max(firstText.length, secondText.length) > MAX_PHRASE_LENGTH) {
      return 1;
    }
    const firstPronunciations = this.getPhrasePronunciations(first);
    const secondPronunciations = this.getPhrasePronunciations(second);
    return firstPronunciations.length > 0 && secondPronunciations.length > 0
      ? this.computeMinDistance(firstPronunciations, secondPronunciations, MAX_PHONETIC_DISTANCE)
      : this.computeSpellingDistance(firstText, secondText);
  }

  private getPhrasePronunciations(words: readonly string[]): readonly string[] {
    let pronunciations = this.getWordPronunciations(words[0]);
    for (let index = 1; index < words.length; index++) {
      const extended: string[] = [];
      for (const suffix of this.getWordPronunciations(words[index])) {
        pronunciations.forEach((prefix) => extended.push(prefix + suffix));
      }
      pronunciations = extended.slice(0, MAX_PHRASE_PRONUNCIATIONS);
    }
    return pronunciations;
  }

  private getWordPronunciations(word: string): readonly string[] {
    let pronunciations = this.pronunciationCache.get(word);
    if (!pronunciations) {
      pronunciations = this.lookUpWord(word).map((phones) => this.metric.encode(phones));
      this.pronunciationCache.set(word, pronunciations);
    }
    return pronunciations;
  }

  private lookUpWord(word: string): readonly Phones[] {
    const userEntries = this.lexicon.get(word) ?? [];
    if (userEntries.length === 0 && this.languages.isMandarin && HAN_CHARACTER.test(word)) {
      return lookUpPronunciations(this.fileSystem, word, 'mandarin');
    }
    if (!this.usesArpabet) {
      return userEntries;
    }
    return userEntries.length > 0
      ? userEntries.map((phones) => phones.map(normalizeArpabet))
      : lookUpPronunciations(this.fileSystem, word);
  }

  private computeSpellingDistance(firstText: string, secondText: string): number {
    if (!ALPHABETIC.value.test(firstText + secondText)) {
      return 1;
    }
    const [first, second] = [firstText, secondText].map((text) =>
      text.normalize('NFD').replace(/[\u0300-\u036f']/g, ''),
    );
    const spellingDistance = this.metric.computeDistance(first, second, MAX_SPELLING_DISTANCE);
    if (
      spellingDistance === 1 ||
      !this.languages.isEnglish ||
      !ASCII_LETTERS.test(first + second)
    ) {
      return spellingDistance;
    }
    // Metaphone ignores vowels, so its distance is averaged with the spelling distance.
    return (
      (spellingDistance +
        this.computeMinDistance(doubleMetaphone(first), doubleMetaphone(second), 1)) /
      2
    );
  }

  private computeMinDistance(
    firstPronunciations: readonly string[],
    secondPronunciations: readonly string[],
    limit: number,
  ): number {
    let minDistance = 1;
    for (const first of firstPronunciations) {
      for (const second of secondPronunciations) {
        minDistance = Math.min(minDistance, this.metric.computeDistance(first, second, limit));
      }
    }
    return minDistance;
  }
}
