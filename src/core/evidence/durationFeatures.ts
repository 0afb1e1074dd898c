import { readLexicon } from '../formats/lexicon.ts';
import { foldCase } from '../text/basicNormalization.ts';
import { detectLanguages } from '../text/pronunciation/languages.ts';
import { normalizeArpabet } from '../text/pronunciation/phoneMetric.ts';
import {
  lookUpPronunciations,
  type Phones,
} from '../text/pronunciation/pronunciationDictionary.ts';
import { allocateFeatureTable } from '../learning/featureTable.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID, type Transcript } from '../transcript/transcript.ts';
import { getEntrySpans, setWordRow } from './entrySpans.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';
import { createEvidenceTable, getCachedTables, type EvidenceTable } from './evidenceTable.ts';
import { getWordTimes } from './wordTimes.ts';

export const DURATION_FEATURES = [
  'phoneCount',
  'secondsPerPhone',
  'durationRatio',
  'relativeDurationRatio',
  'neighbourDurationRatio',
] as const;

/** Approximate durations of ARPAbet phones in continuous speech. Mainly their ratios matter. */
const PHONE_DURATIONS: readonly (readonly [RegExp, number])[] = [
  [/^(AW|AY|OY)$/, 0.15],
  [/^(AA|AE|AO|EY|OW)$/, 0.125],
  [/^(ER|IY|UW|S|SH|CH|F)$/, 0.1],
  [/^(AH|IH|D|DH|V|N|T|B)$/, 0.06],
];
const DEFAULT_PHONE_SECONDS = 0.08;
const PHONES_PER_LETTER = 0.85;
/** A digit is a word, and a Han character or a Hangul block a syllable. */
const PHONES_PER_SYMBOL = 3;
const SYMBOL = /[\p{N}\p{sc=Han}\p{sc=Hangul}]/gu;
const MIN_SECONDS = 0.01;
/** The number of words on each side that give the local speaking rate. */
const NEIGHBOUR_RADIUS = 8;
const LANGUAGE_SAMPLE_WORDS = 200;

interface ExpectedDuration {
  readonly phoneCount: number;
  readonly seconds: number;
}

/**
 * Computes {@link DURATION_FEATURES} for each hypothesis with times: each word's duration relative
 * to that expected from its phones.
 */
export function computeDurationFeatures(
  context: EvidenceContext,
  hypotheses: readonly TokenizedTranscript[],
): (EvidenceTable | undefined)[] {
  return getCachedTables(context, DURATION_FEATURES, hypotheses, (uncached) =>
    uncached.map((tokenized) => computeTable(context, tokenized)),
  );
}

function computeTable(
  context: EvidenceContext,
  tokenized: TokenizedTranscript,
): EvidenceTable | undefined {
  const { transcript } = tokenized;
  const { beginSeconds, endSeconds, files } = getWordTimes(context, tokenized);
  if (beginSeconds.every(Number.isNaN)) {
    return undefined;
  }
  const expectedDurations = getEvidence(context).getOrLoad(computeExpectedDurations, transcript);
  const table = allocateFeatureTable(DURATION_FEATURES, tokenized.tokens.length);
  for (const span of getEntrySpans(tokenized)) {
    const expected = span.words.map((word) => expectedDurations[transcript.words.ids[word]]);
    const seconds = span.words.map((word) =>
      Math.max(MIN_SECONDS, endSeconds[word] - beginSeconds[word]),
    );
    const ratios = seconds.map((duration, word) => Math.log(duration / expected[word].seconds));
    expected.forEach(({ phoneCount }, word) => {
      const neighbourMean = computeNeighbourMean(ratios, word);
      const ratio = ratios[word];
      setWordRow(table, span, word, [
        phoneCount,
        seconds[word] / phoneCount,
        ratio,
        ratio - neighbourMean,
        neighbourMean,
      ]);
    });
  }
  const { lexicon } = context.settings;
  return createEvidenceTable(table, lexicon === undefined ? files : [...files, lexicon]);
}

/**
 * The mean of the non-NaN `values` within `NEIGHBOUR_RADIUS` of `index`, excluding `index` itself.
 */
function computeNeighbourMean(values: readonly number[], index: number): number {
  let sum = 0;
  let count = 0;
  const last = Math.min(values.length - 1, index + NEIGHBOUR_RADIUS);
  for (let other = Math.max(0, index - NEIGHBOUR_RADIUS); other <= last; other++) {
    if (other !== index && !Number.isNaN(values[other])) {
      sum += values[other];
      count++;
    }
  }
  return sum / count;
}

/** For each spelling: by the lexicon, else by CMUdict if the text is English, else by its letters. */
function computeExpectedDurations(
  context: EvidenceContext,
  { spellings }: Transcript,
): ExpectedDuration[] {
  const { fileSystem } = context;
  const lexicon = getEvidence(context).getOrLoad(readPronunciations, undefined);
  const words = spellings.map(toLookupKey);
  const { isEnglish } = detectLanguages(
    fileSystem,
    words.slice(FIRST_WORD_ID, LANGUAGE_SAMPLE_WORDS),
  );
  return words.map((word) => {
    const phones =
      lexicon.get(word) ?? (isEnglish ? lookUpPronunciations(fileSystem, word)[0] : undefined);
    if (phones) {
      const seconds = phones.reduce(
        (sum, phone) => sum + getPhoneSeconds(normalizeArpabet(phone)),
        0,
      );
      return { phoneCount: phones.length, seconds };
    }
    const symbolCount = word.match(SYMBOL)?.length ?? 0;
    const letterCount = word.replace(SYMBOL, '').match(/\p{L}/gu)?.length ?? 0;
    const phoneCount = Math.max(
      1,
      PHONES_PER_SYMBOL * symbolCount + PHONES_PER_LETTER * letterCount,
    );
    return { phoneCount, seconds: phoneCount * DEFAULT_PHONE_SECONDS };
  });
}

function getPhoneSeconds(phone: string): number {
  return PHONE_DURATIONS.find(([phones]) => phones.test(phone))?.[1] ?? DEFAULT_PHONE_SECONDS;
}

/** Each word's first pronunciation. */
function readPronunciations({
  fileSystem,
  settings: { lexicon, encoding },
}: EvidenceContext): Map<string, Phones> {
  const entries = lexicon === undefined ? [] : [...readLexicon(fileSystem, lexicon, encoding)];
  return new Map(entries.map(([word, [phones]]) => [toLookupKey(word), phones]));
}

/** Folds case and strips surrounding punctuation. */
function toLookupKey(word: string): string {
  return foldCase(word.normalize('NFC')).replace(/^\p{P}{1,4}|\p{P}{1,4}$/gu, '');
}
