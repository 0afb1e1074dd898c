import { computeConfidenceMetrics, type ConfidenceMetrics } from '../numeric/confidenceMetrics.ts';
import {
  HYPOTHESIS_TOKENS,
  Operation,
  getEditType,
  type Alignment,
} from '../alignment/alignment.ts';

/** Returns 1 for each correct hypothesis token, else 0. Deletions are ignored. */
export function computeCorrectness({ operations, hypothesis }: Alignment): Uint8Array {
  const isCorrect = new Uint8Array(hypothesis.tokens.length);
  let position = 0;
  for (let index = 0; index < operations.length; index++) {
    const operation = operations[index];
    if (HYPOTHESIS_TOKENS[operation]) {
      isCorrect[position++] = getEditType(operation) === Operation.Correct ? 1 : 0;
    }
  }
  return isCorrect;
}

/**
 * Measures how well the confidences in the file separate correct from incorrect words. With
 * `includesUnknown`, a missing confidence counts as 0, as in sclite.
 */
export function computeConfidenceQuality(
  alignment: Alignment,
  includesUnknown: boolean,
): ConfidenceMetrics | undefined {
  const { transcript, words } = alignment.hypothesis;
  const { confidences } = transcript.words;
  if (!confidences?.some((value) => !Number.isNaN(value))) {
    return undefined;
  }
  const values = new Float64Array(words.length);
  for (let position = 0; position < words.length; position++) {
    values[position] = confidences[words[position]];
  }
  const isCorrect = computeCorrectness(alignment);
  if (includesUnknown || !values.includes(NaN)) {
    return computeConfidenceMetrics(values, isCorrect);
  }
  const isKnown = (_: number, position: number): boolean => !Number.isNaN(values[position]);
  return computeConfidenceMetrics(values.filter(isKnown), isCorrect.filter(isKnown));
}
