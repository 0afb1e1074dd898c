import type { CauseEstimates } from '../model/inference.ts';
import { OOV } from '../model/confidenceModel.ts';
import { ERROR_KIND_LABELS } from '../../metrics/kinds/errorKind.ts';
import type { UtterancePrediction } from './predictor.ts';

export const NO_KNOWN_CAUSE = 'no known cause';

const CAUSE_LABELS = new Map([[OOV, 'out of vocabulary'], ...Object.entries(ERROR_KIND_LABELS)]);

/** Returns the display name of a cause. User-defined causes keep their names. */
export function getCauseLabel(name: string): string {
  return CAUSE_LABELS.get(name) ?? name;
}

export interface WordCause {
  readonly name: string;
  /** The probability that the cause is present. */
  readonly probability: number;
  /** The joint probability that the word is wrong and the cause is present. */
  readonly withWrong: number;
}

/** The full prediction for one token. */
export interface WordPrediction {
  /** The probability that the token is correct. */
  readonly confidence: number;
  /** In descending order of `withWrong`. */
  readonly causes: readonly WordCause[];
  /** The probability that the token is wrong with none of the causes. */
  readonly noKnownCause: number;
  /** The label of the first cause, or {@link NO_KNOWN_CAUSE} if that is likelier. */
  readonly likeliestCause: string;
  /**
   * The built-in model was used, because this utterance lacks evidence that the user's model
   * requires.
   */
  readonly isFallback: boolean;
}

export function createWordPrediction(prediction: UtterancePrediction, row: number): WordPrediction {
  const estimates = prediction.getCauses();
  const causes: WordCause[] = [];
  for (const { name, probability, withWrong } of estimates.causes) {
    if (!Number.isNaN(probability[row])) {
      insertInOrder(causes, { name, probability: probability[row], withWrong: withWrong[row] });
    }
  }
  return {
    confidence: prediction.confidence[row],
    causes,
    noKnownCause: estimates.noKnownCause[row],
    likeliestCause: findLikeliestCause(estimates, row),
    isFallback: prediction.isFallback,
  };
}

/** One step of insertion sort, which is several times faster than `sort` for so few items. */
function insertInOrder(causes: WordCause[], cause: WordCause): void {
  let index = causes.length;
  for (; index > 0 && causes[index - 1].withWrong < cause.withWrong; index--) {
    causes[index] = causes[index - 1];
  }
  causes[index] = cause;
}

export function findLikeliestCause({ causes, noKnownCause }: CauseEstimates, row: number): string {
  let likeliest: string | undefined;
  let maxProbability = noKnownCause[row];
  for (const { name, withWrong } of causes) {
    if (withWrong[row] > maxProbability) {
      likeliest = name;
      maxProbability = withWrong[row];
    }
  }
  return likeliest === undefined ? NO_KNOWN_CAUSE : getCauseLabel(likeliest);
}
