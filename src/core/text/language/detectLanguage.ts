import type { FileSystem } from '../../base/fileSystem.ts';
import { FIRST_WORD_ID, type Transcript } from '../../transcript/transcript.ts';
import { normalizeBasic } from '../basicNormalization.ts';
import { toAmericanSpelling } from '../english/americanSpelling.ts';
import { splitWords } from '../phraseTable.ts';
import { lookUpPronunciations } from '../pronunciation/pronunciationDictionary.ts';
import type * as languageModel from './languageModel.ts';

export interface DetectedLanguage {
  /** An ISO 639-1 code. */
  readonly language: string;
  /** False for a text that is too short or too ambiguous for `language` to be more than a guess. */
  readonly isReliable: boolean;
}

const SAMPLE_WORD_COUNT = 400;
/** The model reads only about 350 bytes of a text, so a sample is scored in chunks. */
const CHUNK_WORD_COUNT = 40;
const MAX_WORD_LENGTH = 40;
/** A few ASCII words may be English names or terms. Other letters are stronger evidence. */
const MIN_RELIABLE_LENGTH = { ascii: 30, other: 12 };

/** About a quarter of English text, and rare in other languages. */
const ENGLISH_MARKERS = new Set(
  splitWords(`the and you that it this with have they what are not but from be there it's i'm don't
    she his would were your my yeah at`),
);
const MIN_ENGLISH_MARKER_FRACTION = 0.1;
const MAX_NON_ASCII_FRACTION = 0.1;
/** CMUdict has many foreign names, so it covers about half the words of another language. */
const MIN_DICTIONARY_FRACTION = 0.85;

/** Returns at most `SAMPLE_WORD_COUNT` evenly spaced written words of `transcript`. */
export function sampleWrittenWords({ words: { ids }, spellings }: Transcript): string[] {
  const step = Math.ceil(ids.length / SAMPLE_WORD_COUNT);
  const sample: string[] = [];
  for (let word = 0; word < ids.length; word += step) {
    if (ids[word] >= FIRST_WORD_ID) {
      sample.push(spellings[ids[word]]);
    }
  }
  return sample;
}

/**
 * Detects the language of `writtenWords`, which may be a whole recording. Returns undefined if they
 * have no letters. English text is recognised without loading the model.
 */
export function detectLanguage(
  fileSystem: FileSystem,
  writtenWords: readonly string[],
): DetectedLanguage | undefined {
  const step = Math.ceil(writtenWords.length / SAMPLE_WORD_COUNT);
  const words = writtenWords
    .filter((_, index) => index % step === 0)
    .flatMap((word) => normalizeBasic(word.slice(0, MAX_WORD_LENGTH)))
    .filter((word) => /\p{L}/u.test(word));
  if (words.length === 0) {
    return undefined;
  }
  const letters = words.join('');
  const isLongEnough =
    letters.length >= MIN_RELIABLE_LENGTH[/[^ -~]/.test(letters) ? 'other' : 'ascii'];
  const getFraction = (predicate: (word: string) => boolean): number =>
    words.filter(predicate).length / words.length;
  // A whole clause of unspaced text is one word, so a few English words could outnumber it.
  const isMostlyAscii =
    letters.replace(/[ -~]/g, '').length <= MAX_NON_ASCII_FRACTION * letters.length;
  if (
    isMostlyAscii &&
    (getFraction((word) => ENGLISH_MARKERS.has(word)) >= MIN_ENGLISH_MARKER_FRACTION ||
      getFraction((word) => isInDictionary(fileSystem, word)) >= MIN_DICTIONARY_FRACTION)
  ) {
    return { language: 'en', isReliable: letters.length >= MIN_RELIABLE_LENGTH.other };
  }
  const detected = voteOnChunks(fileSystem, words);
  return detected && { ...detected, isReliable: detected.isReliable && isLongEnough };
}

function isInDictionary(fileSystem: FileSystem, word: string): boolean {
  return (
    /^[a-z']+$/.test(word) && lookUpPronunciations(fileSystem, toAmericanSpelling(word)).length > 0
  );
}

function voteOnChunks(
  fileSystem: FileSystem,
  words: readonly string[],
): DetectedLanguage | undefined {
  const { eld } = fileSystem.loadBundle<typeof languageModel>('languageModel');
  const chunkCount = Math.ceil(words.length / CHUNK_WORD_COUNT);
  const chunks = Map.groupBy(words, (_, index) => index % chunkCount);
  const results = Array.from(chunks.values(), (chunk) => eld.detect(chunk.join(' ')));
  const groups = Map.groupBy(results, ({ language }) => language);
  const [[language, votes]] = [...groups].sort((a, b) => b[1].length - a[1].length);
  if (!language) {
    return undefined;
  }
  // The model has one class for Malay and Indonesian, of which Indonesian has more speakers.
  return {
    language: language === 'ms' ? 'id' : language,
    isReliable: 2 * votes.filter((vote) => vote.isReliable()).length >= chunkCount,
  };
}
