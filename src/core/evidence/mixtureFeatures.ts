import type { Recording } from '../audio/recording.ts';
import { computeLogLikelihoods } from '../numeric/gaussianMixture.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import {
  getEvaluationRate,
  type ConditionMixtures,
  type ValueMixtures,
} from './conditionMixtures.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';
import { getCachedTables, type EvidenceTable } from './evidenceTable.ts';
import { computeFrameFeatures, FRAME_STRIDE } from './frameFeatures.ts';
import { extractAudioFeatures, type AudioFeatureExtractor } from './timedWords.ts';

/** In nats. Limits the influence of a frame that is unlike all training audio. */
const MAX_FRAME_RATIO = 4;
const SCOPES = ['word', 'utterance', 'pauses'];

/**
 * For each value of each condition, mean log-likelihood ratios of its mixture against the best
 * other: `noise=clean:word`, `noise=clean:utterance` and `noise=clean:pauses`.
 */
export function computeMixtureFeatures(
  context: EvidenceContext,
  hypotheses: readonly TokenizedTranscript[],
  mixtures: ConditionMixtures,
): (EvidenceTable | undefined)[] {
  return getCachedTables(context, mixtures, hypotheses, (uncached) =>
    computeTables(context, uncached, mixtures),
  );
}

function computeTables(
  context: EvidenceContext,
  hypotheses: readonly TokenizedTranscript[],
  model: ConditionMixtures,
): (EvidenceTable | undefined)[] {
  const { conditions, sampleRates } = model;
  const names = conditions.flatMap(({ name, values }) =>
    values.flatMap(({ value }) => SCOPES.map((scope) => `${name}=${value}:${scope}`)),
  );
  const acceptsRecording = (recording: Recording): boolean => {
    const isKnownRate = sampleRates.includes(getEvaluationRate(recording));
    if (!isKnownRate) {
      const message = `The model's condition mixtures are for audio at ${sampleRates.join(' or ')} Hz, and are not used on audio at ${recording.sampleRate} Hz.`;
      getEvidence(context).addWarning({ message });
    }
    return isKnownRate;
  };
  const createRowFunction: AudioFeatureExtractor['createRowFunction'] = (frames) => {
    const { rows, pauses } = computeFrameFeatures(frames);
    const ratios = conditions.flatMap(({ values }) => computeFrameRatios(values, rows));
    const utteranceRatios = ratios.map((frameRatios) => computeMean(frameRatios));
    const pauseRatios = conditions.flatMap(({ values }) => computePauseRatios(values, pauses));
    return (first, end) => {
      const [firstRow, endRow] = [Math.floor(first / FRAME_STRIDE), Math.ceil(end / FRAME_STRIDE)];
      return ratios.flatMap((frameRatios, index) => [
        computeMean(frameRatios.subarray(firstRow, endRow)),
        utteranceRatios[index],
        pauseRatios[index],
      ]);
    };
  };
  return extractAudioFeatures(context, hypotheses, {
    kind: 'mixtures',
    names,
    model,
    cepstrumStride: FRAME_STRIDE,
    acceptsRecording,
    createRowFunction,
  });
}

function computeFrameRatios(values: readonly ValueMixtures[], rows: Float32Array): Float64Array[] {
  const likelihoods = values.map(({ mixture }) => computeLogLikelihoods(mixture, rows));
  return likelihoods.map((current) => {
    const ratios = new Float64Array(current.length).fill(MAX_FRAME_RATIO);
    for (const other of likelihoods.filter((candidate) => candidate !== current)) {
      for (let row = 0; row < ratios.length; row++) {
        ratios[row] = Math.min(ratios[row], Math.max(-MAX_FRAME_RATIO, current[row] - other[row]));
      }
    }
    return ratios;
  });
}

/**
 * Unseen noise fits no mixture, and the ratio of two poor fits is meaningless. So each value also
 * competes with an outlier class, whose log-likelihood is the value's `outlierThreshold`.
 */
function computePauseRatios(values: readonly ValueMixtures[], pauses: Float32Array): number[] {
  const likelihoods = values.map((value) =>
    computeMean(computeLogLikelihoods(value.pauses, pauses)),
  );
  return values.map(({ outlierThreshold }, valueIndex) => {
    const others = likelihoods.filter((_, otherIndex) => otherIndex !== valueIndex);
    return likelihoods[valueIndex] - Math.max(outlierThreshold, ...others);
  });
}

function computeMean(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
