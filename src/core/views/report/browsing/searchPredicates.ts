import type { AlignedCell, AlignedWord, Filter, SearchCriteria } from '../reportViews.ts';
import {
  findColumn,
  type StoredEvent,
  type StoredAlignmentRow,
  type UtteranceStore,
  type UtterancePredicate,
  type ErrorComponents,
} from './utteranceStore.ts';

type FilterVariant<Type> = Extract<Filter, { type: Type }>;

/** `event` is the error event that the cell is part of. */
export type CellPredicate = (
  cell: AlignedCell,
  row: StoredAlignmentRow,
  event?: StoredEvent,
) => boolean;

const UNSPACED_SCRIPT_PATTERN =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

export const foldCase = (text: string): string => text.normalize('NFC').toLowerCase();

const parseSearchTerms = (search: string): string[] => foldCase(search).match(/\S+/g) ?? [];

/**
 * Accepts utterances that match `filter` and contain every term of `search` in their id or in a
 * word.
 */
export function createUtterancePredicate(
  store: UtteranceStore,
  { search, filter }: SearchCriteria,
): UtterancePredicate {
  const predicates = parseSearchTerms(search).map((term): UtterancePredicate => {
    const hasWord = store.createWordPredicate((word) => foldCase(word).includes(term));
    return (utterance) => hasWord(utterance) || foldCase(store.ids[utterance]).includes(term);
  });
  if (filter) {
    predicates.push(createFilterPredicate(store, filter));
  }
  return (utterance) => predicates.every((predicate) => predicate(utterance));
}

/** Accepts cells that match `filter` or `search`. */
export function createCellPredicate({ search, filter }: SearchCriteria): CellPredicate {
  const terms = parseSearchTerms(search);
  return (cell, row, event) =>
    terms.some((term) => cell.word !== undefined && matchesTerm(cell.word, term)) ||
    (filter !== null && matchesCellFilter(filter, cell, row, event));
}

/** In a script without spaces, a term spans several tokens and a written word many more. */
function matchesTerm({ text, written = '', compared = '' }: AlignedWord, term: string): boolean {
  return UNSPACED_SCRIPT_PATTERN.test(text)
    ? term.includes(text) || text.includes(term)
    : [text, written, compared].some((form) => foldCase(form).includes(term));
}

function createFilterPredicate(store: UtteranceStore, filter: Filter): UtterancePredicate {
  const createCountGetter = (key: string, measure = 'errors'): ((utterance: number) => number) => {
    const source = findColumn(store, key);
    return (utterance) => source?.findErrorCounts?.(utterance)?.[measure] ?? NaN;
  };
  switch (filter.type) {
    case 'group': {
      const members = new Set(store.getGroupMembers(filter.breakdown, filter.value, filter.metric));
      return (utterance) => members.has(utterance);
    }
    case 'errors': {
      const getCount = createCountGetter(filter.column, filter.measure);
      return (utterance) => getCount(utterance) > 0;
    }
    case 'changed': {
      const getBetterErrors = createCountGetter(filter.better);
      const getWorseErrors = createCountGetter(filter.worse);
      return (utterance) => getBetterErrors(utterance) < getWorseErrors(utterance);
    }
    case 'event':
      return (utterance) => countMatchingEvents(store, filter, utterance) > 0;
    case 'confidence':
      return (utterance) =>
        Array.from(store.getConfidences(utterance)).some(
          (confidence, position) =>
            isInConfidenceRange(filter, confidence) &&
            (filter.cause === undefined || filter.cause === store.findCause(utterance, position)),
        );
  }
}

export function countMatchingEvents(
  store: UtteranceStore,
  filter: FilterVariant<'event'>,
  utterance: number,
): number {
  return filter.columns
    .flatMap((column) => store.getEvents(column, utterance))
    .filter((event) => matchesEventFilter(filter, event)).length;
}

function matchesCellFilter(
  filter: Filter,
  cell: AlignedCell,
  { key, causes }: StoredAlignmentRow,
  event: StoredEvent | undefined,
): boolean {
  switch (filter.type) {
    case 'group':
      return false;
    case 'errors':
      return key === filter.column && countCellErrors(cell)[filter.measure] > 0;
    case 'changed':
      return key === filter.worse && countCellErrors(cell).errors > 0;
    case 'event':
      return (
        filter.columns.includes(key ?? '') &&
        event !== undefined &&
        matchesEventFilter(filter, event)
      );
    case 'confidence':
      return (
        causes !== undefined &&
        isInConfidenceRange(filter, cell.word?.confidence) &&
        (filter.cause === undefined || filter.cause === cell.word?.cause)
      );
  }
}

export function countCellErrors({ word, deleted }: AlignedCell): ErrorComponents {
  const substitutions = Number(word?.operation === 'substitution');
  const insertions = Number(word?.operation === 'insertion');
  const deletions = Number(deleted !== undefined);
  return { substitutions, insertions, deletions, errors: substitutions + insertions + deletions };
}

function matchesEventFilter(filter: FilterVariant<'event'>, event: StoredEvent): boolean {
  const { kind, reference = event.reference, hypothesis = event.hypothesis } = filter;
  return kind === event.kind && reference === event.reference && hypothesis === event.hypothesis;
}

function isInConfidenceRange(
  { low, high }: FilterVariant<'confidence'>,
  value?: number | null,
): boolean {
  return typeof value === 'number' && value >= low && (value < high || high === 1);
}
