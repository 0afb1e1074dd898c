import type { Evaluation } from '../../corpus/evaluation.ts';
import { createDetectionRates, computeRatio, type Metric } from '../metric.ts';
import { getWrittenTokenizer, alignWrittenTokens, type WrittenToken } from './writtenTokens.ts';

function hasCapital({ text }: Pick<WrittenToken, 'text'>): boolean {
  return /\p{Lu}/u.test(text);
}

/** Whether two spellings of one word have other capitals. */
export function differsInCase(reference: WrittenToken, hypothesis: WrittenToken): boolean {
  return reference.text.replaceAll('’', "'") !== hypothesis.text.replaceAll('’', "'");
}

/** The fraction of the correctly recognised words whose capitals differ. */
export const CASE_ERROR_RATE: Metric = {
  name: 'case',
  unit: 'utterance',
  requirements: [
    {
      description: 'both upper and lower case in the reference',
      isMet(evaluation: Evaluation): boolean {
        const tokenizer = getWrittenTokenizer(evaluation);
        return (
          tokenizer.hasReferenceToken(hasCapital) &&
          tokenizer.hasReferenceToken(({ text }) => /\p{Ll}/u.test(text))
        );
      },
    },
  ],
  counts: [
    { key: 'referenceCapitalized' },
    { key: 'hypothesisCapitalized' },
    { key: 'bothCapitalized' },
  ],
  rates: createDetectionRates((counts) => ({
    precision: computeRatio(counts.bothCapitalized, counts.hypothesisCapitalized),
    recall: computeRatio(counts.bothCapitalized, counts.referenceCapitalized),
  })),
  getHeadings: () => ({ errorRate: 'Case ER', referenceLength: 'Correct words' }),
  createCounter: (evaluation, systemIndex) => ({
    countUnit(utterance) {
      const counts = {
        errors: 0,
        referenceLength: 0,
        referenceCapitalized: 0,
        hypothesisCapitalized: 0,
        bothCapitalized: 0,
      };
      for (const { reference, hypothesis } of alignWrittenTokens(
        evaluation,
        systemIndex,
        utterance,
      )) {
        if (reference && reference.id === hypothesis?.id && !reference.isMark) {
          counts.referenceLength++;
          counts.errors += Number(differsInCase(reference, hypothesis));
          counts.referenceCapitalized += Number(hasCapital(reference));
          counts.hypothesisCapitalized += Number(hasCapital(hypothesis));
          counts.bothCapitalized += Number(hasCapital(reference) && hasCapital(hypothesis));
        }
      }
      return counts;
    },
  }),
};
