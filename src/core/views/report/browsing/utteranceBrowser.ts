import type {
  AlignmentOutline,
  DetailLevel,
  SearchCriteria,
  KeyedWordAddress,
  CellPosition,
  Slots,
  TableView,
  UtterancePage,
} from '../reportViews.ts';
import type { UtteranceStore } from './utteranceStore.ts';
import { UtteranceAlignment } from './utteranceAlignment.ts';
import { UtteranceTable } from './utteranceTable.ts';
import { TranscriptBrowser, type TranscriptStore } from '../../transcript/transcriptBrowser.ts';

/** The queries of the Utterances and Transcript views. The editor's worker and an exported file both run this. */
export class UtteranceBrowser extends TranscriptBrowser {
  private readonly table: UtteranceTable;
  private readonly cachedAlignments = new Map<DetailLevel, UtteranceAlignment>();
  private readonly store: UtteranceStore;

  constructor(store: UtteranceStore, transcriptStore: TranscriptStore) {
    super(transcriptStore);
    this.store = store;
    this.table = new UtteranceTable(store);
  }

  getUtterancePage(
    view: TableView,
    start: number,
    count: number,
    detailLevel: DetailLevel,
  ): UtterancePage {
    return this.table.getPage(view, start, count, detailLevel);
  }

  /** Null when the view does not have the utterance. */
  findRowIndex(view: TableView, id: string): number | null {
    const rowIndex = this.table.getUtteranceIndices(view).indexOf(this.store.ids.indexOf(id));
    return rowIndex < 0 ? null : rowIndex;
  }

  /** Null when there is no such utterance, or an exported file omits its alignment. */
  getAlignmentOutline(
    id: string,
    criteria: SearchCriteria,
    detailLevel: DetailLevel,
  ): AlignmentOutline | null {
    return this.findAlignment(id, detailLevel)?.createOutline(criteria) ?? null;
  }

  getSlots(
    id: string,
    pageIndex: number,
    criteria: SearchCriteria,
    detailLevel: DetailLevel,
  ): Slots {
    return this.findAlignment(id, detailLevel)?.getPage(pageIndex, criteria) ?? [];
  }

  findCellPosition({ id, key, position }: KeyedWordAddress): CellPosition | null {
    return this.findAlignment(id, 'quick')?.findCellPosition(key, position) ?? null;
  }

  private findAlignment(id: string, detailLevel: DetailLevel): UtteranceAlignment | undefined {
    const utterance = this.store.ids.indexOf(id);
    if (utterance < 0) {
      return undefined;
    }
    if (this.cachedAlignments.get(detailLevel)?.utterance !== utterance) {
      const layout = this.store.getLayout(utterance, detailLevel);
      if (!layout) {
        return undefined;
      }
      this.cachedAlignments.set(
        detailLevel,
        new UtteranceAlignment(this.store, utterance, layout, detailLevel),
      );
    }
    return this.cachedAlignments.get(detailLevel);
  }
}
