import type { Evaluation } from '../../../corpus/evaluation.ts';
import { getErrorProfile } from '../../../metrics/errors/errorProfile.ts';
import type { ErrorKind } from '../../../metrics/kinds/errorKind.ts';
import { sampleWrittenWords } from '../../../text/language/detectLanguage.ts';
import { findLanguage } from '../../../text/language/findLanguage.ts';
import { loadWordFrequencies } from '../../../text/wordFrequency.ts';
import { getWordSpelling } from '../../../transcript/transcript.ts';

const MIN_MISS_COUNT = 2;
const MIN_MISS_RATE = 0.5;
/** 30 occurrences in a million words. A recogniser needs no bias towards commoner words. */
const MAX_ZIPF = 4.5;

/** The kinds of error that biasing a recogniser towards the reference word can prevent. */
const BIASABLE_KINDS: readonly ErrorKind[] = [
  'term',
  'name',
  'soundAlike',
  'splitOrMerge',
  'outOfVocabulary',
  'other',
];

export interface MissedWord {
  /** As the reference first writes it. */
  readonly word: string;
  readonly missCount: number;
  readonly occurrences: number;
}

/** Returns the uncommon reference words that a system usually replaces, the most often replaced first. */
export function findMissedWords(evaluation: Evaluation, systemIndex: number): MissedWord[] {
  const { reference, vocabulary } = evaluation;
  if (!reference) {
    return [];
  }
  const missCounts = new Map<string, number>();
  for (const confusion of getErrorProfile(evaluation, systemIndex).confusions) {
    for (const token of BIASABLE_KINDS.includes(confusion.kind)
      ? confusion.reference.split(' ')
      : []) {
      missCounts.set(token, (missCounts.get(token) ?? 0) + confusion.count);
    }
  }
  const occurrenceCounts = new Int32Array(vocabulary.words.length);
  const firstWords = new Int32Array(vocabulary.words.length);
  reference.tokens.forEach((id, position) => {
    if (occurrenceCounts[id]++ === 0) {
      firstWords[id] = reference.words[position];
    }
  });
  const language = findLanguage(evaluation, sampleWrittenWords(reference.transcript));
  const frequencies = loadWordFrequencies(evaluation.fileSystem, language);
  const missedWords = vocabulary.words.flatMap((token, id) => {
    const missCount = missCounts.get(token) ?? 0;
    const occurrences = occurrenceCounts[id];
    const minMissCount = Math.max(MIN_MISS_COUNT, MIN_MISS_RATE * occurrences);
    if (occurrences === 0 || missCount < minMissCount || !/\p{L}./u.test(token)) {
      return [];
    }
    const spelling = getWordSpelling(reference.transcript, firstWords[id]).replace(
      /^\p{P}+|\p{P}+$/gu,
      '',
    );
    return { word: spelling.toLowerCase() === token ? spelling : token, missCount, occurrences };
  });
  return missedWords
    .filter(({ word }) => !frequencies || frequencies.getZipf(word) <= MAX_ZIPF)
    .sort((a, b) => b.missCount - a.missCount);
}
