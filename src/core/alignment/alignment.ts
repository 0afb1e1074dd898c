import { ABSENT, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';

export const Operation = {
  Correct: 0,
  Substitution: 1,
  Deletion: 2,
  Insertion: 3,
  /**
   * A reference word that is correct without a hypothesis word: optional, or part of a compound.
   */
  Omitted: 4,
  /** An optional word of the hypothesis. As in sclite, it counts as a correct reference word. */
  Added: 5,
  /** A further part of a compound that the hypothesis writes apart. It is not counted. */
  Absorbed: 6,
  /** Reference markup, or a word in an alternation branch that the alignment did not select. */
  Unchosen: 7,
} as const;
export type Operation = (typeof Operation)[keyof typeof Operation];
export const OPERATION_NAMES = ['correct', 'substitution', 'deletion', 'insertion'] as const;

/** The category of an operation: an index into `OPERATION_NAMES`. */
export type EditType = 0 | 1 | 2 | 3;

/** For each operation, the number of tokens that it consumes from each side. */
export const REFERENCE_TOKENS: readonly number[] = [1, 1, 1, 0, 1, 0, 0, 1];
export const HYPOTHESIS_TOKENS: readonly number[] = [1, 1, 0, 1, 0, 1, 1, 0];

export function getEditType(operation: number): EditType {
  return operation <= Operation.Insertion ? (operation as EditType) : Operation.Correct;
}

/** One system against the reference. Totals, table rows and decorations are all read from it. */
export interface Alignment {
  /** With all branches of its alternations. */
  readonly reference: TokenizedTranscript;
  /** With only the best-matching branches. */
  readonly hypothesis: TokenizedTranscript;
  /** The operations of utterance `u` are those from `offsets[u]` up to `offsets[u + 1]`. */
  readonly offsets: Int32Array;
  readonly operations: Uint8Array;
}

/**
 * An edit type with the positions of its tokens. One side may be `ABSENT` even in a correct step.
 */
export interface Step {
  readonly operation: EditType;
  readonly reference: number;
  readonly hypothesis: number;
}

export function getOperations(alignment: Alignment, utterance: number): Uint8Array {
  const { offsets, operations } = alignment;
  return operations.subarray(offsets[utterance], offsets[utterance + 1]);
}

export function getSteps(alignment: Alignment, utterance: number): Step[] {
  const { reference, hypothesis } = alignment;
  const operations = getOperations(alignment, utterance);
  return convertToSteps(operations, reference.offsets[utterance], hypothesis.offsets[utterance]);
}

export function convertToSteps(
  operations: Uint8Array,
  firstReference = 0,
  firstHypothesis = 0,
): Step[] {
  const steps: Step[] = [];
  let reference = firstReference;
  let hypothesis = firstHypothesis;
  for (const operation of operations) {
    if (operation !== Operation.Unchosen) {
      steps.push({
        operation: getEditType(operation),
        reference: REFERENCE_TOKENS[operation] ? reference : ABSENT,
        hypothesis: HYPOTHESIS_TOKENS[operation] ? hypothesis : ABSENT,
      });
    }
    reference += REFERENCE_TOKENS[operation];
    hypothesis += HYPOTHESIS_TOKENS[operation];
  }
  return steps;
}
