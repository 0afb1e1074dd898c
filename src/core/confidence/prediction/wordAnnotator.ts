import type { HallucinationFlag } from '../hallucinations.ts';
import type { FeatureContribution } from '../model/featureContributions.ts';
import type { ProgressReporter } from '../../base/progressReporter.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID, getWordSpelling, type Transcript } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { scoreWordPieces, type ScoredPiece } from './wordPieces.ts';
import type { Prediction } from './prediction.ts';
import type { WordPrediction } from './wordPrediction.ts';

export interface AnnotatedWord {
  readonly spelling: string;
  readonly beginSeconds?: number;
  readonly durationSeconds?: number;
  /** NaN where the evidence is insufficient, or where normalisation removes the word. */
  readonly confidence: number;
  /** Absent where `confidence` is NaN, and with `confidenceOnly`. */
  readonly prediction?: WordPrediction;
  readonly topFeatures?: readonly FeatureContribution[];
  readonly flags: readonly HallucinationFlag[];
}

/** An utterance, a segment, or an entry of an N-best list. */
export interface AnnotatedEntry {
  readonly id: string;
  readonly channel?: string;
  /** The 1-based rank in the N-best list, if every entry is annotated. */
  readonly rank?: number;
  readonly segment?: Readonly<
    Record<'averageLogProbability' | 'noSpeechProbability' | 'compressionRatio', number>
  >;
  readonly words: readonly AnnotatedWord[];
}

export interface AnnotationTotals {
  readonly wordCount: number;
  readonly judgedCount: number;
  /** The number of words that the built-in model scored instead of the user's model. */
  readonly fallbackCount: number;
  readonly meanConfidence: number | null;
  /** For each flag, the number of words that have it. */
  readonly flagged: Readonly<Record<string, number>>;
}

export interface AnnotationOptions {
  /** Annotate every entry of the first system's N-best lists, not only its 1-best. */
  readonly allEntries?: boolean;
  /** Include the features that contributed most to each word's confidence. */
  readonly explain?: boolean;
  /** Omit the causes, which double the running time. */
  readonly confidenceOnly?: boolean;
}

/**
 * Maps each written word of a transcript to its representative token and that token's prediction.
 */
export class WordAnnotator {
  private readonly predictions: Prediction[] = [];
  /** For each word, an index into `predictions`, or `ABSENT`. */
  private readonly predictionIndices: Int32Array;
  private readonly utterances: Int32Array;
  private readonly positions: Int32Array;
  private readonly confidences: Float64Array;
  private readonly topFeatures: (readonly FeatureContribution[] | undefined)[];
  /** The words that are annotated character by character. */
  private readonly piecesByWord = new Map<number, ScoredPiece[]>();
  private readonly transcript: Transcript;
  private readonly vocabulary: Vocabulary;
  private readonly options: AnnotationOptions;

  constructor(transcript: Transcript, vocabulary: Vocabulary, options: AnnotationOptions) {
    this.vocabulary = vocabulary;
    this.transcript = transcript;
    this.options = options;
    const { length } = transcript.words.ids;
    this.predictionIndices = new Int32Array(length).fill(ABSENT);
    this.utterances = new Int32Array(length);
    this.positions = new Int32Array(length);
    this.confidences = new Float64Array(length).fill(NaN);
    this.topFeatures = new Array<undefined>(options.explain ? length : 0);
  }

  /**
   * A word of several tokens gets the lowest confidence among them, unless they are the characters
   * of a script without spaces.
   */
  addPrediction(prediction: Prediction, progress: ProgressReporter): void {
    const { offsets, words, lastWords = words, entries } = prediction.tokenized;
    const { explain, confidenceOnly } = this.options;
    const predictionIndex = this.predictions.push(prediction) - 1;
    entries.forEach((entry, utterance) => {
      progress.report('Scoring words', utterance / entries.length);
      const confidences = entry === ABSENT ? [] : prediction.getConfidences(utterance);
      if (confidences.length > 0 && !confidenceOnly) {
        // Causes are computed for a whole batch, and are cheapest while its features are cached.
        prediction.getLikeliestCause(utterance, 0);
      }
      for (let position = 0; position < confidences.length; position++) {
        const token = offsets[utterance] + position;
        const previous = this.confidences[words[token]];
        if (Number.isNaN(previous) || confidences[position] < previous) {
          const topFeatures = explain ? prediction.getTopFeatures(utterance, position) : undefined;
          for (let word = words[token]; word <= lastWords[token]; word++) {
            this.predictionIndices[word] = predictionIndex;
            this.utterances[word] = utterance;
            this.positions[word] = position;
            this.confidences[word] = confidences[position];
            if (topFeatures) {
              this.topFeatures[word] = topFeatures;
            }
          }
        }
      }
      scoreWordPieces(prediction.tokenized, this.vocabulary, utterance, confidences).forEach(
        (pieces, word) => this.piecesByWord.set(word, pieces),
      );
    });
  }

  createEntry(entry: number): AnnotatedEntry {
    const { ids, channels, list, segmentFeatures } = this.transcript.entries;
    return {
      id: (list?.utteranceIds ?? ids)[entry],
      channel: channels?.[entry],
      rank: list && this.options.allEntries ? list.ranks[entry] + 1 : undefined,
      segment: segmentFeatures && {
        averageLogProbability: segmentFeatures.averageLogProbability[entry],
        noSpeechProbability: segmentFeatures.noSpeechProbability[entry],
        compressionRatio: segmentFeatures.compressionRatio[entry],
      },
      words: this.getWordIndices(entry).flatMap((word) => this.createWords(word)),
    };
  }

  computeTotals(entries: readonly number[]): AnnotationTotals {
    const counts = { wordCount: 0, judgedCount: 0, fallbackCount: 0 };
    const flagged: Record<string, number> = {};
    let confidenceSum = 0;
    for (const entry of entries) {
      for (const word of this.getWordIndices(entry)) {
        const prediction = this.findPrediction(word);
        const utterance = this.utterances[word];
        for (const { position, confidence } of this.getPieces(word)) {
          counts.wordCount++;
          counts.judgedCount += Number(!Number.isNaN(confidence));
          counts.fallbackCount += Number(prediction?.isFallback(utterance, position) ?? false);
          confidenceSum += confidence || 0;
          for (const flag of prediction?.getFlags(utterance, position) ?? []) {
            flagged[flag] = (flagged[flag] ?? 0) + 1;
          }
        }
      }
    }
    return {
      ...counts,
      meanConfidence: counts.judgedCount > 0 ? confidenceSum / counts.judgedCount : null,
      flagged,
    };
  }

  /** Returns the word indices of `entry`, excluding markup. */
  private getWordIndices(entry: number): number[] {
    const { entries, words } = this.transcript;
    const indices: number[] = [];
    for (let word = entries.wordOffsets[entry]; word < entries.wordOffsets[entry + 1]; word++) {
      if (words.ids[word] >= FIRST_WORD_ID) {
        indices.push(word);
      }
    }
    return indices;
  }

  private findPrediction(word: number): Prediction | undefined {
    return this.predictionIndices[word] === ABSENT
      ? undefined
      : this.predictions[this.predictionIndices[word]];
  }

  private getPieces(word: number): readonly ScoredPiece[] {
    return (
      this.piecesByWord.get(word) ?? [
        {
          spelling: getWordSpelling(this.transcript, word),
          start: 0,
          position: this.positions[word],
          confidence: this.confidences[word],
        },
      ]
    );
  }

  /** The pieces of a word divide its duration evenly. */
  private createWords(word: number): AnnotatedWord[] {
    const { explain, confidenceOnly } = this.options;
    const prediction = this.findPrediction(word);
    const utterance = this.utterances[word];
    const pieces = this.getPieces(word);
    const begin = this.transcript.words.beginSeconds?.[word];
    const wordDuration = this.transcript.words.durationSeconds?.[word];
    const duration = wordDuration && wordDuration / pieces.length;
    return pieces.map(({ spelling, position, confidence }, index) => ({
      spelling,
      beginSeconds: begin === undefined ? undefined : begin + index * (duration || 0),
      durationSeconds: duration,
      confidence,
      prediction: confidenceOnly ? undefined : prediction?.getWordPrediction(utterance, position),
      topFeatures:
        explain && pieces.length > 1
          ? prediction?.getTopFeatures(utterance, position)
          : this.topFeatures.at(word),
      flags: prediction?.getFlags(utterance, position) ?? [],
    }));
  }
}
