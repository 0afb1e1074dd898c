import { UsageError } from '../base/problem.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { createPermutation, createSeededRandom } from '../numeric/random.ts';
import { getEstimate } from './estimate.ts';
import type { Estimate } from './estimateResult.ts';
import { rankReviewSpans, type Review } from './reviewSpans.ts';

export interface EstimateOptions {
  /** The fraction of the first system's duration to select for review, above 0 and at most 1. */
  readonly review?: number;
  /** The number of recordings to draw at random from those that the reference lacks. */
  readonly sample?: number;
}

export interface EstimateReport extends Estimate {
  readonly review?: Review;
  readonly sample?: readonly string[];
}

function validateOptions({ review, sample }: EstimateOptions): void {
  if (review !== undefined && !(review > 0 && review <= 1)) {
    throw new UsageError('review must be above 0 and at most 100%, such as 10% or 0.1');
  }
  if (sample !== undefined && !(Number.isInteger(sample) && sample > 0)) {
    throw new UsageError('sample must be a positive whole number of recordings');
  }
}

export function estimateErrors(evaluation: Evaluation, options: EstimateOptions): EstimateReport {
  validateOptions(options);
  const estimate = getEstimate(evaluation);
  const { review, sample } = options;
  return {
    ...estimate,
    ...(review !== undefined && { review: rankReviewSpans(evaluation, 0, review) }),
    ...(sample !== undefined && { sample: drawSample(estimate, sample, evaluation.settings.seed) }),
  };
}

/** The draw depends only on the ids and `seed`, so a later one continues an earlier one. */
function drawSample({ systems: [{ recordings }] }: Estimate, count: number, seed = 1): string[] {
  const sorted = recordings.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return Array.from(
    createPermutation(sorted.length, createSeededRandom(seed)),
    (index) => sorted[index],
  )
    .filter(({ measured }) => measured === null)
    .slice(0, count)
    .map(({ id }) => id);
}
