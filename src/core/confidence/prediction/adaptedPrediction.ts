import { catchInputError } from '../../base/catchInputError.ts';
import type { InputError } from '../../base/problem.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { trainAdaptation, type Adaptation } from '../training/trainAdaptation.ts';
import { AdaptationFeatures, AdaptedPredictor } from './adaptation.ts';
import { Prediction } from './prediction.ts';
import { findCalibrationWarning, getPredictor, type PredictionSource } from './predictor.ts';

/** With fewer wrong words, the number of errors is uncertain by more than a fifth. */
const MIN_CALIBRATION_ERROR_COUNT = 100;

/** The adaptation to the reference of `labelled`, or why there is none. */
export const getAdaptation = cachePerOwner((labelled: Evaluation): Adaptation | InputError =>
  catchInputError(() => trainAdaptation(labelled)),
);

/** Applies `adaptation` to a `prediction` of the first system of `evaluation`, without a reference. */
export function adaptPrediction(
  evaluation: Evaluation,
  prediction: Prediction,
  adaptation: Adaptation,
): Prediction {
  const { tokenized } = prediction;
  return evaluation.cache.getOrCompute(prediction, () => {
    const predictor = new AdaptedPredictor(
      getPredictor(evaluation, tokenized),
      new AdaptationFeatures(evaluation, tokenized),
      adaptation.weights,
      describeAdaptedSource(prediction.source, adaptation),
    );
    return new Prediction(evaluation, tokenized, tokenized, predictor);
  });
}

/** With enough labels, their cross-validation decides whether the result is calibrated. */
function describeAdaptedSource(
  source: PredictionSource,
  { summary, calibrationError, wrongCount }: Adaptation,
): PredictionSource {
  const caveat =
    wrongCount >= MIN_CALIBRATION_ERROR_COUNT
      ? findCalibrationWarning(calibrationError)
      : source.caveat;
  return { ...source, isCalibrated: caveat === undefined, caveat, adaptation: summary };
}
