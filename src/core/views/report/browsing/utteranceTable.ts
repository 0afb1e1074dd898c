import type { DetailLevel, TableView, UtterancePage } from '../reportViews.ts';
import { countMatchingEvents, createUtterancePredicate } from './searchPredicates.ts';
import { findColumn, type UtteranceStore } from './utteranceStore.ts';

/** The utterances as rows. Only a column that is sorted on is computed for all of them. */
export class UtteranceTable {
  private readonly ordersBySort = new Map<string, readonly number[]>();
  private cached: { readonly key: string; readonly utterances: readonly number[] } | undefined;
  private readonly store: UtteranceStore;

  constructor(store: UtteranceStore) {
    this.store = store;
  }

  getPage(view: TableView, start: number, count: number, detailLevel: DetailLevel): UtterancePage {
    const { store } = this;
    const utterances = this.getUtteranceIndices(view);
    const sources = store
      .getColumns(detailLevel)
      .filter(({ column }) => !column.metric || column.metric === view.metric);
    return {
      columns: sources.map(({ column }) => column),
      total: utterances.length,
      start,
      rows: utterances.slice(start, start + count).map((utterance) => ({
        id: store.ids[utterance],
        preview: store.getPreview(utterance),
        values: sources.map((source) => source.getValue(utterance)),
      })),
    };
  }

  getUtteranceIndices(view: TableView): readonly number[] {
    const key = JSON.stringify(view);
    if (this.cached?.key !== key) {
      const predicate = createUtterancePredicate(this.store, view);
      // Testing in file order reads the words from memory several times faster.
      const isMatch = this.store.ids.map((_, utterance) => predicate(utterance));
      const utterances = this.getSortOrder(view.sort).filter((utterance) => isMatch[utterance]);
      const { filter, sort } = view;
      if (filter?.type === 'event' && !sort) {
        const counts = new Map(
          utterances.map((utterance) => [
            utterance,
            countMatchingEvents(this.store, filter, utterance),
          ]),
        );
        utterances.sort((a, b) => counts.get(b)! - counts.get(a)!);
      }
      this.cached = { key, utterances };
    }
    return this.cached.utterances;
  }

  private getSortOrder(sort: TableView['sort']): readonly number[] {
    const key = JSON.stringify(sort);
    const order = this.ordersBySort.get(key) ?? this.sortUtterances(sort);
    this.ordersBySort.set(key, order);
    return order;
  }

  /** Ties keep the order of the files, and undefined values come last in either direction. */
  private sortUtterances(sort: TableView['sort']): number[] {
    const { ids } = this.store;
    const utterances = [...ids.keys()];
    const sign = sort?.descending ? -1 : 1;
    if (sort?.key === 'id') {
      const { compare } = new Intl.Collator('en', { numeric: true });
      return utterances.sort((a, b) => sign * compare(ids[a], ids[b]));
    }
    const source = sort && findColumn(this.store, sort.key);
    if (!source) {
      return utterances;
    }
    const sortKeys = new Float64Array(ids.length).map((_, utterance) => {
      const value = source.getValue(utterance);
      return value === null ? Number.MAX_VALUE : sign * value;
    });
    return utterances.sort((a, b) => sortKeys[a] - sortKeys[b]);
  }
}
