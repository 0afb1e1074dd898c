import { formatCause } from '../../audio/conditions/acousticTracks.ts';
import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { Lazy } from '../../base/lazy.ts';
import type { Problem } from '../../base/problem.ts';
import { cachePerOwner, ResultCache } from '../../base/resultCache.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { computeTokenMap } from '../../corpus/tokenMap.ts';
import {
  getAcousticEvidence,
  type AcousticEvidence,
} from '../../evidence/acoustics/acousticEvidence.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { FLAGS, detectHallucinations, type HallucinationFlag } from '../hallucinations.ts';
import type { FeatureContribution } from '../model/featureContributions.ts';
import { isOverSilence } from './acousticCauses.ts';
import {
  getPredictor,
  BUILT_IN,
  type PredictionSource,
  type UtterancePredictor,
  type UtterancePrediction,
} from './predictor.ts';
import { findLikeliestCause, createWordPrediction, type WordPrediction } from './wordPrediction.ts';

const NO_FLAGS: readonly HallucinationFlag[] = [];

/**
 * The predictions for one hypothesis, indexed by the utterances of an evaluation. They are computed
 * on demand from `evaluation.corpus`, whose segmentation does not depend on the reference.
 */
export class Prediction {
  readonly source: PredictionSource;
  /** Set if the user's model cannot be read or applied. `source.reason` is then set too. */
  readonly problem: Problem | undefined;
  private readonly predictor: UtterancePredictor;
  private readonly tokenMap: Int32Array;
  private readonly flags: Lazy<Uint8Array>;
  private readonly acousticEvidence: Lazy<AcousticEvidence>;
  /** The latest utterance of `referenceFreeTokenized`. The next lookup usually matches it. */
  private lastUtterance = 0;
  private readonly evaluation: Evaluation;
  readonly tokenized: TokenizedTranscript;
  private readonly referenceFreeTokenized: TokenizedTranscript;

  constructor(
    evaluation: Evaluation,
    tokenized: TokenizedTranscript,
    referenceFreeTokenized: TokenizedTranscript,
    predictor = getPredictor(evaluation.corpus, referenceFreeTokenized),
  ) {
    this.evaluation = evaluation;
    this.tokenized = tokenized;
    this.referenceFreeTokenized = referenceFreeTokenized;
    this.predictor = predictor;
    this.source = this.predictor.source;
    this.problem = this.predictor.problem;
    this.tokenMap = computeTokenMap(tokenized, referenceFreeTokenized);
    this.acousticEvidence = new Lazy(() =>
      getAcousticEvidence(evaluation.corpus, referenceFreeTokenized),
    );
    this.flags = new Lazy(() =>
      detectHallucinations(tokenized, evaluation.utteranceSet.recordings, evaluation.vocabulary),
    );
  }

  /**
   * Scores every utterance now. Causes are cheapest this way, while the features are still cached.
   */
  scoreAll(): void {
    const { length } = this.referenceFreeTokenized.entries;
    for (let utterance = 0; utterance < length; utterance++) {
      this.evaluation.progress.report('Scoring words', utterance / length);
      this.predictor.getUtterancePrediction(utterance)?.getCauses();
    }
  }

  /** Returns a confidence for each token of `utterance`; NaN where the evidence is insufficient. */
  getConfidences(utterance: number): Float64Array {
    const { offsets } = this.tokenized;
    const confidences = new Float64Array(offsets[utterance + 1] - offsets[utterance]);
    for (let position = 0; position < confidences.length; position++) {
      const match = this.findRow(utterance, position);
      confidences[position] = match ? match.output.confidence[match.row] : NaN;
    }
    return confidences;
  }

  /** Returns undefined where the evidence is insufficient. */
  getWordPrediction(utterance: number, position: number): WordPrediction | undefined {
    const match = this.findRow(utterance, position);
    return match && createWordPrediction(match.output, match.row);
  }

  /** Returns the `likeliestCause` of `getWordPrediction` for display, without the other fields. */
  getLikeliestCause(utterance: number, position: number): string | undefined {
    const match = this.findRow(utterance, position);
    return match && formatCause(findLikeliestCause(match.output.getCauses(), match.row));
  }

  isFallback(utterance: number, position: number): boolean {
    return this.findRow(utterance, position)?.output.isFallback ?? false;
  }

  /** For each cause, its probability for each token of the transcript, or NaN. */
  computeCauseProbabilities(): Map<string, Float64Array> {
    const { offsets, tokens } = this.tokenized;
    const byCause = new Map<string, Float64Array>();
    const addCauses = (output: UtterancePrediction, row: number): void => {
      for (const { name } of createWordPrediction(output, row).causes) {
        byCause.set(name, byCause.get(name) ?? new Float64Array(tokens.length).fill(NaN));
      }
    };
    for (let utterance = 0; utterance + 1 < offsets.length; utterance++) {
      this.evaluation.progress.report('Predicting causes', utterance / offsets.length);
      for (let token = offsets[utterance]; token < offsets[utterance + 1]; token++) {
        const match = this.findRow(utterance, token - offsets[utterance]);
        for (const { name, probability } of match?.output.getCauses().causes ?? []) {
          if (!byCause.has(name)) {
            addCauses(match!.output, match!.row);
          }
          const values = byCause.get(name);
          if (values) {
            values[token] = probability[match!.row];
          }
        }
      }
    }
    return byCause;
  }

  /** Returns the features that contributed most to a token's confidence. */
  getTopFeatures(utterance: number, position: number): FeatureContribution[] {
    const match = this.findRow(utterance, position);
    return match?.output.getTopFeatures(match.row) ?? [];
  }

  /** Flags need no model, so they are returned even if `source.reason` is set. */
  getFlags(utterance: number, position: number): readonly HallucinationFlag[] {
    const token = this.tokenized.offsets[utterance] + position;
    const isSilent =
      this.tokenMap[token] !== ABSENT &&
      isOverSilence(
        this.acousticEvidence.value,
        this.tokenMap[token],
        this.source.model === BUILT_IN,
      );
    const bits = this.flags.value[token] | (isSilent ? 1 << FLAGS.indexOf('textOnSilence') : 0);
    return bits === 0 ? NO_FLAGS : FLAGS.filter((_, bit) => bits & (1 << bit));
  }

  private findRow(
    utterance: number,
    position: number,
  ): { output: UtterancePrediction; row: number } | undefined {
    const token = this.tokenMap[this.tokenized.offsets[utterance] + position];
    if (token === ABSENT) {
      return undefined;
    }
    const { offsets } = this.referenceFreeTokenized;
    if (token < offsets[this.lastUtterance] || token >= offsets[this.lastUtterance + 1]) {
      this.lastUtterance = findLastIndexAtMost(offsets, token);
    }
    const output = this.predictor.getUtterancePrediction(this.lastUtterance);
    return output && { output, row: token - output.firstToken };
  }
}

const getPredictionCache = cachePerOwner((_: Evaluation) => new ResultCache());

/**
 * Returns the prediction for a system's 1-best hypothesis or, given `rank`, for that rank of its
 * N-best lists. It is the same with or without a reference.
 */
export function getPrediction(
  evaluation: Evaluation,
  systemIndex: number,
  rank?: number,
): Prediction {
  const getTokenized = ({ systems }: Corpus): TokenizedTranscript =>
    rank === undefined ? systems[systemIndex].tokenized : systems[systemIndex].nbest[rank];
  const tokenized = getTokenized(evaluation);
  return getPredictionCache(evaluation).getOrCompute(
    tokenized,
    () => new Prediction(evaluation, tokenized, getTokenized(evaluation.corpus)),
  );
}
