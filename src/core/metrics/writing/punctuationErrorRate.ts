import {
  EDIT_COUNTS,
  createDetectionRates,
  computeRatio,
  computeF1,
  type Metric,
} from '../metric.ts';
import { getWrittenTokenizer, alignWrittenTokens } from './writtenTokens.ts';

interface MarkCounts {
  correct: number;
  referenceCount: number;
  hypothesisCount: number;
}

type MarkScore = MarkCounts & { readonly mark: string } & Readonly<
    Record<'precision' | 'recall' | 'f1', number | null>
  >;

/** The punctuation error rate of Meister et al. (2023), as NeMo computes it. */
export const PUNCTUATION_ERROR_RATE: Metric = {
  name: 'punctuation',
  unit: 'utterance',
  requirements: [
    {
      description: 'punctuation in the reference',
      isMet: (evaluation) =>
        getWrittenTokenizer(evaluation).hasReferenceToken(({ isMark }) => isMark),
    },
  ],
  counts: EDIT_COUNTS,
  rates: createDetectionRates(({ correct, substitutions, deletions, insertions }) => ({
    precision: computeRatio(correct, correct + substitutions + insertions),
    recall: computeRatio(correct, correct + substitutions + deletions),
  })),
  detailTable: {
    key: 'marks',
    title: 'Punctuation marks',
    headings: ['Mark', 'In the reference', 'Precision', 'Recall', 'F1'],
    textColumnCount: 1,
    getCells: ({ mark, referenceCount, precision, recall, f1 }: MarkScore) => [
      mark,
      referenceCount,
      ...[precision, recall, f1].map((rate) => ({ rate })),
    ],
  },
  getHeadings: () => ({ errorRate: 'Punctuation ER', referenceLength: 'Marks' }),
  createCounter(evaluation, systemIndex) {
    const countsByMark = new Map<string, MarkCounts>();
    const addMark = (mark: string, key: keyof MarkCounts): void => {
      const counts = countsByMark.get(mark) ?? {
        correct: 0,
        referenceCount: 0,
        hypothesisCount: 0,
      };
      counts[key]++;
      countsByMark.set(mark, counts);
    };
    return {
      countUnit(utterance) {
        const counts = { correct: 0, substitutions: 0, deletions: 0, insertions: 0 };
        for (const { reference, hypothesis } of alignWrittenTokens(
          evaluation,
          systemIndex,
          utterance,
        )) {
          if (reference?.isMark) {
            addMark(reference.text, 'referenceCount');
          }
          if (hypothesis?.isMark) {
            addMark(hypothesis.text, 'hypothesisCount');
          }
          if (reference?.isMark && reference.text === hypothesis?.text) {
            addMark(reference.text, 'correct');
            counts.correct++;
          } else if (reference?.isMark) {
            counts[hypothesis?.isMark ? 'substitutions' : 'deletions']++;
          } else if (hypothesis?.isMark) {
            counts.insertions++;
          }
        }
        const errors = counts.substitutions + counts.deletions + counts.insertions;
        // Inserted marks count in the denominator, so the rate is at most 1.
        return { errors, referenceLength: errors + counts.correct, ...counts };
      },
      getDetails: () => ({
        marks: Array.from(countsByMark, ([mark, counts]): MarkScore => {
          const precision = computeRatio(counts.correct, counts.hypothesisCount);
          const recall = computeRatio(counts.correct, counts.referenceCount);
          return { mark, ...counts, precision, recall, f1: computeF1({ precision, recall }) };
        }).sort((a, b) => b.referenceCount - a.referenceCount),
      }),
    };
  },
};
