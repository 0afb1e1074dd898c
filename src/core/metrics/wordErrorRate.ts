import { Operation, getEditType, type Alignment } from '../alignment/alignment.ts';
import {
  countTotalErrors,
  countUtteranceErrors,
  type ErrorCounts,
} from '../alignment/errorCounts.ts';
import { getRateName } from '../settings/settings.ts';
import { requireAlignment } from './errors/requireAlignment.ts';
import { computeRatio, EDIT_COUNTS, type Counts, type Metric } from './metric.ts';

/** The `MetricScore` of `WORD_ERROR_RATE`. */
export interface WordErrorScore extends ErrorCounts {
  readonly utteranceCount: number;
  /** The number of utterances with an error. */
  readonly sentenceErrors: number;
  readonly sentenceErrorRate: number | null;
  /** This and `wordInformationLost` are the bounded rates of Morris, Maier and Green (2004). */
  readonly matchErrorRate: number | null;
  readonly wordInformationLost: number | null;
}

/** The edit distance over the reference length, in the tokens that `settings.unit` selects. */
export const WORD_ERROR_RATE: Metric = {
  name: 'wer',
  unit: 'utterance',
  acceptsSeveralReferences: true,
  requirements: [],
  countsAlignmentErrors: true,
  counts: [...EDIT_COUNTS, { key: 'utteranceCount' }, { key: 'sentenceErrors' }],
  rates: [
    {
      key: 'sentenceErrorRate',
      heading: 'SER',
      compute: ({ sentenceErrors, utteranceCount }) => computeRatio(sentenceErrors, utteranceCount),
    },
    {
      key: 'matchErrorRate',
      heading: 'MER',
      compute: ({ errors, correct }) => computeRatio(errors, errors + correct),
    },
    { key: 'wordInformationLost', heading: 'WIL', compute: computeInformationLost },
  ],
  getHeadings: (settings) => ({
    errorRate: getRateName(settings),
    referenceLength: settings.unit === 'word' ? 'Words' : 'Length',
  }),
  createCounter(evaluation, systemIndex, { count }) {
    const alignment = requireAlignment(evaluation, systemIndex);
    return {
      countUnit: (utterance) => countUtterance(alignment, utterance),
      countTotal: () =>
        createWordCounts(countTotalErrors(alignment), count, countUtterancesWithErrors(alignment)),
    };
  },
};

function countUtterance(alignment: Alignment, utterance: number): Counts {
  const errorCounts = countUtteranceErrors(alignment, utterance);
  return createWordCounts(errorCounts, 1, Number(errorCounts.errors > 0));
}

export function createWordCounts(
  { referenceLength, correct, substitutions, deletions, insertions, errors }: ErrorCounts,
  utteranceCount: number,
  sentenceErrors: number,
): Counts {
  return {
    referenceLength,
    correct,
    substitutions,
    deletions,
    insertions,
    errors,
    utteranceCount,
    sentenceErrors,
  };
}

function computeInformationLost(counts: Counts): number | null {
  const { correct, substitutions, insertions, errors, referenceLength } = counts;
  const hypothesisLength = correct + substitutions + insertions;
  const informationPreserved = computeRatio(correct ** 2, referenceLength * hypothesisLength) ?? 0;
  return errors + correct === 0 ? null : 1 - informationPreserved;
}

function countUtterancesWithErrors({ offsets, operations }: Alignment): number {
  let count = 0;
  for (let utterance = 1; utterance < offsets.length; utterance++) {
    let index = offsets[utterance - 1];
    while (index < offsets[utterance] && getEditType(operations[index]) === Operation.Correct) {
      index++;
    }
    count += index < offsets[utterance] ? 1 : 0;
  }
  return count;
}
