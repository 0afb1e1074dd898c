import type { FileSystem } from '../../base/fileSystem.ts';
import { Lazy } from '../../base/lazy.ts';
import { cachePerOwner, ResultCache } from '../../base/resultCache.ts';
import type { EvidenceContext } from '../../evidence/evidenceContext.ts';
import { hashText } from '../../learning/countTable.ts';
import {
  loadEnglishLanguageModel,
  SENTENCE_START_KEY,
  type LanguageModel,
} from '../../learning/languageModel.ts';
import { computePhoneDistance } from '../../text/pronunciation/phoneMetric.ts';
import {
  lookUpPronunciations,
  type Phones,
} from '../../text/pronunciation/pronunciationDictionary.ts';
import { SpellingSimilarity } from '../../text/spellingSimilarity.ts';
import { loadWordFrequencies, type WordFrequencies } from '../../text/wordFrequency.ts';
import { getTokens, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { getNumberWordMatcher } from './numberVocabulary.ts';

export interface VocabularyContext extends EvidenceContext {
  readonly vocabulary: Vocabulary;
}

/** What depends only on a token's spelling, and so is shared by all files. Indexed by token id. */
const getSpellingCaches = cachePerOwner(({ vocabulary }: VocabularyContext) => ({
  similarity: new SpellingSimilarity(vocabulary),
  pronunciations: new Array<Phones | null | undefined>(vocabulary.words.length),
  keys: new Array<number | undefined>(vocabulary.words.length),
  cachesByLanguage: new ResultCache(),
}));

/** Properties of each word: its spelling, its language's statistics and its counts in one scope. */
export class WordStatistics {
  readonly similarity: SpellingSimilarity;
  readonly language: string | undefined;
  readonly isEnglish: boolean;
  readonly tokenCount: number = 0;
  readonly vocabulary: Vocabulary;
  /** Shared by all scopes in the same language. */
  readonly languageCache: ResultCache;
  private readonly pronunciations: (Phones | null | undefined)[];
  private readonly keys: (number | undefined)[];
  private readonly counts = new Map<number, number>();
  private readonly bigramCounts = new Map<number, number>();
  private readonly zipfs: (number | undefined)[];
  private readonly lazyFrequencies = new Lazy(() =>
    loadWordFrequencies(this.fileSystem, this.language),
  );
  private readonly vocabularySize: number;
  private readonly fileSystem: FileSystem;

  constructor(
    context: VocabularyContext,
    tokenized: TokenizedTranscript,
    utterances: readonly number[],
    language: string | undefined,
  ) {
    const { similarity, pronunciations, keys, cachesByLanguage } = getSpellingCaches(context);
    this.similarity = similarity;
    this.pronunciations = pronunciations;
    this.keys = keys;
    this.vocabulary = context.vocabulary;
    this.vocabularySize = context.vocabulary.words.length;
    this.fileSystem = context.fileSystem;
    this.language = language;
    this.isEnglish = language === 'en';
    this.languageCache = cachesByLanguage.getOrCompute(language, () => new ResultCache());
    this.zipfs = this.languageCache.getOrCompute(
      WordStatistics,
      () => new Array<undefined>(this.vocabularySize),
    );
    for (const utterance of utterances) {
      const tokens = getTokens(tokenized, utterance);
      this.addCounts(tokens);
      this.tokenCount += tokens.length;
    }
  }

  get languageModel(): LanguageModel | undefined {
    return this.isEnglish ? loadEnglishLanguageModel(this.fileSystem) : undefined;
  }

  getSpelling(token: number): string {
    return this.vocabulary.words[token];
  }

  /** The key of `token` in the language model. An undefined `token` is an utterance boundary. */
  getKey(token: number | undefined): number {
    return token === undefined
      ? SENTENCE_START_KEY
      : (this.keys[token] ??= hashText(this.getSpelling(token).toLowerCase()));
  }

  get frequencies(): WordFrequencies | undefined {
    return this.lazyFrequencies.value;
  }

  /** The Zipf frequency in the scope's language; NaN if that has no table. */
  getZipf(token: number): number {
    return (this.zipfs[token] ??= this.frequencies?.getZipf(this.getSpelling(token)) ?? NaN);
  }

  /** 1 if the language has no such word, even a rare one, else 0; NaN if that is not known. */
  getNonWordIndicator(token: number): number {
    return 1 - Number(this.frequencies?.isAttested(this.getSpelling(token)));
  }

  /** 1 for a word of a spelled-out number, else 0; NaN if the language's numbers are unknown. */
  getNumberWordIndicator(token: number): number {
    const isNumberWord = this.language && getNumberWordMatcher(this.fileSystem, this.language);
    return isNumberWord ? Number(isNumberWord(this.getSpelling(token).toLowerCase())) : NaN;
  }

  hasDigit(token: number): boolean {
    return /\d/.test(this.getSpelling(token));
  }

  getCount(token: number): number {
    return this.counts.get(token) ?? 0;
  }

  /**
   * How often `second` follows `first`. NaN if either is undefined, as at an utterance boundary.
   */
  getBigramCount(first: number | undefined, second: number | undefined): number {
    if (first === undefined || second === undefined) {
      return NaN;
    }
    const isKnown = second < this.vocabularySize;
    return isKnown ? (this.bigramCounts.get(first * this.vocabularySize + second) ?? 0) : 0;
  }

  /** 1 or 0; NaN for text that is not English. */
  getDictionaryIndicator(token: number): number {
    return this.isEnglish ? Number(this.getPhones(token) !== null) : NaN;
  }

  /** For a word that is not in the dictionary, returns the number of letters. */
  getPhoneCount(token: number): number {
    return (this.getPhones(token) ?? this.getSpelling(token)).length;
  }

  computePhoneticDistance(first: number, second: number): number {
    const firstPhones = this.getPhones(first);
    const secondPhones = this.getPhones(second);
    return this.isEnglish && firstPhones && secondPhones
      ? computePhoneDistance(firstPhones, secondPhones)
      : NaN;
  }

  private getPhones(token: number): Phones | null {
    if (this.pronunciations[token] === undefined) {
      const word = this.getSpelling(token).toLowerCase();
      this.pronunciations[token] = lookUpPronunciations(this.fileSystem, word)[0] ?? null;
    }
    return this.pronunciations[token];
  }

  private addCounts(tokens: Int32Array): void {
    const { counts, bigramCounts } = this;
    for (let position = 0; position < tokens.length; position++) {
      counts.set(tokens[position], this.getCount(tokens[position]) + 1);
      if (position > 0) {
        const bigramKey = tokens[position - 1] * this.vocabularySize + tokens[position];
        bigramCounts.set(bigramKey, (bigramCounts.get(bigramKey) ?? 0) + 1);
      }
    }
  }
}
