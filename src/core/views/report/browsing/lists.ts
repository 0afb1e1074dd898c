import { MEANING_KINDS } from '../../../metrics/kinds/errorKind.ts';
import type { ConfusionRow, LabelledKind } from '../summaries/errorSummary.ts';
import type { ReviewQueueWord } from '../reportViews.ts';

export const CONFUSION_LIST_NAMES = ['confusions', 'deletions', 'insertions'] as const;

export type ConfusionListName = (typeof CONFUSION_LIST_NAMES)[number];
export type ConfusionLists = Readonly<Record<ConfusionListName, readonly ConfusionRow[]>>;

/** The first rows of a list that has `total` rows. */
export interface ListHead<Row> {
  readonly rows: readonly Row[];
  readonly total: number;
}

/** The errors of every system in each utterance or recording, under one metric. */
export interface UnitErrors {
  readonly ids: readonly string[];
  /** The index of each unit's first utterance. */
  readonly utterances: readonly number[];
  readonly errorsBySystem: readonly (readonly number[])[];
}

export interface ChangedUnitRow {
  readonly id: string;
  readonly utteranceId: string;
  /** The number of errors in each of the two systems. */
  readonly counts: readonly [number, number];
}

export interface ChangedWordsRow extends LabelledKind {
  readonly reference: string;
  readonly hypothesis: string;
  /** The number of occurrences of this error in each of the two systems. */
  readonly counts: [number, number];
}

/** It holds nothing per pair of systems, so an exported file grows linearly with their number. */
export interface ListStore {
  readonly utteranceIds: readonly string[];
  getConfusionLists(system: number): ConfusionLists;
  getUnitErrors(metricName: string): UnitErrors;
  getReviewQueue(rowLimit: number | null): ListHead<ReviewQueueWord>;
}

/** Identifies one list. `first` and `second` are system indices, in either order. */
export type ListAddress =
  | { readonly type: ConfusionListName | 'meaningErrors'; readonly system: number }
  | { readonly type: 'changedWords'; readonly first: number; readonly second: number }
  | {
      readonly type: 'changedUnits';
      readonly first: number;
      readonly second: number;
      readonly metric: string;
    }
  | { readonly type: 'reviewQueue' };

/** The row type of each list. */
export interface ListRows extends Record<ConfusionListName, ConfusionRow> {
  meaningErrors: ConfusionRow;
  changedWords: ChangedWordsRow;
  changedUnits: ChangedUnitRow;
  reviewQueue: ReviewQueueWord;
}

export type AnyListHead = ListHead<ListRows[keyof ListRows]>;

/** Returns the first `rowLimit` rows of a list, or all of them if `rowLimit` is null. */
export function readList(
  store: ListStore,
  address: ListAddress,
  rowLimit: number | null,
): AnyListHead {
  switch (address.type) {
    case 'reviewQueue':
      return store.getReviewQueue(rowLimit);
    case 'meaningErrors':
      return takeHead(listMeaningRows(store.getConfusionLists(address.system)), rowLimit);
    case 'changedWords':
      return takeHead(listChangedWords(store, address.first, address.second), rowLimit);
    case 'changedUnits':
      return takeHead(
        listChangedUnits(store, address.metric, address.first, address.second),
        rowLimit,
      );
    default:
      return takeHead(store.getConfusionLists(address.system)[address.type], rowLimit);
  }
}

export function takeHead<Row>(rows: readonly Row[], rowLimit: number | null): ListHead<Row> {
  return { rows: rows.slice(0, rowLimit ?? undefined), total: rows.length };
}

/** Alternates between the kinds, so that the first rows have the most frequent of each. */
function listMeaningRows(lists: ConfusionLists): ConfusionRow[] {
  const rows = CONFUSION_LIST_NAMES.flatMap((name) => lists[name]);
  const rankedRows = MEANING_KINDS.flatMap((kind) =>
    rows
      .filter((row) => row.kind === kind)
      .sort((a, b) => b.count - a.count)
      .map((row, rank) => ({ row, rank })),
  );
  return rankedRows.sort((a, b) => a.rank - b.rank).map(({ row }) => row);
}

function listChangedUnits(
  store: ListStore,
  metricName: string,
  first: number,
  second: number,
): ChangedUnitRow[] {
  const { ids, utterances, errorsBySystem } = store.getUnitErrors(metricName);
  return rankByDifference(
    ids.map((id, unit) => ({
      id,
      utteranceId: store.utteranceIds[utterances[unit]],
      counts: [errorsBySystem[first][unit], errorsBySystem[second][unit]] as const,
    })),
  );
}

function listChangedWords(store: ListStore, first: number, second: number): ChangedWordsRow[] {
  const rows = new Map<string, ChangedWordsRow>();
  [first, second].forEach((system, side) => {
    const lists = store.getConfusionLists(system);
    for (const { count, ...pattern } of CONFUSION_LIST_NAMES.flatMap((name) => lists[name])) {
      const key = `${pattern.kind}\n${pattern.reference}\n${pattern.hypothesis}`;
      const row = rows.get(key) ?? { ...pattern, counts: [0, 0] };
      row.counts[side] = count;
      rows.set(key, row);
    }
  });
  return rankByDifference([...rows.values()]);
}

/** Keeps the rows whose `counts` differ, by descending absolute difference. */
function rankByDifference<Row extends Pick<ChangedUnitRow, 'counts'>>(rows: Row[]): Row[] {
  const getDifference = ({ counts }: Row): number => Math.abs(counts[0] - counts[1]);
  return rows.filter(getDifference).sort((a, b) => getDifference(b) - getDifference(a));
}
