import { formatCause } from '../../audio/conditions/acousticTracks.ts';
import { CONFIDENCE_NAMES } from '../../corpus/wordConfidence.ts';
import type { Position } from '../../base/source.ts';
import { getTokens } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../../transcript/transcript.ts';
import { FLAG_LABELS } from '../../confidence/hallucinations.ts';
import { RECOGNIZER_NAMES } from '../../confidence/features/featureNames.ts';
import { findRecognizerFamily } from '../../confidence/features/transcriptFeatures.ts';
import { BUILT_IN, type PredictionSource } from '../../confidence/prediction/predictor.ts';
import { getCauseLabel } from '../../confidence/prediction/wordPrediction.ts';
import { findPartAtColumn, getPartRange } from './alignedPieces.ts';
import type { FileView, Side, TextRange, WordOccurrence } from './fileView.ts';
import { describeContributions, type ConfidenceReason } from './confidenceReasons.ts';
import { getScoredPieces, getScoredWords, selectViewConfidence } from './confidenceMarks.ts';
import {
  findOtherSystemWords,
  findSystemWordsForReference,
  findNbestWords,
  type NbestWords,
  type SystemWords,
} from './competitorWords.ts';

/** The evidence on one written word from models, other systems and N-best lists. */
export interface WordEvidence {
  readonly range: TextRange;
  readonly side: Side;
  readonly predicted?: PredictedConfidence;
  /** Why no prediction is available. */
  readonly reason?: string;
  /** The raw score. */
  readonly confidence?: RawConfidence;
  /** Signs of a hallucination, found by rule. */
  readonly flags: readonly string[];
  /** Whisper's scores for the word's segment, under Whisper's field names. */
  readonly segmentFeatures: readonly (readonly [string, number])[];
  readonly systems: readonly SystemWords[];
  readonly nbest: readonly NbestWords[];
}

type ObservedEvidence = Omit<WordEvidence, 'predicted'>;

interface PredictedConfidence {
  readonly confidence: number;
  readonly source: PredictionSource;
  readonly isBuiltIn: boolean;
  /** Whether the built-in model was used instead of the user's. */
  readonly isFallback: boolean;
  /** The probability that the word is wrong and has each cause, highest first. */
  readonly causes: readonly (readonly [string, number])[];
  /** The strongest first. */
  readonly reasons: readonly ConfidenceReason[];
}

interface RawConfidence {
  readonly value: number;
  readonly name: string;
  readonly files: readonly string[];
}

/** Undefined where there is no scored word. */
export function computeWordEvidence(view: FileView, position: Position): WordEvidence | undefined {
  const occurrence = view.findWord(position);
  if (!occurrence) {
    return undefined;
  }
  const { tokenized, side } = view;
  const { utterance, token, word, range } = occurrence;
  const { prediction, reason } = selectViewConfidence(view);
  const isHypothesis = side === 'hypothesis';
  const flags = prediction?.getFlags(utterance, token - tokenized.offsets[utterance]) ?? [];
  const part = findPartAtColumn(view, occurrence, position);
  const observed: ObservedEvidence = {
    range: part ? getPartRange(view, part) : range,
    side,
    reason,
    confidence:
      isHypothesis && view.hypothesisId.rank === 0
        ? findRawConfidence(view, occurrence)
        : undefined,
    flags: flags.map((flag) => FLAG_LABELS[flag]),
    segmentFeatures: getSegmentFeatures(view, word),
    systems: (isHypothesis ? findOtherSystemWords : findSystemWordsForReference)(
      view,
      utterance,
      word,
    ),
    nbest: isHypothesis ? findNbestWords(view, utterance, word) : [],
  };
  return { ...observed, predicted: findPrediction(view, occurrence, position, observed) };
}

function findPrediction(
  view: FileView,
  { utterance, word }: WordOccurrence,
  { column }: Position,
  { confidence, systems, nbest }: ObservedEvidence,
): PredictedConfidence | undefined {
  const { prediction } = selectViewConfidence(view);
  const piece = getScoredPieces(view, utterance)
    .get(word)
    ?.findLast(({ range }) => range.start.column <= column);
  const scored =
    piece ?? getScoredWords(view, utterance).find((candidate) => candidate.word === word);
  const predicted = scored && prediction?.getWordPrediction(utterance, scored.position);
  if (!scored || !prediction || !predicted) {
    return undefined;
  }
  const { tokenized } = view;
  const firstToken = tokenized.offsets[utterance];
  const wordTokens = [...getTokens(tokenized, utterance).keys()]
    .map((position) => firstToken + position)
    .filter((token) => tokenized.words[token] === word);
  const reasons = describeContributions(prediction.getTopFeatures(utterance, scored.position), {
    words: view.spellTokens(tokenized, wordTokens),
    recognizer: RECOGNIZER_NAMES[findRecognizerFamily(tokenized.transcript) ?? ''] ?? 'the decoder',
    decoderConfidence: confidence?.name === CONFIDENCE_NAMES.decoder ? confidence.value : undefined,
    // These are aligned with the whole written word, so they do not explain one of its characters.
    systems: piece ? [] : systems,
    nbest: piece ? [] : nbest,
  });
  return {
    confidence: predicted.confidence,
    source: prediction.source,
    isBuiltIn: predicted.isFallback || prediction.source.model === BUILT_IN,
    isFallback: predicted.isFallback,
    causes: predicted.causes.map(({ name, withWrong }) => [
      formatCause(getCauseLabel(name)),
      withWrong,
    ]),
    reasons,
  };
}

function findRawConfidence(
  { tokenized, system }: FileView,
  { utterance, word }: WordOccurrence,
): RawConfidence | undefined {
  const { confidence } = system;
  if (!confidence) {
    return undefined;
  }
  const firstToken = tokenized.offsets[utterance];
  const values = confidence
    .getConfidences(utterance)
    .filter((_, index) => tokenized.words[firstToken + index] === word);
  const value = Math.min(...values);
  const name = CONFIDENCE_NAMES[confidence.source];
  return Number.isNaN(value) ? undefined : { value, name, files: confidence.files };
}

function getSegmentFeatures(
  { tokenized }: FileView,
  word: number,
): WordEvidence['segmentFeatures'] {
  const features = tokenized.transcript.entries.segmentFeatures;
  if (!features) {
    return [];
  }
  const entry = getWordEntry(tokenized.transcript, word);
  const valuesByName = {
    avg_logprob: features.averageLogProbability[entry],
    no_speech_prob: features.noSpeechProbability[entry],
    compression_ratio: features.compressionRatio[entry],
  };
  return Object.entries(valuesByName).filter(([, value]) => !Number.isNaN(value));
}
