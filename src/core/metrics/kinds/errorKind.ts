import type { Step } from '../../alignment/alignment.ts';

/** How the words differ. Confidence models learn and store these kinds. */
export const BASE_KINDS = [
  'formatting',
  'splitOrMerge',
  'soundAlike',
  'inflection',
  'filler',
  'repetition',
  'nothingSaid',
  'droppedStretch',
  'outOfVocabulary',
  'other',
] as const;

export const MEANING_KINDS = [
  'number',
  'negation',
  'term',
  'name',
  'loop',
  'nothingSaid',
  'droppedStretch',
] as const;

/** The kinds that change the meaning come first. */
export const ERROR_KINDS = [...new Set([...MEANING_KINDS, 'functionWord', ...BASE_KINDS] as const)];

/** The category of an observed error, given the reference. */
export type ErrorKind = (typeof ERROR_KINDS)[number];

export function changesMeaning(kind: ErrorKind): boolean {
  return MEANING_KINDS.some((meaningKind) => meaningKind === kind);
}

export const ERROR_KIND_LABELS: Readonly<Record<ErrorKind, string>> = {
  number: 'changed number or unit',
  negation: 'negation lost or added',
  term: 'listed term',
  name: 'name',
  loop: 'loop',
  functionWord: 'function word',
  formatting: 'formatting or number',
  splitOrMerge: 'split or merge',
  soundAlike: 'sound-alike',
  inflection: 'inflection',
  filler: 'filler',
  repetition: 'repetition',
  nothingSaid: 'text where nothing was said',
  droppedStretch: 'dropped stretch',
  outOfVocabulary: 'out of vocabulary',
  other: 'other',
};

/** A group of errors with one cause: "ice cream" for "icecream" is one event of two errors. */
export interface ErrorEvent {
  readonly kind: ErrorKind;
  /** The words on each side, in full even when characters are counted. Either may be empty. */
  readonly reference: string;
  readonly hypothesis: string;
  /** One for each error. Every error of an alignment is in exactly one event. */
  readonly steps: readonly Step[];
  /** For each of `steps`, which of the {@link BASE_KINDS} it is. */
  readonly baseKinds: readonly ErrorKind[];
}
