// The entry point of the script that answers an exported page's queries. It must not import the engine.
import type { Column, ReviewQueueWord } from '../reportViews.ts';
import {
  readList,
  takeHead,
  type ConfusionLists,
  type ListAddress,
  type ListStore,
  type UnitErrors,
} from './lists.ts';
import { UtteranceBrowser } from './utteranceBrowser.ts';
import type {
  ErrorComponents,
  AlignmentLayout,
  StoredEvent,
  StoredAlignmentRow,
  UtteranceStore,
} from './utteranceStore.ts';
import type { TranscriptOutline, TranscriptParagraph } from '../../transcript/transcriptViews.ts';

export interface StoredUtterance {
  readonly id: string;
  readonly preview: string;
  /** `values`, `errorCounts` and `events` have one element per column. */
  readonly values: readonly (number | null)[];
  readonly errorCounts: readonly (ErrorComponents | null)[];
  readonly events: readonly (readonly StoredEvent[])[];
  /** Absent, and `events` is empty, if the utterance exceeds the size limit of the file. */
  readonly layout?: AlignmentLayout;
}

/** All the data that an exported page can query. */
export interface Snapshot {
  /** Keyed by {@link createSnapshotKey} of the query name and arguments. */
  readonly results: readonly (readonly [string, unknown])[];
  readonly columns: readonly Column[];
  readonly utterances: readonly StoredUtterance[];
  readonly transcriptOutline: TranscriptOutline;
  readonly paragraphs: readonly TranscriptParagraph[];
  /** One for each system. */
  readonly confusionLists: readonly ConfusionLists[];
  /** Keyed by metric name. */
  readonly unitErrors: Readonly<Record<string, UnitErrors>>;
  readonly reviewQueue: readonly ReviewQueueWord[];
  /**
   * Indices into `utterances`, keyed by {@link createSnapshotKey} of the breakdown, its value and the metric.
   */
  readonly groups: readonly (readonly [string, readonly number[]])[];
}

export const createSnapshotKey = (...parts: unknown[]): string => JSON.stringify(parts);

/** Answers queries as a `Report` would. */
export function openSnapshot(snapshot: Snapshot): (name: string, args: unknown[]) => unknown {
  const answers = new Map(snapshot.results);
  const browser = new UtteranceBrowser(createSnapshotStore(snapshot), {
    ...snapshot.transcriptOutline,
    paragraphCount: snapshot.paragraphs.length,
    getParagraph: (index) => snapshot.paragraphs[index],
  });
  const lists = createSnapshotLists(snapshot);
  const queries = browser as unknown as Record<string, (...args: unknown[]) => unknown>;
  return (name, args) => {
    const key = createSnapshotKey(name, ...args);
    if (answers.has(key)) {
      return answers.get(key);
    }
    if (name === 'getList') {
      return readList(lists, ...(args as [ListAddress, number | null]));
    }
    return queries[name](...args);
  };
}

function createSnapshotLists(snapshot: Snapshot): ListStore {
  return {
    utteranceIds: snapshot.utterances.map(({ id }) => id),
    getConfusionLists: (system) => snapshot.confusionLists[system],
    getUnitErrors: (metricName) => snapshot.unitErrors[metricName],
    getReviewQueue: (rowLimit) => takeHead(snapshot.reviewQueue, rowLimit),
  };
}

function createSnapshotStore({ columns, utterances, groups }: Snapshot): UtteranceStore {
  const members = new Map(groups);
  const indices = new Map(columns.map(({ key }, index) => [key, index]));
  const sources = columns.map((column, index) => ({
    column,
    getValue: (utterance: number) => utterances[utterance].values[index],
    findErrorCounts: (utterance: number) => utterances[utterance].errorCounts[index] ?? undefined,
  }));
  const findScoredRow = (utterance: number): StoredAlignmentRow | undefined =>
    utterances[utterance].layout?.rows.find(({ causes }) => causes);
  return {
    ids: utterances.map(({ id }) => id),
    getColumns: () => sources,
    getPreview: (utterance) => utterances[utterance].preview,
    createWordPredicate(matches) {
      const matchCache = new Map<string, boolean>();
      const isMatch = (word: string): boolean =>
        matchCache.get(word) ?? matchCache.set(word, matches(word)).get(word)!;
      const hasMatch = ({ role, tokens, spellings }: StoredAlignmentRow): boolean =>
        (role === 'reference' || role === 'system') &&
        (tokens.some(isMatch) || spellings.some(isMatch));
      return (utterance) => utterances[utterance].layout?.rows.some(hasMatch) ?? false;
    },
    getGroupMembers: (breakdown, value, metric) =>
      members.get(createSnapshotKey(breakdown, value, metric)) ?? [],
    getEvents: (key, utterance) => utterances[utterance].events[indices.get(key) ?? -1] ?? [],
    getConfidences: (utterance) => findScoredRow(utterance)?.confidences ?? [],
    findCause: (utterance, position) => findScoredRow(utterance)?.causes?.[position] ?? null,
    getLayout: (utterance) => utterances[utterance].layout,
  };
}
