import type { FeatureTable } from '../../learning/featureTable.ts';
import { toLogOdds } from '../features/featureBatch.ts';

// A trained model cannot predict the error rate of a recogniser unlike those in its training data.
// So the stages start from this baseline, which holds roughly for all, and learn corrections to it.

/** A system's own confidences, in order of preference, and how much of its uncertainty counts. */
const UNCERTAINTY_SOURCES = [
  { feature: 'decoder.confidence', weight: 1 },
  { feature: 'scores.posterior', weight: 1 },
  // Without scores, all N-best entries have equal weight, which overstates the uncertainty.
  { feature: 'nbest.share', weight: 0.5 },
];

/** Each source for the word, then each source's mean over the file, then the loop indicator. */
export const BASELINE_INPUTS = [
  ...['', '@file'].flatMap((view) => UNCERTAINTY_SOURCES.map(({ feature }) => feature + view)),
  'language.loop',
];
const LOOP_COLUMN = BASELINE_INPUTS.length - 1;
/** A decoder is sure of a loop, yet nine in ten of its words are wrong. */
const LOOP_LOG_ODDS = toLogOdds(0.9);

/** The error probability of a word whose uncertainty is 1. */
const UNCERTAINTY_RISK = 0.7;
/** The error rate of words that have no uncertainty. */
const RESIDUAL_ERROR_RATES = { min: 0.005, max: 0.3, withDecoder: 0.03, withoutSource: 0.1 };
/** For an N-best list, the residual error rate as a multiple of the file's mean uncertainty. */
const RESIDUAL_ERROR_FACTOR = 1.5;

/** Returns the index of the first source that the row at `start` has, or −1. */
function findSource(values: Float32Array, start: number): number {
  return UNCERTAINTY_SOURCES.findIndex((_, source) => !Number.isNaN(values[start + source]));
}

function computeScore(source: number, wordConfidence: number, fileConfidence: number): number {
  const { min, max, withDecoder, withoutSource } = RESIDUAL_ERROR_RATES;
  if (source < 0) {
    return toLogOdds(withoutSource);
  }
  const { weight } = UNCERTAINTY_SOURCES[source];
  const listRate = RESIDUAL_ERROR_FACTOR * weight * (1 - fileConfidence);
  const residualRate = source === 0 ? withDecoder : Math.min(max, Math.max(min, listRate || 0));
  const risk = UNCERTAINTY_RISK * weight * (1 - wordConfidence);
  return toLogOdds(residualRate + (1 - residualRate) * risk);
}

/** For each row, which has the {@link BASELINE_INPUTS}, the log-odds that its word is wrong. */
export function computeBaselineScores({ values }: FeatureTable): Float64Array {
  const scores = new Float64Array(values.length / BASELINE_INPUTS.length);
  for (let row = 0; row < scores.length; row++) {
    const start = row * BASELINE_INPUTS.length;
    const source = findSource(values, start);
    const fileConfidence = values[start + UNCERTAINTY_SOURCES.length + source];
    const isLoop = values[start + LOOP_COLUMN] === 1;
    scores[row] = isLoop
      ? LOOP_LOG_ODDS
      : computeScore(source, values[start + source], fileConfidence);
  }
  return scores;
}

/**
 * For each of the {@link BASELINE_INPUTS} of one row, the change in its score relative to a word
 * with the file's mean confidence.
 */
export function computeBaselineContributions(values: Float32Array): Float64Array {
  const contributions = new Float64Array(values.length);
  const source = findSource(values, 0);
  const fileConfidence = values[UNCERTAINTY_SOURCES.length + source];
  const meanScore = computeScore(source, fileConfidence, fileConfidence);
  if (values[LOOP_COLUMN] === 1) {
    contributions[LOOP_COLUMN] = LOOP_LOG_ODDS - meanScore || 0;
  } else if (source >= 0) {
    contributions[source] = computeScore(source, values[source], fileConfidence) - meanScore || 0;
  }
  return contributions;
}
