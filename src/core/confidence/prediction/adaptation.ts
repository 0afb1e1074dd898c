import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { Lazy } from '../../base/lazy.ts';
import { ResultCache } from '../../base/resultCache.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import { computeLinearScores, type PriorRows } from '../../learning/linearCorrection.ts';
import { sigmoid } from '../../numeric/vectors.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { toLogOdds } from '../features/featureBatch.ts';
import { FeatureExtractor } from '../features/featureExtractor.ts';
import { PRIOR_FEATURE } from '../features/featureNames.ts';
import { rescaleCauses } from '../model/inference.ts';
import { clampConfidence } from './confidenceEstimator.ts';
import type { PredictionSource, UtterancePrediction, UtterancePredictor } from './predictor.ts';

/** Log-odds are divided by this, so that one penalty suits them and the agreement indicators. */
const LOG_ODDS_SCALE = 4;

/** The inputs of the correction: the model's and the decoder's log-odds, and each system's vote. */
export class AdaptationFeatures {
  readonly names: readonly string[];
  private readonly extractor: FeatureExtractor;
  private readonly offsets: Int32Array;

  /** `tokenized` is the first system's 1-best hypothesis, or one rank of its N-best lists. */
  constructor(corpus: Corpus, tokenized: TokenizedTranscript) {
    const [system, ...others] = corpus.systems;
    const agreementFeatures = others.map((_, index) => `witness.${index + 1}`);
    this.names = [PRIOR_FEATURE, 'decoder.logOdds', ...agreementFeatures];
    this.offsets = tokenized.offsets;
    this.extractor = new FeatureExtractor(corpus, {
      system,
      tokenized,
      others,
      evidence: ['decoder', 'systems'],
    });
  }

  /** Returns a row for each of the `confidence` values, and their log-odds of being wrong. */
  createTable({ firstToken, confidence }: UtterancePrediction): PriorRows {
    const first = findLastIndexAtMost(this.offsets, firstToken);
    const end = findLastIndexAtMost(this.offsets, firstToken + confidence.length);
    const { names, values } = this.extractor.createTable(
      this.extractor.getBatch(first, end),
      this.names,
    );
    const priorScores = confidence.map((value) => -toLogOdds(value, 0));
    priorScores.forEach((score, row) => {
      const start = row * names.length;
      values[start] = score / LOG_ODDS_SCALE;
      values[start + 1] /= LOG_ODDS_SCALE;
    });
    return { names, values, priorScores };
  }
}

/** Adds a linear correction to the log-odds of another predictor. */
export class AdaptedPredictor implements UtterancePredictor {
  readonly source: PredictionSource;
  readonly problem = undefined;
  private readonly cache = new ResultCache();
  private readonly predictor: UtterancePredictor;
  private readonly features: AdaptationFeatures;
  private readonly weights: Float64Array;

  constructor(
    predictor: UtterancePredictor,
    features: AdaptationFeatures,
    weights: Float64Array,
    source: PredictionSource,
  ) {
    this.source = source;
    this.predictor = predictor;
    this.features = features;
    this.weights = weights;
  }

  getUtterancePrediction(utterance: number): UtterancePrediction | undefined {
    const original = this.predictor.getUtterancePrediction(utterance);
    return original && this.cache.getOrCompute(original, () => this.adaptPrediction(original));
  }

  private adaptPrediction(original: UtterancePrediction): UtterancePrediction {
    const scores = computeLinearScores(this.features.createTable(original), this.weights);
    const confidence = scores.map((score) => clampConfidence(sigmoid(-score)));
    const causes = new Lazy(() =>
      rescaleCauses(original.getCauses(), original.confidence, confidence),
    );
    return { ...original, confidence, getCauses: () => causes.value };
  }
}
