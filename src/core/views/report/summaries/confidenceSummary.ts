import { findLastIndexAtMost } from '../../../base/binarySearch.ts';
import { cachePerOwner } from '../../../base/resultCache.ts';
import { getPrediction } from '../../../confidence/prediction/prediction.ts';
import type { PredictionSource } from '../../../confidence/prediction/predictor.ts';
import { selectConfidence } from '../../../confidence/selectedConfidence.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { computeCorrectness } from '../../../metrics/confidenceQuality.ts';
import { takeHead, type ListHead } from '../browsing/lists.ts';
import { LOW_CONFIDENCE_THRESHOLD, createSystemKey } from '../browsing/utteranceStore.ts';
import { getWrittenText } from '../live/alignmentLayout.ts';
import type { ReviewQueueWord } from '../reportViews.ts';
import { computeFlagRows, type FlagRow } from './flagSummary.ts';
import { getFileName } from './reportTotals.ts';

/** With fewer low-confidence words, the next least confident words fill the review queue. */
const MIN_QUEUE_LENGTH = 300;
const CONTEXT_TOKEN_COUNT = 4;
const BIN_COUNT = 10;

export interface CauseRow {
  readonly cause: string;
  /** The number of low-confidence words whose likeliest cause is `cause`. */
  readonly words: number;
  /** How many of them are observed to be wrong; null without a reference. */
  readonly wrongWords: number | null;
}

/** The reference-free results for the first system's words. */
export interface ConfidenceSummary {
  readonly source: PredictionSource;
  /** Null if no confidence is available. */
  readonly confidenceName: string | null;
  readonly lowConfidenceThreshold: number;
  /** The number of words in each confidence bin of width 0.1. */
  readonly histogram: readonly number[];
  readonly causes: readonly CauseRow[];
  readonly flags: readonly FlagRow[];
}

/** Concatenates `getValues` over all utterances, giving one value per token of the first system. */
export function collectTokenValues(
  { systems: [{ tokenized }], progress, utteranceIds }: Evaluation,
  getValues: (utterance: number) => ArrayLike<number>,
): Float64Array {
  const values = new Float64Array(tokenized.tokens.length).fill(NaN);
  utteranceIds.forEach((_, utterance) => {
    progress.report('Scoring words', utterance / utteranceIds.length);
    values.set(getValues(utterance), tokenized.offsets[utterance]);
  });
  return values;
}

export const getTokenConfidences = cachePerOwner((evaluation: Evaluation): Float64Array => {
  const selectedConfidence = selectConfidence(evaluation).confidence;
  return collectTokenValues(
    evaluation,
    (utterance) => selectedConfidence?.getValues(utterance) ?? [],
  );
});

export const getConfidenceSummary = cachePerOwner((evaluation: Evaluation): ConfidenceSummary => {
  const { source } = getPrediction(evaluation, 0);
  const [{ alignment }] = evaluation.systems;
  const isCorrect = alignment && computeCorrectness(alignment);
  const confidences = getTokenConfidences(evaluation);
  const scoredTokens = [...confidences.keys()].filter((token) => !Number.isNaN(confidences[token]));
  const histogram = new Array<number>(BIN_COUNT).fill(0);
  for (const token of scoredTokens) {
    histogram[Math.max(0, Math.min(BIN_COUNT - 1, Math.floor(confidences[token] * BIN_COUNT)))]++;
  }
  const lowConfidenceTokens = scoredTokens.filter(
    (token) => confidences[token] < LOW_CONFIDENCE_THRESHOLD,
  );
  return {
    source: { ...source, model: getFileName(source.model), files: source.files.map(getFileName) },
    confidenceName: selectConfidence(evaluation).confidence?.name ?? null,
    lowConfidenceThreshold: LOW_CONFIDENCE_THRESHOLD,
    histogram,
    causes: computeCauseRows(evaluation, lowConfidenceTokens, isCorrect),
    flags: computeFlagRows(evaluation),
  };
});

const getQueuedTokens = cachePerOwner((evaluation: Evaluation): number[] => {
  const confidences = getTokenConfidences(evaluation);
  const selectTokensBelow = (limit: number): number[] =>
    [...confidences.keys()]
      .filter((token) => confidences[token] < limit)
      .sort((a, b) => confidences[a] - confidences[b]);
  const tokens = selectTokensBelow(LOW_CONFIDENCE_THRESHOLD);
  return tokens.length >= MIN_QUEUE_LENGTH
    ? tokens
    : selectTokensBelow(Infinity).slice(0, MIN_QUEUE_LENGTH);
});

/** Every low-confidence word of the first system, the least confident first. */
export function getReviewQueue(
  evaluation: Evaluation,
  rowLimit: number | null,
): ListHead<ReviewQueueWord> {
  const [{ alignment }] = evaluation.systems;
  const isCorrect = alignment && computeCorrectness(alignment);
  const confidences = getTokenConfidences(evaluation);
  const { rows: tokens, total } = takeHead(getQueuedTokens(evaluation), rowLimit);
  const rows = tokens.map((token) => ({
    ...createWordContext(evaluation, token),
    confidence: confidences[token],
    isWrong: isCorrect ? !isCorrect[token] : null,
  }));
  return { rows, total };
}

function computeCauseRows(
  evaluation: Evaluation,
  tokens: readonly number[],
  isCorrect?: Uint8Array,
): CauseRow[] {
  const { offsets } = evaluation.systems[0].tokenized;
  const countsByCause = new Map<string, { words: number; wrong: number }>();
  tokens.forEach((token, index) => {
    evaluation.progress.report('Predicting causes', index / tokens.length);
    const utterance = findLastIndexAtMost(offsets, token);
    const cause =
      getPrediction(evaluation, 0).getLikeliestCause(utterance, token - offsets[utterance]) ?? null;
    if (cause !== null) {
      const { words = 0, wrong = 0 } = countsByCause.get(cause) ?? {};
      countsByCause.set(cause, { words: words + 1, wrong: wrong + Number(!isCorrect?.[token]) });
    }
  });
  return Array.from(countsByCause, ([cause, { words, wrong }]) => ({
    cause,
    words,
    wrongWords: isCorrect ? wrong : null,
  })).sort((a, b) => b.words - a.words);
}

function createWordContext(
  evaluation: Evaluation,
  token: number,
): Omit<ReviewQueueWord, 'confidence' | 'isWrong'> {
  const [{ name, tokenized }] = evaluation.systems;
  const utterance = findLastIndexAtMost(tokenized.offsets, token);
  const [start, end] = tokenized.offsets.subarray(utterance);
  // A written word may be several tokens, or a whole sentence. Then the tokens are shown.
  const isPartOfWord = [token - 1, token + 1].some(
    (neighbour) => tokenized.words[neighbour] === tokenized.words[token],
  );
  const getText = (from: number, to: number): string =>
    isPartOfWord
      ? Array.from(
          tokenized.tokens.subarray(from, to),
          (id) => evaluation.vocabulary.words[id],
        ).join(' ')
      : getWrittenText(tokenized, from, to);
  return {
    id: evaluation.utteranceIds[utterance],
    key: createSystemKey(name),
    position: token - start,
    before: getText(Math.max(start, token - CONTEXT_TOKEN_COUNT), token),
    word: getText(token, token + 1),
    after: getText(token + 1, Math.min(end, token + 1 + CONTEXT_TOKEN_COUNT)),
    cause: getPrediction(evaluation, 0).getLikeliestCause(utterance, token - start) ?? null,
  };
}
