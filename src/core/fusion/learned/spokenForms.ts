import type { FileSystem } from '../../base/fileSystem.ts';
import { Lazy } from '../../base/lazy.ts';
import { normalizeBasic } from '../../text/basicNormalization.ts';
import { spellDigits, spellLongForm } from '../../text/english/numberWords.ts';
import { splitWords } from '../../text/phraseTable.ts';
import { loadNumberSpeller, type NumberSpeller } from '../../text/spoken/numberSpeller.ts';
import { createSpokenRules } from '../../text/spoken/spokenRules.ts';
import { createStage } from '../../text/stages/createStages.ts';
import { applyStages, type Stage } from '../../text/stages/stage.ts';
import { FIRST_WORD_ID } from '../../transcript/transcript.ts';
import { Vocabulary } from '../../transcript/vocabulary.ts';

const SHORT_INTEGER = /^\d{1,12}$/;

/** The last `hundred` or `thousand`, if units or tens follow it. */
const LAST_SCALE_WORD = /(hundred|thousand)(?!.*(hundred|thousand|illion))(?=.)/;

/** Reads each token of a vocabulary aloud in one language, whatever the normalisation of the corpus. */
export class SpokenForms {
  private readonly spokenVocabulary = new Vocabulary();
  private readonly spokenWordsByToken = new Map<number, string[]>();
  private readonly vocabulary: Vocabulary;
  private readonly stages: readonly Stage[];
  private readonly language: string;
  private readonly speller: Lazy<NumberSpeller | undefined>;

  constructor(vocabulary: Vocabulary, fileSystem: FileSystem, language: string) {
    this.vocabulary = vocabulary;
    this.stages = createSpokenRules(fileSystem, language).map((rule) =>
      createStage(rule, this.spokenVocabulary),
    );
    this.language = language;
    this.speller = new Lazy(() => loadNumberSpeller(fileSystem, language));
  }

  /** The words that `--normalize spoken` gives for `token` alone. None for a filler. */
  getSpokenWords(token: number): string[] {
    if (!this.spokenWordsByToken.has(token)) {
      this.cacheSpokenWords([token]);
    }
    return this.spokenWordsByToken.get(token)!;
  }

  /** Normalises each token as an utterance. One run for many is much faster than a run for each. */
  cacheSpokenWords(tokens: readonly number[]): void {
    const { vocabulary, spokenVocabulary, spokenWordsByToken } = this;
    const newTokens = [...new Set(tokens)].filter((token) => !spokenWordsByToken.has(token));
    const spoken = applyStages(this.stages, {
      offsets: new Int32Array(newTokens.length + 1).map((_, index) => index),
      tokens: new Int32Array(
        newTokens.map((token) => spokenVocabulary.intern(vocabulary.words[token])),
      ),
      words: new Int32Array(newTokens.length),
    });
    newTokens.forEach((token, index) => {
      const words: string[] = [];
      for (let position = spoken.offsets[index]; position < spoken.offsets[index + 1]; position++) {
        if (spoken.tokens[position] >= FIRST_WORD_ID) {
          words.push(spokenVocabulary.words[spoken.tokens[position]]);
        }
      }
      spokenWordsByToken.set(token, words);
    });
  }

  /** If `word` is an integer, its readings as a cardinal and digit by digit, without spaces. */
  listNumberReadings(word: string): string[] {
    if (!SHORT_INTEGER.test(word)) {
      return [];
    }
    if (this.language === 'en') {
      const cardinal = spellLongForm(Number(word)).join('');
      const cardinalWithAnd = cardinal.replace(LAST_SCALE_WORD, '$&and');
      return [cardinal, cardinalWithAnd, spellDigits(word).join('')];
    }
    const speller = this.speller.value;
    const readings = speller ? [speller.spellInteger(word), speller.spellDigits(word)] : [];
    return readings.map((text) => splitWords(text).flatMap(normalizeBasic).join(''));
  }
}
