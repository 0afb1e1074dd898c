import { getEvidenceKind, type EvidenceKind } from '../features/featureNames.ts';
import { FeatureExtractor } from '../features/featureExtractor.ts';
import type { FeatureBatch } from '../features/featureBatch.ts';
import type { ScoringInput, FeatureContext } from '../features/featureSources.ts';
import {
  computeCauses,
  createInputRows,
  computeProbabilities,
  rescaleCauses,
  type CauseEstimates,
} from '../model/inference.ts';
import {
  findTopFeatures,
  type FeatureContribution,
  type ModelInputs,
} from '../model/featureContributions.ts';
import type { ConfidenceModel } from '../model/confidenceModel.ts';
import { applyStages, listStageEvidence } from '../model/stages.ts';
import { Lazy } from '../../base/lazy.ts';
import { createReusingAllocator } from '../../learning/featureTable.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';

/** Confidences stay this far from 0 and 1, where the cross-entropy of a mistake is infinite. */
const CONFIDENCE_EPSILON = 1e-4;

/** Features take 1 kB per token, so only the most recent are cached. The rest are recomputed. */
const MAX_CACHED_TOKENS = 30_000;

/** One model's output for consecutive utterances, with a row for each of their tokens. */
export interface ModelOutput {
  /** The index, in the tokenized transcript, of the token in row 0. */
  readonly firstToken: number;
  /** The scored utterances. The rows of other utterances in the range are invalid. */
  readonly utterances: ReadonlySet<number>;
  readonly confidence: Float64Array;
  /** Computed on the first call, because many callers need only the confidence. */
  getCauses(): CauseEstimates;
  getTopFeatures(row: number): FeatureContribution[];
}

export function clampConfidence(confidence: number): number {
  return Math.min(1 - CONFIDENCE_EPSILON, Math.max(CONFIDENCE_EPSILON, confidence));
}

/** Applies a model to one tokenized transcript. */
export class ConfidenceEstimator {
  readonly extractor: FeatureExtractor;
  readonly tokenized: TokenizedTranscript;
  /** In insertion order, oldest first. */
  private readonly cachedInputs = new Map<readonly number[], ModelInputs>();
  private cachedTokenCount = 0;
  private readonly allocateStageTable = createReusingAllocator();
  readonly model: ConfidenceModel;
  private readonly causeEstimator: Lazy<ConfidenceEstimator> | undefined;

  constructor(
    context: FeatureContext,
    scored: ScoringInput,
    model: ConfidenceModel,
    excludedEvidence: readonly EvidenceKind[] = [],
  ) {
    this.model = model;
    const evidence = [
      ...model.featureNames.map(getEvidenceKind),
      ...(model.stages ? listStageEvidence(model.stages) : []),
    ].filter((kind) => !excludedEvidence.includes(kind));
    this.tokenized = scored.tokenized;
    this.extractor = new FeatureExtractor(context, {
      ...scored,
      evidence,
      mixtures: model.mixtures,
      scopeUnit: model.scopeUnit,
    });
    const { causeModel } = model;
    this.causeEstimator =
      causeModel && new Lazy(() => new ConfidenceEstimator(context, scored, causeModel));
  }

  /** The evidence that the model requires and the whole file lacks. */
  get missingEvidence(): EvidenceKind[] {
    const { requiredEvidence } = this.model;
    return [
      ...requiredEvidence.filter((kind) => !this.extractor.evidence.includes(kind)),
      ...(this.causeEstimator?.value.missingEvidence ?? []),
    ];
  }

  /** This estimator's extractor, and that of its cause model. */
  get extractors(): FeatureExtractor[] {
    return [this.extractor, ...(this.causeEstimator?.value.extractors ?? [])];
  }

  /**
   * Scores those of the consecutive `utterances` that have the evidence that the model requires and
   * at least one kind in `anyOf`. Returns undefined if there are none.
   */
  estimate(
    utterances: readonly number[],
    anyOf?: readonly EvidenceKind[],
  ): ModelOutput | undefined {
    const { model } = this;
    const batch = this.extractBatch(utterances);
    const scoredUtterances = utterances.filter((utterance) => {
      const hasEvidence = (kind: EvidenceKind): boolean => batch.hasEvidence(kind, utterance);
      return (
        batch.getTokenCount(utterance) > 0 &&
        model.requiredEvidence.every(hasEvidence) &&
        anyOf?.some(hasEvidence) !== false
      );
    });
    if (scoredUtterances.length === 0) {
      return undefined;
    }
    return this.createOutput(
      utterances,
      new Set(scoredUtterances),
      this.cacheInputs(utterances, batch),
    );
  }

  private createOutput(
    batchUtterances: readonly number[],
    utterances: Set<number>,
    initialInputs: ModelInputs,
  ): ModelOutput {
    const { model } = this;
    const probabilities = computeProbabilities(model, initialInputs.rows);
    const getInputs = (): ModelInputs =>
      this.cachedInputs.get(batchUtterances) ??
      this.cacheInputs(batchUtterances, this.extractBatch(batchUtterances));
    const confidence = probabilities.marginals[0].map((wrong) => clampConfidence(1 - wrong));
    const causes = new Lazy(() => {
      const causeOutput = this.causeEstimator?.value.estimate(batchUtterances);
      return causeOutput
        ? rescaleCauses(causeOutput.getCauses(), causeOutput.confidence, confidence)
        : computeCauses(model, getInputs().rows, probabilities);
    });
    return {
      firstToken: this.tokenized.offsets[batchUtterances[0]],
      utterances,
      confidence,
      getCauses: () => causes.value,
      getTopFeatures: (row) => findTopFeatures(model, getInputs(), row),
    };
  }

  private extractBatch(utterances: readonly number[]): FeatureBatch {
    return this.extractor.getBatch(utterances[0], utterances[0] + utterances.length);
  }

  private cacheInputs(utterances: readonly number[], batch: FeatureBatch): ModelInputs {
    for (const [oldest, { rows }] of this.cachedInputs) {
      if (this.cachedTokenCount <= MAX_CACHED_TOKENS) {
        break;
      }
      this.cachedInputs.delete(oldest);
      this.cachedTokenCount -= rows.words.length;
    }
    const { model, extractor } = this;
    const { stages } = model;
    if (stages) {
      applyStages(extractor, batch, stages, this.allocateStageTable);
    }
    // Only explanations read the stages' tables, so those compute them again.
    const prior = stages && new Lazy(() => applyStages(extractor, batch, stages));
    const rows = createInputRows(model, extractor.createRows(batch, model.featureNames));
    const inputs = { rows, prior };
    this.cachedInputs.set(utterances, inputs);
    this.cachedTokenCount += rows.words.length;
    return inputs;
  }
}
