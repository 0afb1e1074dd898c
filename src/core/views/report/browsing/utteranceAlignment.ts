import { countErrors } from '../../../alignment/errorCounts.ts';
import { ERROR_KIND_LABELS, type ErrorKind } from '../../../metrics/kinds/errorKind.ts';
import type {
  AlignedCell,
  AlignmentOutline,
  DetailLevel,
  SearchCriteria,
  CellPosition,
  Slots,
} from '../reportViews.ts';
import { createCellPredicate, countCellErrors, type CellPredicate } from './searchPredicates.ts';
import { AlignmentRowCells } from './alignmentRowCells.ts';
import type { AlignmentLayout, UtteranceStore } from './utteranceStore.ts';
import { isRightToLeft } from '../../editor/textDirection.ts';

const SLOTS_PER_PAGE = 200;
const MAX_MAP_BINS = 120;

/** One utterance, slot by slot. */
export class UtteranceAlignment {
  private readonly rows: readonly AlignmentRowCells[];
  private readonly reference: AlignmentRowCells | undefined;
  private readonly fusion: AlignmentRowCells | undefined;
  private readonly slotCount: number;
  private readonly hiddenVoterCount: number;
  private readonly store: UtteranceStore;
  readonly utterance: number;

  constructor(
    store: UtteranceStore,
    utterance: number,
    layout: AlignmentLayout,
    detailLevel: DetailLevel,
  ) {
    this.store = store;
    this.utterance = utterance;
    const { rows, hiddenVoterCount } = layout;
    const hasKinds = detailLevel === 'full';
    this.rows = rows.map(
      (row) =>
        new AlignmentRowCells(row, hasKinds ? store.getEvents(row.key ?? '', utterance) : []),
    );
    this.reference = this.rows.find(({ row }) => row.role === 'reference');
    this.fusion = this.rows.find(({ row }) => row.role === 'fusion');
    this.slotCount = rows[0].occupancy.length;
    this.hiddenVoterCount = hiddenVoterCount;
  }

  createOutline(criteria: SearchCriteria): AlignmentOutline {
    const { slotCount, utterance, hiddenVoterCount } = this;
    const slotsPerBin = Math.max(1, Math.ceil(slotCount / MAX_MAP_BINS));
    const binCount = Math.ceil(slotCount / slotsPerBin);
    const markCounts = this.rows.map(() => new Array<number>(binCount).fill(0));
    const openedRowIndex = this.rows.findIndex(({ row }) => row.role === 'system');
    const highlights: CellPosition[] = [];
    const markedPositions: CellPosition[] = [];
    this.createSlots(0, slotCount, criteria).forEach((cells, slot) => {
      const highlightedRowIndex = cells.findIndex(({ isHighlighted }) => isHighlighted);
      if (highlightedRowIndex >= 0) {
        highlights.push({ slot, row: highlightedRowIndex });
      }
      if (countMarks(cells[openedRowIndex]) > 0) {
        markedPositions.push({ slot, row: openedRowIndex });
      }
      const binIndex = Math.floor(slot / slotsPerBin);
      cells.forEach((cell, rowIndex) => (markCounts[rowIndex][binIndex] += countMarks(cell)));
    });
    const hasHighlights = highlights.length > 0;
    return {
      id: this.store.ids[utterance],
      utterance,
      rows: this.rows.map(({ row: { key, name, role, operations, confidenceName } }, rowIndex) => ({
        key,
        name,
        role,
        confidenceName,
        counts: operations ? countErrors(Uint8Array.from(operations)) : null,
        markCounts: markCounts[rowIndex],
      })),
      hiddenVoterCount,
      slotCount,
      slotsPerPage: SLOTS_PER_PAGE,
      slotsPerBin,
      isRightToLeft: isRightToLeft(this.rows[0].row.tokens),
      navigationTargets: hasHighlights ? highlights : markedPositions,
      hasHighlights,
    };
  }

  getPage(pageIndex: number, criteria: SearchCriteria): Slots {
    const start = pageIndex * SLOTS_PER_PAGE;
    return this.createSlots(start, Math.min(start + SLOTS_PER_PAGE, this.slotCount), criteria);
  }

  findCellPosition(key: string, position: number): CellPosition | null {
    const rowIndex = this.rows.findIndex((rowCells) => rowCells.row.key === key);
    const slot = this.rows[rowIndex]?.positions.indexOf(position) ?? -1;
    return slot < 0 ? null : { slot, row: rowIndex };
  }

  private createSlots(start: number, end: number, criteria: SearchCriteria): Slots {
    const predicate =
      criteria.filter || criteria.search ? createCellPredicate(criteria) : undefined;
    return Array.from({ length: end - start }, (_, index) =>
      this.rows.map((rowCells) => this.createCell(rowCells, start + index, predicate)),
    );
  }

  private createCell(
    cells: AlignmentRowCells,
    slot: number,
    predicate: CellPredicate | undefined,
  ): AlignedCell {
    const cell = cells.createCell(slot, this.reference, this.fusion);
    const [event, secondEvent] = cells.getEvents(slot, this.reference);
    const isHighlighted =
      predicate &&
      (predicate(cell, cells.row, event) ||
        (secondEvent && predicate(cell, cells.row, secondEvent)));
    if (!event && !isHighlighted) {
      return cell;
    }
    return { ...cell, isHighlighted, kind: event && ERROR_KIND_LABELS[event.kind as ErrorKind] };
  }
}

function countMarks(cell: AlignedCell): number {
  return cell.isLowConfidence || cell.isOutvoted ? 1 : countCellErrors(cell).errors;
}
