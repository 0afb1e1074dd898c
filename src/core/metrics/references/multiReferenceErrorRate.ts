import { getSteps, Operation } from '../../alignment/alignment.ts';
import { countErrors } from '../../alignment/errorCounts.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { EDIT_COUNTS, type Metric } from '../metric.ts';
import { listUtteranceAlignments } from './referenceAlignments.ts';

/**
 * The MR-WER of Ali et al. (2015): a word is correct if it is correct against any reference, and a
 * deletion counts only if every reference has one there.
 */
export const MULTI_REFERENCE_ERROR_RATE: Metric = {
  name: 'mrwer',
  unit: 'utterance',
  acceptsSeveralReferences: true,
  requirements: [
    {
      description: 'two or more references (--ref repeated)',
      isMet: ({ references }) => references.length > 1,
    },
  ],
  counts: EDIT_COUNTS,
  rates: [],
  getHeadings: () => ({ errorRate: 'MR-WER', referenceLength: 'Words' }),
  createCounter: (evaluation, systemIndex) => ({
    countUnit(utterance) {
      const { offsets } = evaluation.systems[systemIndex].tokenized;
      const length = offsets[utterance + 1] - offsets[utterance];
      // The edit types are ordered from best to worst.
      const bestOperations = new Uint8Array(length).fill(Operation.Insertion);
      const fewestDeletions = new Float64Array(length + 1).fill(Infinity);
      for (const alignment of listUtteranceAlignments(evaluation, systemIndex, utterance)) {
        const deletions = new Int32Array(length + 1);
        let position = 0;
        for (const { operation, hypothesis } of getSteps(alignment, utterance)) {
          if (hypothesis === ABSENT) {
            deletions[position] += Number(operation === Operation.Deletion);
          } else {
            bestOperations[position] = Math.min(bestOperations[position], operation);
            position++;
          }
        }
        deletions.forEach(
          (count, gap) => (fewestDeletions[gap] = Math.min(fewestDeletions[gap], count)),
        );
      }
      const { correct, substitutions, insertions } = countErrors(bestOperations);
      const deletions = fewestDeletions.reduce((sum, count) => sum + count, 0);
      const errors = substitutions + deletions + insertions;
      const referenceLength = correct + substitutions + deletions;
      return { errors, referenceLength, correct, substitutions, deletions, insertions };
    },
  }),
};
