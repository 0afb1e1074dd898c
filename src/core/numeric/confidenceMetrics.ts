/** sclite keeps confidences this far from 0 and 1. */
const CONFIDENCE_MARGIN = 1e-7;
const RELIABILITY_BINS = 10;
/**
 * A DET point is retained when either rate has changed by this fraction of its distance to 0 or 1,
 * whichever is nearer.
 */
const CURVE_STEP = 0.05;

/** The error rates when words with a confidence below `threshold` are rejected. */
export interface DetPoint {
  readonly threshold: number;
  /** The fraction of wrong words that are accepted. */
  readonly falseAcceptance: number;
  /** The fraction of correct words that are rejected. */
  readonly falseRejection: number;
}

export interface ReliabilityPoint {
  readonly meanConfidence: number;
  readonly shareCorrect: number;
  readonly count: number;
}

/** NCE, EER and AUC are null unless some words are correct and some are wrong. */
export interface ConfidenceMetrics {
  readonly count: number;
  readonly correctCount: number;
  readonly nce: number | null;
  readonly eer: number | null;
  readonly auc: number | null;
  /** The mean absolute difference between confidence and accuracy, over ten bins of equal width. */
  readonly calibrationError: number | null;
  readonly det: readonly DetPoint[];
  readonly reliability: readonly ReliabilityPoint[];
}

/**
 * Measures how well probabilities predict a binary label: correctness, or an error cause. As in
 * sclite, a missing confidence (NaN) counts as 0.
 */
export function computeConfidenceMetrics(
  confidences: ArrayLike<number>,
  isCorrect: ArrayLike<number>,
): ConfidenceMetrics {
  const { correct, wrong } = splitAndSortByLabel(confidences, isCorrect);
  const count = confidences.length;
  const reliability = computeReliability(correct, wrong);
  let totalGap = 0;
  for (const point of reliability) {
    totalGap += point.count * Math.abs(point.meanConfidence - point.shareCorrect);
  }
  const hasBothClasses = correct.length > 0 && wrong.length > 0;
  return {
    count,
    correctCount: correct.length,
    nce: computeNormalizedCrossEntropy(confidences, isCorrect),
    ...(hasBothClasses ? sweepThreshold(correct, wrong) : { eer: null, auc: null, det: [] }),
    calibrationError: count > 0 ? totalGap / count : null,
    reliability,
  };
}

/**
 * sclite's NCE: 1 is perfect, and 0 is no better than a constant confidence equal to the accuracy.
 */
export function computeNormalizedCrossEntropy(
  confidences: ArrayLike<number>,
  isCorrect: ArrayLike<number>,
): number | null {
  const count = confidences.length;
  let correctCount = 0;
  let logLikelihood = 0;
  for (let word = 0; word < count; word++) {
    const confidence = clampConfidence(confidences[word], CONFIDENCE_MARGIN);
    correctCount += isCorrect[word] ? 1 : 0;
    logLikelihood += Math.log(isCorrect[word] ? confidence : 1 - confidence);
  }
  const wrongCount = count - correctCount;
  if (correctCount === 0 || wrongCount === 0) {
    return null;
  }
  const entropy =
    -correctCount * Math.log(correctCount / count) - wrongCount * Math.log(wrongCount / count);
  return (entropy + logLikelihood) / entropy;
}

function clampConfidence(confidence: number, margin: number): number {
  return confidence > margin ? Math.min(confidence, 1 - margin) : margin;
}

function splitAndSortByLabel(
  confidences: ArrayLike<number>,
  isCorrect: ArrayLike<number>,
): { correct: Float64Array; wrong: Float64Array } {
  const values = new Float64Array(confidences.length);
  let correctEnd = 0;
  let wrongStart = values.length;
  for (let word = 0; word < values.length; word++) {
    const index = isCorrect[word] ? correctEnd++ : --wrongStart;
    values[index] = confidences[word] || 0;
  }
  return {
    correct: values.subarray(0, correctEnd).sort(),
    wrong: values.subarray(wrongStart).sort(),
  };
}

/** Tied confidences form one linear segment of the curve, along which the EER is interpolated. */
function sweepThreshold(
  correct: Float64Array,
  wrong: Float64Array,
): Pick<ConfidenceMetrics, 'eer' | 'auc' | 'det'> {
  let rejectedCorrect = 0;
  let rejectedWrong = 0;
  const getMinAcceptedConfidence = (): number =>
    Math.min(
      rejectedCorrect < correct.length ? correct[rejectedCorrect] : Infinity,
      rejectedWrong < wrong.length ? wrong[rejectedWrong] : Infinity,
    );
  let previousPoint: DetPoint = {
    threshold: getMinAcceptedConfidence(),
    falseAcceptance: 1,
    falseRejection: 0,
  };
  const det = [previousPoint];
  let eer: number | null = null;
  let auc = 0;
  while (previousPoint.falseAcceptance > 0 || previousPoint.falseRejection < 1) {
    while (
      rejectedCorrect < correct.length &&
      correct[rejectedCorrect] === previousPoint.threshold
    ) {
      rejectedCorrect++;
    }
    while (rejectedWrong < wrong.length && wrong[rejectedWrong] === previousPoint.threshold) {
      rejectedWrong++;
    }
    const point = {
      threshold: getMinAcceptedConfidence(),
      falseAcceptance: 1 - rejectedWrong / wrong.length,
      falseRejection: rejectedCorrect / correct.length,
    };
    const acceptanceDecrease = previousPoint.falseAcceptance - point.falseAcceptance;
    const rejectionIncrease = point.falseRejection - previousPoint.falseRejection;
    auc += acceptanceDecrease * (1 - previousPoint.falseRejection - rejectionIncrease / 2);
    if (eer === null && point.falseRejection >= point.falseAcceptance) {
      const fraction =
        (previousPoint.falseAcceptance - previousPoint.falseRejection) /
        (acceptanceDecrease + rejectionIncrease);
      eer = previousPoint.falseRejection + fraction * rejectionIncrease;
    }
    if (isVisibleStep(det[det.length - 1], point)) {
      det.push({ ...point, threshold: Math.min(point.threshold, Number.MAX_VALUE) });
    }
    previousPoint = point;
  }
  return { eer, auc, det };
}

/** A DET plot magnifies both tails, so more points are kept there. */
function isVisibleStep(from: DetPoint, to: DetPoint): boolean {
  const hasMoved = (before: number, after: number): boolean =>
    Math.abs(after - before) > CURVE_STEP * Math.min(after, 1 - after);
  return (
    hasMoved(from.falseAcceptance, to.falseAcceptance) ||
    hasMoved(from.falseRejection, to.falseRejection)
  );
}

function computeReliability(correct: Float64Array, wrong: Float64Array): ReliabilityPoint[] {
  const bins = Array.from({ length: RELIABILITY_BINS }, () => ({ total: 0, hits: 0, count: 0 }));
  for (const values of [correct, wrong]) {
    for (let word = 0; word < values.length; word++) {
      const confidence = clampConfidence(values[word], 0);
      const bin = bins[Math.min(Math.floor(confidence * RELIABILITY_BINS), RELIABILITY_BINS - 1)];
      bin.total += confidence;
      bin.hits += values === correct ? 1 : 0;
      bin.count++;
    }
  }
  return bins
    .filter(({ count }) => count > 0)
    .map(({ total, hits, count }) => ({
      meanConfidence: total / count,
      shareCorrect: hits / count,
      count,
    }));
}
