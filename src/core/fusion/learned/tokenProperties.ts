import type { FileSystem } from '../../base/fileSystem.ts';
import { hashText } from '../../learning/countTable.ts';
import { loadEnglishLanguageModel, type LanguageModel } from '../../learning/languageModel.ts';
import { normalizeBasic } from '../../text/basicNormalization.ts';
import { loadWordFrequencies, type WordFrequencies } from '../../text/wordFrequency.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { SpokenForms } from './spokenForms.ts';

/** Vocal sounds that the spoken normalisation keeps. */
const VOCAL_SOUND = /^(m{2,}|m+h+m+|huh)$/;
const PLAIN_WORD = /^[a-z]+$/;

interface TokenDescription {
  readonly hasDigit: boolean;
  /** NaN without a frequency table, and for a token that has no letter. */
  readonly zipf: number;
  /** Its key in the language model. A number has the key of its first spoken word. */
  readonly languageModelKey: number;
}

interface SpeechDescription {
  readonly isFiller: boolean;
  /** How it may be spoken, without spaces: `twentyone` for `21`, `goingto` for `gonna`. */
  readonly readings: readonly string[];
}

/** Describes the tokens of a vocabulary in one language, each on first use. */
export class TokenProperties {
  /** For English only. */
  readonly languageModel: LanguageModel | undefined;
  private readonly frequencies: WordFrequencies | undefined;
  private readonly descriptions: (TokenDescription | undefined)[];
  private readonly speechDescriptions: (SpeechDescription | undefined)[];
  private readonly vocabulary: Vocabulary;
  private readonly spokenForms: SpokenForms | undefined;

  constructor(vocabulary: Vocabulary, fileSystem: FileSystem, language: string | undefined) {
    this.vocabulary = vocabulary;
    this.spokenForms = language ? new SpokenForms(vocabulary, fileSystem, language) : undefined;
    this.languageModel = language === 'en' ? loadEnglishLanguageModel(fileSystem) : undefined;
    this.frequencies = loadWordFrequencies(fileSystem, language);
    this.descriptions = vocabulary.words.map(() => undefined);
    this.descriptions[Markup.Null] = { hasDigit: false, zipf: NaN, languageModelKey: 0 };
    this.speechDescriptions = vocabulary.words.map(() => undefined);
    this.speechDescriptions[Markup.Null] = { isFiller: false, readings: [''] };
  }

  describeToken(token: number): TokenDescription {
    return (this.descriptions[token] ??= this.createDescription(token));
  }

  /** Slower than `describeToken`, so use it only for contested tokens. */
  describeSpeech(token: number): SpeechDescription {
    return (this.speechDescriptions[token] ??= this.createSpeechDescription(token));
  }

  /** Makes later calls of `describeSpeech` for `tokens` faster. */
  prefetchSpeech(tokens: readonly number[]): void {
    this.spokenForms?.cacheSpokenWords(tokens.filter((token) => !this.speechDescriptions[token]));
  }

  private createDescription(token: number): TokenDescription {
    const spelling = this.vocabulary.words[token];
    const hasDigit = /\d/.test(spelling);
    const spokenWord = hasDigit ? this.spokenForms?.getSpokenWords(token).at(0) : undefined;
    return {
      hasDigit,
      zipf: hasDigit ? NaN : (this.frequencies?.getZipf(spelling) ?? NaN),
      languageModelKey: hashText(spokenWord ?? toPlainWord(spelling)),
    };
  }

  private createSpeechDescription(token: number): SpeechDescription {
    const spelling = this.vocabulary.words[token];
    const word = toPlainWord(spelling);
    const spokenWords = this.spokenForms?.getSpokenWords(token) ?? [word];
    const numberReadings = this.spokenForms?.listNumberReadings(word) ?? [];
    const readings = new Set([word || spelling, spokenWords.join(''), ...numberReadings]);
    readings.delete('');
    return {
      isFiller: (word !== '' && spokenWords.length === 0) || VOCAL_SOUND.test(word),
      readings: [...readings],
    };
  }
}

/** Under `--normalize none`, tokens have case and punctuation. */
function toPlainWord(spelling: string): string {
  return PLAIN_WORD.test(spelling) ? spelling : normalizeBasic(spelling).join('');
}
