import { formatCause } from '../../../audio/conditions/acousticTracks.ts';
import { cachePerOwner } from '../../../base/resultCache.ts';
import { OOV } from '../../../confidence/model/confidenceModel.ts';
import { getPrediction } from '../../../confidence/prediction/prediction.ts';
import { getCauseLabel } from '../../../confidence/prediction/wordPrediction.ts';
import { selectConfidence } from '../../../confidence/selectedConfidence.ts';
import {
  labelErrorTokens,
  type LabelledToken,
} from '../../../confidence/training/labelledSegments.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { CONFIDENCE_NAMES } from '../../../corpus/wordConfidence.ts';
import { findMetadataFile } from '../../../inputs/plan.ts';
import { computeCorrectness } from '../../../metrics/confidenceQuality.ts';
import { BASE_KINDS } from '../../../metrics/kinds/errorKind.ts';
import {
  computeConfidenceMetrics,
  type ConfidenceMetrics,
} from '../../../numeric/confidenceMetrics.ts';
import { getTokenConfidences, collectTokenValues } from './confidenceSummary.ts';

/** The quality of one score as a detector of one binary label. */
export interface DetectorMetrics extends ConfidenceMetrics {
  readonly name: string;
  /** The error kind that it detects; null if it detects correct words. */
  readonly kind: string | null;
  /** Agreement is not a probability, so it has no NCE and no calibration error. */
  readonly isAgreement: boolean;
}

export interface DetectionSummary {
  /** The confidence that the report shows comes first. */
  readonly detectors: readonly DetectorMetrics[];
  /** Causes that are predicted but cannot be labelled from the reference. */
  readonly unmeasuredCauses: readonly string[];
}

/** Evaluates the first system. Null without a reference, or without any confidence. */
export const getDetectionSummary = cachePerOwner(
  (evaluation: Evaluation): DetectionSummary | null => {
    const [system] = evaluation.systems;
    const selectedConfidence = system.alignment && selectConfidence(evaluation).confidence;
    if (!system.alignment || !selectedConfidence) {
      return null;
    }
    const causes = selectedConfidence.isPredicted
      ? getPrediction(evaluation, 0).computeCauseProbabilities()
      : [];
    const isCorrect = computeCorrectness(system.alignment);
    const detectors = [
      evaluateDetector(selectedConfidence.name, null, getTokenConfidences(evaluation), isCorrect),
    ];
    const systemConfidence = system.confidence;
    if (systemConfidence && CONFIDENCE_NAMES[systemConfidence.source] !== selectedConfidence.name) {
      const values = collectTokenValues(evaluation, (utterance) =>
        systemConfidence.getConfidences(utterance),
      );
      detectors.push(
        evaluateDetector(CONFIDENCE_NAMES[systemConfidence.source], null, values, isCorrect),
      );
    }
    const unmeasuredCauses: string[] = [];
    const wrongTokens = labelErrorTokens(evaluation, 0);
    for (const [name, values] of causes) {
      const kind =
        name === OOV && findMetadataFile(evaluation.plan, 'lexicon') ? 'outOfVocabulary' : name;
      if (BASE_KINDS.some((errorKind) => errorKind === kind)) {
        detectors.push(
          evaluateDetector(
            getCauseLabel(name),
            kind,
            values,
            computeCauseLabels(evaluation, wrongTokens, name),
          ),
        );
      } else {
        unmeasuredCauses.push(formatCause(getCauseLabel(name)));
      }
    }
    return { detectors, unmeasuredCauses };
  },
);

function evaluateDetector(
  name: string,
  kind: string | null,
  values: Float64Array,
  labels: Uint8Array,
): DetectorMetrics {
  const isKnown = (_: number, token: number): boolean => !Number.isNaN(values[token]);
  const metrics = values.includes(NaN)
    ? computeConfidenceMetrics(values.filter(isKnown), labels.filter(isKnown))
    : computeConfidenceMetrics(values, labels);
  const isAgreement = kind === null && name.startsWith('agreement');
  const omittedMetrics = isAgreement ? { nce: null, calibrationError: null } : {};
  return { name, kind, isAgreement, ...metrics, ...omittedMetrics };
}

/** For each token, 1 if `cause` is observed, according to the labels that models are trained on. */
function computeCauseLabels(
  { systems }: Evaluation,
  wrongTokens: readonly LabelledToken[],
  cause: string,
): Uint8Array {
  const isPresent = new Uint8Array(systems[0].tokenized.tokens.length);
  for (const { token, isOov, kind } of wrongTokens) {
    isPresent[token] = Number(cause === OOV ? isOov : kind === cause);
  }
  return isPresent;
}
