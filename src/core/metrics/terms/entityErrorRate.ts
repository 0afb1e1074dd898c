import { getSteps, Operation, type Step } from '../../alignment/alignment.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { createTagReader } from '../../formats/readers/revNlpTags.ts';
import { ENTITY_CLASSES, readNlpAnnotations } from '../../inputs/loading/nlpAnnotations.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry } from '../../transcript/transcript.ts';
import { requireAlignment } from '../errors/requireAlignment.ts';
import { computeRatio, type BaseScore, type Metric } from '../metric.ts';
import { countStepErrors } from './termErrorRate.ts';

const CLASS_TAG = /\|\[\W?\d+:\w/;

interface Entity {
  readonly id: string;
  readonly className: string;
}

interface ClassScore extends BaseScore {
  readonly name: string;
}

/** Returns the entities of each reference token: by `wer_tags` if their classes are given. */
const getTokenEntities = cachePerOwner((evaluation: Evaluation): Entity[][] => {
  const { transcript, words } = evaluation.reference!;
  const path = evaluation.settings.werTags;
  const classesBySource =
    path === undefined
      ? undefined
      : readNlpAnnotations(evaluation.fileSystem, transcript, path, ENTITY_CLASSES);
  const readTags = createTagReader(transcript, classesBySource ? 'wer_tags' : 'tags');
  return Array.from(words, (word) =>
    readTags(word).flatMap(({ id, className: taggedClass }) => {
      const classes = classesBySource?.[transcript.entries.sources[getWordEntry(transcript, word)]];
      const className = classes?.[id]?.entity_type ?? taggedClass;
      return className === undefined ? [] : { id, className };
    }),
  );
});

/** Returns the classes of each step. An insertion has those of the entities that surround it. */
function classifySteps(steps: readonly Step[], tokenEntities: readonly Entity[][]): Entity[][] {
  const stepEntities = steps.map((): Entity[] => []);
  let previousIndex = ABSENT;
  steps.forEach(({ reference }, index) => {
    if (reference !== ABSENT) {
      const sharedEntities = tokenEntities[reference].filter(({ id }) =>
        stepEntities[previousIndex]?.some((entity) => entity.id === id),
      );
      stepEntities.fill(sharedEntities, previousIndex + 1, index);
      stepEntities[index] = tokenEntities[reference];
      previousIndex = index;
    }
  });
  return stepEntities;
}

/** The WER of the words that the reference tags as entities, overall and for each class. */
export const ENTITY_ERROR_RATE: Metric = {
  name: 'entities',
  unit: 'utterance',
  requirements: [
    {
      description: "entity tags in a reference in Rev's NLP format",
      isMet: ({ reference, settings }) =>
        reference!.transcript.format === 'nlp' &&
        (settings.werTags !== undefined ||
          reference!.transcript.sources.some(({ text }) => CLASS_TAG.test(text))),
    },
  ],
  counts: [],
  rates: [],
  detailTable: {
    key: 'classes',
    title: 'Entity classes',
    headings: ['Class', 'WER', 'Errors', 'Words'],
    textColumnCount: 1,
    getCells: ({ name, errorRate, errors, referenceLength }: ClassScore) => [
      name,
      { rate: errorRate },
      errors,
      referenceLength,
    ],
  },
  getHeadings: () => ({ errorRate: 'Entity WER', referenceLength: 'Entity words' }),
  createCounter(evaluation, systemIndex) {
    const countsByClass = new Map<string, { errors: number; referenceLength: number }>();
    return {
      countUnit(utterance) {
        const steps = getSteps(requireAlignment(evaluation, systemIndex), utterance);
        const stepEntities = classifySteps(steps, getTokenEntities(evaluation));
        steps.forEach(({ operation }, index) => {
          for (const name of new Set(stepEntities[index].map(({ className }) => className))) {
            const counts = countsByClass.get(name) ?? { errors: 0, referenceLength: 0 };
            counts.errors += Number(operation !== Operation.Correct);
            counts.referenceLength += Number(operation !== Operation.Insertion);
            countsByClass.set(name, counts);
          }
        });
        return countStepErrors(steps.filter((_, index) => stepEntities[index].length > 0));
      },
      getDetails: () => ({
        classes: Array.from(countsByClass, ([name, counts]): ClassScore => ({
          name,
          ...counts,
          errorRate: computeRatio(counts.errors, counts.referenceLength),
        })).sort((a, b) => b.errors - a.errors),
      }),
    };
  },
};
