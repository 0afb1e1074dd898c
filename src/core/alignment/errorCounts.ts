import { Operation, type Alignment } from './alignment.ts';

export interface ErrorCounts {
  readonly referenceLength: number;
  readonly correct: number;
  readonly substitutions: number;
  readonly deletions: number;
  readonly insertions: number;
  readonly errors: number;
  /** Errors over reference length; null for a reference of no words. */
  readonly errorRate: number | null;
}

/** Counts the errors in `operations` from `start` up to `end`. */
export function countErrors(
  operations: Uint8Array,
  start = 0,
  end = operations.length,
): ErrorCounts {
  const operationCounts = [0, 0, 0, 0, 0, 0, 0, 0];
  let correct = 0;
  for (let index = start; index < end; index++) {
    // `Correct` is the most frequent operation. A local counter avoids a store-to-load dependency
    // on one array element.
    if (operations[index] === Operation.Correct) {
      correct++;
    } else {
      operationCounts[operations[index]]++;
    }
  }
  operationCounts[Operation.Correct] =
    correct + operationCounts[Operation.Omitted] + operationCounts[Operation.Added];
  return createErrorCounts(operationCounts);
}

export function poolErrors(parts: Iterable<ErrorCounts>): ErrorCounts {
  const operationCounts = [0, 0, 0, 0];
  for (const part of parts) {
    operationCounts[Operation.Correct] += part.correct;
    operationCounts[Operation.Substitution] += part.substitutions;
    operationCounts[Operation.Deletion] += part.deletions;
    operationCounts[Operation.Insertion] += part.insertions;
  }
  return createErrorCounts(operationCounts);
}

function createErrorCounts(operationCounts: readonly number[]): ErrorCounts {
  const correct = operationCounts[Operation.Correct];
  const substitutions = operationCounts[Operation.Substitution];
  const deletions = operationCounts[Operation.Deletion];
  const insertions = operationCounts[Operation.Insertion];
  const referenceLength = correct + substitutions + deletions;
  const errors = substitutions + deletions + insertions;
  const errorRate = referenceLength === 0 ? null : errors / referenceLength;
  return { referenceLength, correct, substitutions, deletions, insertions, errors, errorRate };
}

/** Pooled over words: never a mean of the utterances' rates. */
export function countTotalErrors(alignment: Alignment): ErrorCounts {
  return countErrors(alignment.operations);
}

export function countUtteranceErrors(alignment: Alignment, utterance: number): ErrorCounts {
  const { operations, offsets } = alignment;
  return countErrors(operations, offsets[utterance], offsets[utterance + 1]);
}
