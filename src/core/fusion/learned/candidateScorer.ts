import type { Rows } from '../../learning/boosting/model.ts';
import { predictProbabilities } from '../../learning/boosting/predict.ts';
import { CandidateBatch } from './candidateBatch.ts';
import { addConfidenceFeatures } from './confidenceFeatures.ts';
import { addNeighbourFeatures, addNgramFeatures, computeWordContexts } from './contextFeatures.ts';
import type { FusionCounts } from './fusionCounts.ts';
import type { ModelStage } from './fusionModel.ts';
import { addTrigramFeatures, addWordFeatures } from './languageFeatures.ts';
import { addProfileFeatures } from './profileFeatures.ts';
import {
  addPronunciationFeatures,
  addSpellingFeatures,
  addVariantFeatures,
} from './spellingFeatures.ts';
import { findVariantSpans, poolVariantPosteriors, type VariantSpan } from './spellingVariants.ts';
import { getSystemProfiles } from './systemProfiles.ts';
import type { UtteranceCandidates } from './utteranceCandidates.ts';
import { addVoterFeatures } from './voterFeatures.ts';
import { computeWinnerFeatures } from './winnerFeatures.ts';

/** Added to each posterior before the logarithm, so that a posterior of 0 gives a finite score. */
const POSTERIOR_EPSILON = 1e-3;

/**
 * Holds the posteriors of the candidates of a batch of utterances, which each pass updates.
 * Training uses the same steps. Utterances are independent, and are batched only for speed.
 */
export class CandidateScorer {
  /** By row. Initialised to the weighted vote; they sum to 1 in each contested slot. */
  posteriors: Float64Array;
  private readonly batch: CandidateBatch;
  private readonly variantSpans: readonly (readonly VariantSpan[])[];
  private hasAccuracyFeatures = false;
  readonly candidateSets: readonly UtteranceCandidates[];

  /**
   * `candidateSets` must not be empty, and their rows must be consecutive. Only
   * `requiredFeatures` are computed; all features if it is undefined.
   */
  constructor(
    candidateSets: readonly UtteranceCandidates[],
    requiredFeatures?: ReadonlySet<string>,
  ) {
    this.candidateSets = candidateSets;
    this.batch = new CandidateBatch(candidateSets, requiredFeatures);
    this.posteriors = new Float64Array(this.batch.candidates.map(({ weight }) => weight));
    this.variantSpans = candidateSets.map(findVariantSpans);
    const { batch } = this;
    const { statistics } = candidateSets[0];
    const profiles = getSystemProfiles(statistics);
    addVoterFeatures(batch);
    addProfileFeatures(batch, profiles);
    addConfidenceFeatures(batch, profiles);
    addSpellingFeatures(batch, statistics);
    addVariantFeatures(batch, this.variantSpans);
    addPronunciationFeatures(batch, statistics);
    addWordFeatures(batch, statistics);
  }

  get contestedSlotCount(): number {
    return this.batch.groupStarts.length - 1;
  }

  /** Computes the features that depend on the current posteriors, and returns all features. */
  computeFeatures(fusionCounts?: FusionCounts): CandidateBatch {
    const { batch, posteriors } = this;
    const { statistics } = this.candidateSets[0];
    const contexts = computeWordContexts(batch, posteriors);
    addNeighbourFeatures(batch, posteriors);
    addNgramFeatures(batch, statistics, contexts);
    addTrigramFeatures(batch, statistics, contexts);
    if (fusionCounts) {
      batch.addFeature('belief', ({ row }) => posteriors[row]);
      fusionCounts.addLanguageModelFeatures(batch, statistics, contexts);
      if (!this.hasAccuracyFeatures) {
        fusionCounts.addAccuracyFeatures(batch, statistics);
        this.hasAccuracyFeatures = true;
      }
    }
    return batch;
  }

  /** Returns the features from the last call of `computeFeatures`. */
  buildRows(names: readonly string[], priorWeight = 1): Required<Rows> {
    return {
      values: this.batch.build(names).values,
      initialScores: this.posteriors.map(
        (posterior) => priorWeight * Math.log(posterior + POSTERIOR_EPSILON),
      ),
      groupStarts: this.batch.groupStarts,
    };
  }

  /** Call `computeFeatures` first. */
  applyPass({ featureNames, trees, priorWeight }: ModelStage): void {
    this.posteriors = predictProbabilities(trees, this.buildRows(featureNames, priorWeight));
  }

  runPasses(passes: readonly ModelStage[], fusionCounts?: FusionCounts): void {
    for (const pass of this.posteriors.length > 0 ? passes : []) {
      this.computeFeatures(fusionCounts);
      this.applyPass(pass);
    }
  }

  /** Returns a copy of `posteriors` in which the spellings of the same speech vote together. */
  computePooledPosteriors(): Float64Array {
    const pooled = this.posteriors.slice();
    this.candidateSets.forEach((candidateSet, index) =>
      poolVariantPosteriors(candidateSet, this.variantSpans[index], pooled),
    );
    return pooled;
  }
}

/** For each slot, the column of a hypothesis that has the token with the highest posterior. */
export function selectWinners(
  candidateSet: UtteranceCandidates,
  posteriors: Float64Array,
): Int32Array {
  const winners = new Int32Array(candidateSet.network.slotCount).fill(
    candidateSet.voters[0].column,
  );
  for (const { slot } of candidateSet.candidates) {
    winners[slot] = candidateSet.getTopVoter(slot, posteriors).column;
  }
  return winners;
}

/** For each utterance, the probability that each slot's winner is correct. */
export function computeCalibratedConfidences(
  candidateSets: readonly UtteranceCandidates[],
  posteriors: Float64Array,
  { featureNames, trees }: ModelStage,
): Float64Array[] {
  const table = computeWinnerFeatures(candidateSets, posteriors, featureNames).build(featureNames);
  const confidences = predictProbabilities(trees, table);
  let end = 0;
  return candidateSets.map(({ network }) => confidences.subarray(end, (end += network.slotCount)));
}
