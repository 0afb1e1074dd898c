import { CONDITIONS } from '../../audio/conditions/acousticTracks.ts';
import { Lazy } from '../../base/lazy.ts';
import type { AcousticEvidence } from '../../evidence/acoustics/acousticEvidence.ts';
import { attributeError, NO_SPEECH_INDEX } from '../../evidence/acoustics/attribution.ts';
import { rescaleCauses, type CauseEstimates } from '../model/inference.ts';
import type { ModelOutput } from './confidenceEstimator.ts';

/** A word's times can be wrong, so even over silence it keeps this share of its confidence. */
const MIN_CONFIDENCE_FACTOR = 0.02;
/** A word is flagged as text on silence, and loses confidence, above this probability. */
const NO_SPEECH_THRESHOLD = 0.5;

/**
 * Joins the acoustic conditions with the built-in model's output. The decoder's scores already
 * reflect them, so only the absence of speech changes a confidence.
 */
export function addAcousticCauses(output: ModelOutput, evidence: AcousticEvidence): ModelOutput {
  if (!evidence.hasAudio) {
    return output;
  }
  const { firstToken } = output;
  evidence.analyzeTokens(firstToken, firstToken + output.confidence.length);
  const conditions = Array.from(output.confidence, (_, row) =>
    evidence.getTokenConditions(firstToken + row),
  );
  const confidence = output.confidence.map((value, row) => {
    const excess = Math.max(0, (conditions[row]?.[NO_SPEECH_INDEX] ?? 0) - NO_SPEECH_THRESHOLD);
    return value * Math.max(MIN_CONFIDENCE_FACTOR, 1 - excess / (1 - NO_SPEECH_THRESHOLD));
  });
  const causes = new Lazy(() => joinCauses(output, confidence, conditions));
  return { ...output, confidence, getCauses: () => causes.value };
}

/** With a user's model, only a silent recording counts, because no built-in model should apply. */
export function isOverSilence(
  evidence: AcousticEvidence,
  token: number,
  isBuiltIn: boolean,
): boolean {
  const probability = evidence.getTokenConditions(token)?.[NO_SPEECH_INDEX] ?? 0;
  return isBuiltIn ? probability > NO_SPEECH_THRESHOLD : probability === 1;
}

/** Lowers the confidences of a user's model on a silent recording, which it never learned from. */
export function penalizeSilence(output: ModelOutput, evidence: AcousticEvidence): ModelOutput {
  if (!evidence.hasAudio) {
    return output;
  }
  const { firstToken } = output;
  evidence.analyzeTokens(firstToken, firstToken + output.confidence.length);
  const confidence = output.confidence.map((value, row) =>
    isOverSilence(evidence, firstToken + row, false) ? MIN_CONFIDENCE_FACTOR * value : value,
  );
  if (confidence.every((value, row) => Object.is(value, output.confidence[row]))) {
    return output;
  }
  const causes = new Lazy(() => rescaleCauses(output.getCauses(), output.confidence, confidence));
  return { ...output, confidence, getCauses: () => causes.value };
}

/** The conditions take their share of each error, and the model's own causes divide the rest. */
function joinCauses(
  output: ModelOutput,
  confidence: Float64Array,
  conditions: readonly (Float32Array | undefined)[],
): CauseEstimates {
  const createColumn = (): Float64Array => new Float64Array(confidence.length).fill(NaN);
  const acousticCauses = CONDITIONS.map((name) => ({
    name,
    probability: createColumn(),
    withWrong: createColumn(),
  }));
  const remainingFactors = confidence.map((value, row) => {
    const probabilities = conditions[row];
    if (!probabilities) {
      return 1;
    }
    let remaining = 1 - value;
    attributeError(probabilities).forEach((fraction, index) => {
      acousticCauses[index].probability[row] = probabilities[index];
      acousticCauses[index].withWrong[row] = fraction * (1 - value);
      remaining -= fraction * (1 - value);
    });
    return remaining / (1 - output.confidence[row]);
  });
  const scale = (column: Float64Array): Float64Array =>
    column.map((value, row) => value * remainingFactors[row]);
  const { causes, noKnownCause } = output.getCauses();
  return {
    causes: [
      ...causes.map((cause) => ({ ...cause, withWrong: scale(cause.withWrong) })),
      ...acousticCauses,
    ],
    noKnownCause: scale(noKnownCause),
  };
}
