import { getSteps, Operation, type Alignment, type Step } from '../../alignment/alignment.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { requireAlignment } from '../errors/requireAlignment.ts';
import {
  computeRatio,
  createDetectionRates,
  type MetricCounter,
  type Counts,
  type Metric,
} from '../metric.ts';
import { getTermList } from './termList.ts';

const MAX_LISTED_TEXTS = 3;

/** How one term was recognised. */
export interface TermScore {
  readonly term: string;
  readonly occurrences: number;
  readonly recognized: number;
  /** Its occurrences in the hypothesis that the reference does not have. */
  readonly falseAlarms: number;
  /** What the hypothesis has in its place, most frequent first. Empty text is a deletion. */
  readonly recognizedAs: readonly { readonly text: string; readonly count: number }[];
}

interface TermCounts {
  occurrences: number;
  recognized: number;
  falseAlarms: number;
  readonly countsByText: Map<string, number>;
}

/** The steps from `first` to `last`, both included, that cover an occurrence on one side. */
interface TermSpan {
  readonly term: string;
  readonly first: number;
  readonly last: number;
}

class TermCounter implements MetricCounter {
  private readonly evaluation: Evaluation;
  private readonly alignment: Alignment;
  private readonly countsByTerm = new Map<string, TermCounts>();

  constructor(evaluation: Evaluation, systemIndex: number) {
    this.evaluation = evaluation;
    this.alignment = requireAlignment(evaluation, systemIndex);
  }

  countUnit(utterance: number): Counts {
    const steps = getSteps(this.alignment, utterance);
    const referenceSpans = this.findSpans(steps, 'reference', utterance);
    const hypothesisSpans = this.findSpans(steps, 'hypothesis', utterance);
    const isInTerm = new Uint8Array(steps.length);
    const isCorrect = ({ first, last }: TermSpan): boolean =>
      steps.slice(first, last + 1).every(({ operation }) => operation === Operation.Correct);
    for (const span of referenceSpans) {
      for (let index = span.first; index <= span.last; index++) {
        isInTerm[index] = Number(steps[index].reference !== ABSENT);
      }
      this.addOccurrence(span, isCorrect(span) ? undefined : this.readHypothesis(steps, span));
    }
    for (const span of hypothesisSpans) {
      for (let index = span.first; index <= span.last; index++) {
        isInTerm[index] ||= Number(steps[index].operation === Operation.Insertion);
      }
      this.getTermCounts(span.term).falseAlarms += Number(!isCorrect(span));
    }
    const termCounts = countStepErrors(steps.filter((_, index) => isInTerm[index]));
    const otherCounts = countStepErrors(steps.filter((_, index) => !isInTerm[index]));
    return {
      ...termCounts,
      otherErrors: otherCounts.errors,
      otherLength: otherCounts.referenceLength,
      occurrences: referenceSpans.length,
      recognized: referenceSpans.filter(isCorrect).length,
      hypothesisOccurrences: hypothesisSpans.length,
      correctHypothesisOccurrences: hypothesisSpans.filter(isCorrect).length,
    };
  }

  /** The terms that occur on either side, the most often missed first. */
  getDetails(): { terms: TermScore[] } {
    const terms = Array.from(this.countsByTerm, ([term, { countsByText, ...counts }]) => ({
      term,
      ...counts,
      recognizedAs: Array.from(countsByText, ([text, count]) => ({ text, count })).sort(
        (a, b) => b.count - a.count,
      ),
    }));
    const countMisses = ({ occurrences, recognized }: TermScore): number =>
      occurrences - recognized;
    return {
      terms: terms.sort((a, b) => countMisses(b) - countMisses(a) || b.falseAlarms - a.falseAlarms),
    };
  }

  private findSpans(
    steps: readonly Step[],
    side: 'reference' | 'hypothesis',
    utterance: number,
  ): TermSpan[] {
    const stepIndices = [...steps.keys()].filter((index) => steps[index][side] !== ABSENT);
    const positions = stepIndices.map((index) => steps[index][side]);
    return getTermList(this.evaluation)!
      .findOccurrences(this.alignment[side], positions, utterance)
      .map(({ term, start, end }) => ({
        term,
        first: stepIndices[start],
        last: stepIndices[end - 1],
      }));
  }

  /** Includes the insertions on either side, since a name is often recognised as several words. */
  private readHypothesis(steps: readonly Step[], span: TermSpan): string {
    let { first, last } = span;
    while (steps[first - 1]?.operation === Operation.Insertion) {
      first--;
    }
    while (steps[last + 1]?.operation === Operation.Insertion) {
      last++;
    }
    return steps
      .slice(first, last + 1)
      .filter(({ hypothesis }) => hypothesis !== ABSENT)
      .map(
        ({ hypothesis }) =>
          this.evaluation.vocabulary.words[this.alignment.hypothesis.tokens[hypothesis]],
      )
      .join(' ');
  }

  private addOccurrence({ term }: TermSpan, wrongText: string | undefined): void {
    const counts = this.getTermCounts(term);
    counts.occurrences++;
    if (wrongText === undefined) {
      counts.recognized++;
    } else {
      counts.countsByText.set(wrongText, (counts.countsByText.get(wrongText) ?? 0) + 1);
    }
  }

  private getTermCounts(term: string): TermCounts {
    const counts = this.countsByTerm.get(term) ?? {
      occurrences: 0,
      recognized: 0,
      falseAlarms: 0,
      countsByText: new Map<string, number>(),
    };
    this.countsByTerm.set(term, counts);
    return counts;
  }
}

export function countStepErrors(steps: readonly Step[]): Counts {
  return {
    errors: steps.filter(({ operation }) => operation !== Operation.Correct).length,
    referenceLength: steps.filter(({ operation }) => operation !== Operation.Insertion).length,
  };
}

/** The biased and unbiased WER of Le et al. (2021), for words and phrases. */
export const TERM_ERROR_RATE: Metric = {
  name: 'terms',
  unit: 'utterance',
  acceptsSeveralReferences: true,
  requirements: [
    {
      description: 'a list of terms (--terms)',
      isMet: ({ settings }) => settings.terms !== undefined,
    },
  ],
  counts: [
    { key: 'occurrences', heading: 'Occurrences' },
    { key: 'recognized' },
    { key: 'hypothesisOccurrences' },
    { key: 'correctHypothesisOccurrences' },
    { key: 'otherErrors' },
    { key: 'otherLength' },
  ],
  rates: [
    {
      key: 'otherErrorRate',
      heading: 'Unbiased WER',
      compute: ({ otherErrors, otherLength }) => computeRatio(otherErrors, otherLength),
    },
    ...createDetectionRates((counts) => ({
      precision: computeRatio(counts.correctHypothesisOccurrences, counts.hypothesisOccurrences),
      recall: computeRatio(counts.recognized, counts.occurrences),
    })),
  ],
  detailTable: {
    key: 'terms',
    title: 'Terms',
    headings: ['Term', 'Recognised as', 'Occurrences', 'Recall', 'False alarms'],
    textColumnCount: 2,
    getCells: ({ term, recognizedAs, occurrences, recognized, falseAlarms }: TermScore) => [
      term,
      recognizedAs
        .slice(0, MAX_LISTED_TEXTS)
        .map(({ text, count }) => `${text || '(nothing)'} (${count})`)
        .join(', '),
      occurrences,
      { rate: computeRatio(recognized, occurrences) },
      falseAlarms,
    ],
  },
  getHeadings: () => ({ errorRate: 'Biased WER', referenceLength: 'Term words' }),
  createCounter: (evaluation, systemIndex) => new TermCounter(evaluation, systemIndex),
};
