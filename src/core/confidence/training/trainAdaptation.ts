import { InputError } from '../../base/problem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { computeTokenMap } from '../../corpus/tokenMap.ts';
import { createGroupedFolds, validateFoldCount } from '../../learning/folds.ts';
import { trainLinearCorrection, type PriorRows } from '../../learning/linearCorrection.ts';
import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { sigmoid } from '../../numeric/vectors.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { AdaptationFeatures } from '../prediction/adaptation.ts';
import {
  getPredictor,
  type AdaptationSummary,
  type UtterancePrediction,
} from '../prediction/predictor.ts';
import { computeConfidenceMetrics } from './confidenceMetrics.ts';
import { createLabelledSegments } from './labelledSegments.ts';

export interface Adaptation {
  readonly weights: Float64Array;
  readonly summary: AdaptationSummary;
  /** Cross-validated. */
  readonly calibrationError: number | null;
  readonly wrongCount: number;
}

/** Learns a correction to the first system's confidences from the utterances with a reference. */
export function trainAdaptation(evaluation: Evaluation): Adaptation {
  if (!evaluation.reference) {
    throw InputError.fromMessage(
      undefined,
      '--adapt needs a reference for some utterances (--ref).',
    );
  }
  const { path } = evaluation.reference.transcript;
  const { corpus } = evaluation;
  const { tokenized } = corpus.systems[0];
  const labelled = evaluation.systems[0].tokenized;
  const tokenMap = computeTokenMap(labelled, tokenized);
  const predictor = getPredictor(corpus, tokenized);
  const features = new AdaptationFeatures(corpus, tokenized);
  const { names } = features;
  const segments = createLabelledSegments(evaluation, 0, labelled);
  const [values, priorScores, labels, groups]: number[][] = [[], [], [], []];
  let latest: { prediction: UtterancePrediction; table: PriorRows } | undefined;
  segments.forEach(({ words }, segment) => {
    for (const { token: labelledToken, isWrong } of words) {
      const token = tokenMap[labelledToken];
      const prediction =
        token === ABSENT
          ? undefined
          : predictor.getUtterancePrediction(findLastIndexAtMost(tokenized.offsets, token));
      if (!prediction) {
        continue;
      }
      if (latest?.prediction !== prediction) {
        latest = { prediction, table: features.createTable(prediction) };
      }
      const row = token - prediction.firstToken;
      values.push(...latest.table.values.subarray(row * names.length, (row + 1) * names.length));
      priorScores.push(latest.table.priorScores[row]);
      labels.push(Number(isWrong));
      groups.push(segment);
    }
  });
  if (labels.length === 0) {
    throw InputError.fromMessage(
      path,
      '--adapt needs a reference for at least some of the words that have a confidence; found none.',
    );
  }
  const folds = createGroupedFolds(groups);
  validateFoldCount(folds, 'utterances with a reference', path);
  const rows = {
    names,
    values: Float32Array.from(values),
    priorScores: Float64Array.from(priorScores),
  };
  const { weights, heldOutScores } = trainLinearCorrection(rows, Uint8Array.from(labels), folds);
  const [before, after] = [rows.priorScores, heldOutScores].map((scores) =>
    computeConfidenceMetrics(scores.map(sigmoid), labels),
  );
  return {
    weights,
    summary: {
      utteranceCount: new Set(segments.map(({ utterance }) => utterance)).size,
      wordCount: labels.length,
      isApplied: weights.some((weight) => weight !== 0),
      nceBefore: before.nce,
      nceAfter: after.nce,
    },
    calibrationError: after.calibrationError,
    wrongCount: labels.filter(Boolean).length,
  };
}
