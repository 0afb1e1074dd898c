import { catchInputError } from '../../base/catchInputError.ts';
import { Lazy } from '../../base/lazy.ts';
import { InputError, describeProblem, type Problem } from '../../base/problem.ts';
import { cachePerOwner, ResultCache } from '../../base/resultCache.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import type { WordConfidence } from '../../corpus/wordConfidence.ts';
import {
  getAcousticEvidence,
  type AcousticEvidence,
} from '../../evidence/acoustics/acousticEvidence.ts';
import { getEvidenceProblems } from '../../evidence/evidenceContext.ts';
import { createReadAheadCache } from '../../learning/readAheadCache.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { EVIDENCE_NAMES } from '../features/featureNames.ts';
import type { ScoringInput, FeatureSystem } from '../features/featureSources.ts';
import { mergeSegments, type MergedInput } from '../features/mergeSegments.ts';
import type { ConfidenceModel } from '../model/confidenceModel.ts';
import { penalizeSilence } from './acousticCauses.ts';
import {
  applyBuiltInModel,
  createBuiltInEstimator,
  findBuiltInModelLimits,
  type ModelLimits,
} from './builtInModel.ts';
import { ConfidenceEstimator, type ModelOutput } from './confidenceEstimator.ts';
import { checkTextSettings, loadUserModel } from './loadModel.ts';

export const BUILT_IN = 'built-in';

/** Small enough for low latency: the causes of one word are computed for its whole batch. */
const BATCH_TOKEN_COUNT = 640;
const MAX_CALIBRATION_ERROR = 0.05;

/** The model and evidence behind a prediction, and whether it is calibrated. */
export interface PredictionSource {
  /** {@link BUILT_IN}, or the file of the user's model. */
  readonly model: string;
  /** The display names of the kinds of evidence used. */
  readonly evidence: readonly string[];
  /** The files that the evidence came from, other than the system's transcript. */
  readonly files: readonly string[];
  /**
   * Set if nothing is predicted: the evidence is insufficient, or the model requires absent
   * evidence.
   */
  readonly reason?: string;
  readonly isCalibrated: boolean;
  /** The calibration warning, if there are confidences and `isCalibrated` is false. */
  readonly caveat?: string;
  readonly adaptation?: AdaptationSummary;
}

/** What `--adapt` learned from, and its cross-validated effect there. */
export interface AdaptationSummary {
  readonly utteranceCount: number;
  readonly wordCount: number;
  /** False if no correction cross-validated better than the model, which is then unchanged. */
  readonly isApplied: boolean;
  readonly nceBefore: number | null;
  readonly nceAfter: number | null;
}

export interface UtterancePrediction extends ModelOutput {
  /**
   * The utterance lacks evidence that the user's model requires, so the built-in model scored it.
   */
  readonly isFallback: boolean;
}

export interface UtterancePredictor {
  readonly source: PredictionSource;
  readonly problem: Problem | undefined;
  getUtterancePrediction(utterance: number): UtterancePrediction | undefined;
}

/** Selects the model for one tokenized transcript, and scores each utterance on first access. */
class Predictor implements UtterancePredictor {
  readonly source: PredictionSource;
  /** Set if the user's model cannot be read or applied. Nothing is then predicted. */
  readonly problem: Problem | undefined;
  private readonly userEstimator: ConfidenceEstimator | undefined;
  private readonly builtInEstimator: Lazy<ConfidenceEstimator>;
  /** Indexed by utterance. Null once the evidence is known to be insufficient. */
  private readonly predictions: (UtterancePrediction | null | undefined)[];
  private readonly mergedUtterances: Int32Array | undefined;
  private readonly predictFrom: (utterance: number) => UtterancePrediction | null;

  constructor(corpus: Corpus, system: FeatureSystem, tokenized: TokenizedTranscript) {
    const model = catchInputError(() => loadUserModel(corpus));
    const input = {
      system,
      tokenized,
      others: corpus.systems.filter((candidate) => candidate !== system),
    };
    const keepsSegments = !(model instanceof InputError) && model?.scopeUnit === 'transcript';
    const scored: MergedInput = keepsSegments ? input : mergeSegments(corpus, input);
    this.mergedUtterances = scored.mergedUtterances;
    this.predictions = new Array<undefined>(tokenized.entries.length);
    this.predictFrom = createReadAheadCache(scored.tokenized, BATCH_TOKEN_COUNT, (batch) =>
      this.predictBatch(corpus, batch, scored.tokenized),
    );
    this.builtInEstimator = new Lazy(() => createBuiltInEstimator(corpus, scored));
    if (model instanceof InputError) {
      const [problem] = model.problems;
      const fileName = corpus.fileSystem.getBaseName(corpus.settings.confidenceModel!);
      this.problem = problem;
      this.source = createSource(corpus, tokenized, [], {
        reason: `${fileName}: ${problem.message}`,
      });
    } else if (model) {
      const others = orderOtherSystems(model, scored.others);
      this.userEstimator = new ConfidenceEstimator(corpus, { ...scored, others }, model);
      const limits = findUserModelLimits(this.userEstimator, corpus, scored);
      this.source = createSource(corpus, tokenized, [this.userEstimator], limits);
      if (limits.reason !== undefined && tokenized.tokens.length > 0) {
        this.problem = { severity: 'error', file: this.source.model, message: limits.reason };
      }
    } else {
      const estimator = this.builtInEstimator.value;
      const limits = findBuiltInModelLimits(estimator, corpus, scored);
      this.source = addAudioSource(
        createSource(corpus, tokenized, [estimator], limits),
        getAcousticEvidence(corpus, tokenized),
      );
    }
  }

  /** Returns undefined where the evidence is insufficient. */
  getUtterancePrediction(utterance: number): UtterancePrediction | undefined {
    const merged = this.mergedUtterances?.[utterance] ?? utterance;
    if (this.source.reason === undefined && this.predictions[merged] === undefined) {
      this.predictions[merged] = this.predictFrom(merged);
    }
    return this.predictions[merged] ?? undefined;
  }

  private predictBatch(
    corpus: Corpus,
    utterances: readonly number[],
    { offsets }: TokenizedTranscript,
  ): (UtterancePrediction | null)[] {
    const userOutput = this.userEstimator?.estimate(utterances);
    const isUnscored = (utterance: number): boolean =>
      offsets[utterance] < offsets[utterance + 1] && !userOutput?.utterances.has(utterance);
    const builtInOutput = utterances.some(isUnscored)
      ? applyBuiltInModel(corpus, this.builtInEstimator.value, utterances)
      : undefined;
    const predictions = [
      userOutput && {
        ...penalizeSilence(userOutput, getAcousticEvidence(corpus, this.userEstimator!.tokenized)),
        isFallback: false,
      },
      builtInOutput && { ...builtInOutput, isFallback: !!this.userEstimator },
    ];
    return utterances.map(
      (utterance) =>
        predictions.find((prediction) => prediction?.utterances.has(utterance)) ?? null,
    );
  }
}

function createSource(
  { settings }: Corpus,
  { tokens, transcript }: TokenizedTranscript,
  estimators: readonly ConfidenceEstimator[],
  { reason, calibrationWarning }: ModelLimits,
): PredictionSource {
  const extractors = estimators.flatMap((estimator) => estimator.extractors);
  const kinds = new Set(extractors.flatMap((extractor) => extractor.evidence));
  const files = new Set(extractors.flatMap((extractor) => extractor.files));
  files.delete(transcript.path);
  return {
    model: settings.confidenceModel ?? BUILT_IN,
    evidence: [...new Set([...kinds].map((kind) => EVIDENCE_NAMES[kind]))],
    files: [...files],
    reason: tokens.length === 0 ? 'There are no words to score.' : reason,
    isCalibrated: reason === undefined && calibrationWarning === undefined,
    caveat: calibrationWarning,
  };
}

function addAudioSource(
  source: PredictionSource,
  { hasAudio, origins }: AcousticEvidence,
): PredictionSource {
  const evidence = [...new Set([...source.evidence, EVIDENCE_NAMES.audio])];
  return hasAudio
    ? { ...source, evidence, files: [...new Set([...source.files, ...origins])] }
    : source;
}

/** Puts each system that the model names at its training index; the rest fill the gaps in order. */
function orderOtherSystems(
  model: ConfidenceModel,
  others: readonly FeatureSystem[],
): FeatureSystem[] {
  const { otherSystemNames } = model.causeModel ?? model;
  const unnamed = others.filter(({ name }) => !otherSystemNames.includes(name));
  const ordered = otherSystemNames.flatMap(
    (expectedName) => others.find(({ name }) => name === expectedName) ?? unnamed.shift() ?? [],
  );
  return otherSystemNames.length > 0 ? ordered : [...others];
}

/** Returns a warning if a cross-validated `calibrationError` is too high for "calibrated". */
export function findCalibrationWarning(calibrationError?: number | null): string | undefined {
  return (calibrationError ?? 0) > MAX_CALIBRATION_ERROR
    ? `In cross-validation its confidences were off by ${Math.round(100 * calibrationError!)} points on average.`
    : undefined;
}

function findUserModelLimits(
  { model, missingEvidence }: ConfidenceEstimator,
  corpus: Corpus,
  { system, others }: ScoringInput,
): ModelLimits {
  const { otherSystemNames } = model.causeModel ?? model;
  const textLimits = checkTextSettings(model, corpus);
  if (textLimits.reason !== undefined) {
    return textLimits;
  }
  const names = others.map(({ name }) => name);
  const missingSystems = otherSystemNames.filter((expectedName) => !names.includes(expectedName));
  const missingInputs = new Set<string>(missingEvidence.map((kind) => EVIDENCE_NAMES[kind]));
  if (others.length < otherSystemNames.length) {
    missingInputs.delete(EVIDENCE_NAMES.systems);
    missingInputs.add(`other systems (${missingSystems.join(', ')})`);
  }
  if (missingInputs.size > 0) {
    // Evidence that was given but could not be used has left a warning that says why.
    const causes = getEvidenceProblems(corpus).slice(0, 1).map(describeProblem);
    const remedy = [
      ...causes,
      'Give what is missing, train a model without it, or use the built-in model.',
    ].join(' ');
    return {
      reason: `This model relies on what ${system.name} lacks here: ${[...missingInputs].join('; ')}. ${remedy}`,
    };
  }
  if (missingSystems.length > 0) {
    return {
      calibrationWarning: `This model was trained with ${missingSystems.join(', ')}. The other systems replace them, in the order given.`,
    };
  }
  if (model.joint === 'jnt-best') {
    return { calibrationWarning: 'The probability of the best joint label is no marginal.' };
  }
  const calibrationWarning = findCalibrationWarning(model.calibrationError);
  return calibrationWarning === undefined ? textLimits : { calibrationWarning };
}

const getPredictorCache = cachePerOwner((_: Corpus) => new ResultCache());

/** `tokenized` is a system's 1-best hypothesis, or one rank of its N-best lists. */
export function getPredictor(corpus: Corpus, tokenized: TokenizedTranscript): UtterancePredictor {
  return getPredictorCache(corpus).getOrCompute(tokenized, () => {
    const system =
      corpus.systems.find((candidate) => candidate.tokenized === tokenized) ??
      corpus.systems.find(({ nbest }) => nbest.includes(tokenized));
    if (!system) {
      throw new RangeError('tokenized belongs to no system in corpus.systems.');
    }
    return new Predictor(corpus, system, tokenized);
  });
}

/**
 * Returns undefined if the evidence is insufficient for the built-in model. Throws an `InputError`
 * if the user's model cannot be applied, because the user requested that model.
 */
export function getModelConfidence(
  corpus: Corpus,
  tokenized: TokenizedTranscript,
): WordConfidence | undefined {
  const predictor = getPredictor(corpus, tokenized);
  const { reason, files } = predictor.source;
  if (predictor.problem) {
    throw new InputError([predictor.problem]);
  }
  if (reason !== undefined) {
    return undefined;
  }
  return {
    source: 'model',
    files,
    getConfidences(utterance) {
      const [start, end] = [tokenized.offsets[utterance], tokenized.offsets[utterance + 1]];
      const prediction = predictor.getUtterancePrediction(utterance);
      return prediction
        ? prediction.confidence.subarray(start - prediction.firstToken, end - prediction.firstToken)
        : new Float64Array(end - start).fill(NaN);
    },
  };
}
