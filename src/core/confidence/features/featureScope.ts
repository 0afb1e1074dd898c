import { Lazy } from '../../base/lazy.ts';
import { cachePerOwner, ResultCache } from '../../base/resultCache.ts';
import { sum } from '../../numeric/vectors.ts';
import { findLanguage } from '../../text/language/findLanguage.ts';
import { isEnglish } from '../../text/pronunciation/isEnglish.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import { WordStatistics, type VocabularyContext } from './wordStatistics.ts';

/**
 * What a word's counts, means and language are computed over. With `file`, a recording's features
 * do not depend on the other files of its directory. Version 1 models and the papers' recipes use
 * `transcript`.
 */
export const SCOPE_UNITS = ['file', 'transcript'] as const;
export type ScopeUnit = (typeof SCOPE_UNITS)[number];

const LANGUAGE_SAMPLE_TOKENS = 500;
/** Some recognisers write such spaces, which hide the language from the detector. */
const SPACE_IN_UNSPACED_SCRIPT = new Lazy(
  () => /(?<=[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]) /gu,
);
/** A scope's means are estimated from about this many tokens, so that an edit stays cheap. */
const SAMPLE_TOKEN_COUNT = 3000;

/** The utterances of one file, or of a whole transcript. */
export interface FeatureScope {
  readonly utterances: readonly number[];
  readonly statistics: Lazy<WordStatistics>;
}

const getScopeCaches = cachePerOwner((_: VocabularyContext) => ({
  file: new ResultCache(),
  transcript: new ResultCache(),
}));

/** Returns the scope of each utterance of `tokenized`, a system's 1-best hypothesis. */
export function getFeatureScopes(
  context: VocabularyContext,
  tokenized: TokenizedTranscript,
  unit: ScopeUnit = 'file',
): readonly FeatureScope[] {
  return getScopeCaches(context)[unit].getOrCompute(tokenized, () => {
    const { sources } = tokenized.transcript.entries;
    const scopesBySource = new Map<number, FeatureScope & { utterances: number[] }>();
    return Array.from(tokenized.entries, (entry, utterance) => {
      const source = unit === 'file' && entry !== ABSENT ? sources[entry] : 0;
      let scope = scopesBySource.get(source);
      if (!scope) {
        const utterances: number[] = [];
        const statistics = new Lazy(() => {
          const language =
            unit === 'file'
              ? findFileLanguage(context, tokenized, source, utterances)
              : findTranscriptLanguage(context, tokenized);
          return new WordStatistics(context, tokenized, utterances, language);
        });
        scope = { utterances, statistics };
        scopesBySource.set(source, scope);
      }
      scope.utterances.push(utterance);
      return scope;
    });
  });
}

/** Selects non-empty utterances, spread evenly over `utterances`. */
export function sampleUtterances(
  { offsets }: TokenizedTranscript,
  utterances: readonly number[],
): number[] {
  const getLength = (utterance: number): number => offsets[utterance + 1] - offsets[utterance];
  const fraction = SAMPLE_TOKEN_COUNT / sum(utterances.map(getLength));
  const sample: number[] = [];
  let sampledTokenCount = 0;
  let precedingTokenCount = 0;
  for (const utterance of utterances) {
    const length = getLength(utterance);
    if (length > 0 && sampledTokenCount <= fraction * precedingTokenCount) {
      sample.push(utterance);
      sampledTokenCount += length;
    }
    precedingTokenCount += length;
  }
  return sample;
}

/** The language that the file states, else that of the settings, else the detected one. */
function findFileLanguage(
  context: VocabularyContext,
  { transcript, offsets, words }: TokenizedTranscript,
  source: number,
  utterances: readonly number[],
): string | undefined {
  const statedLanguage = transcript.languages?.[source];
  if (statedLanguage) {
    return statedLanguage;
  }
  const step = Math.ceil(utterances.length / LANGUAGE_SAMPLE_TOKENS);
  const sampledWords = utterances
    .filter((_, index) => index % step === 0)
    .flatMap((utterance) => [
      ...new Set(words.subarray(offsets[utterance], offsets[utterance + 1])),
    ]);
  const text = sampledWords.map((word) => getWordSpelling(transcript, word)).join(' ');
  return findLanguage(context, text.replace(SPACE_IN_UNSPACED_SCRIPT.value, '').split(' '));
}

/** Version 1 models distinguish only English from other languages, by the first tokens. */
function findTranscriptLanguage(
  { vocabulary, fileSystem }: VocabularyContext,
  { tokens }: TokenizedTranscript,
): string | undefined {
  const sample = tokens.subarray(0, LANGUAGE_SAMPLE_TOKENS);
  const words = Array.from(sample, (token) => vocabulary.words[token].toLowerCase());
  const latinWords = words.filter((word) => /[a-z]/.test(word));
  const isLatin = 2 * latinWords.length >= words.length;
  return isLatin && isEnglish(fileSystem, latinWords) ? 'en' : undefined;
}
