import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type {
  AlignedCell,
  AlignmentOutline,
  AlignmentRowHeader,
  CellPosition,
} from '../../src/protocol/report.ts';
import { useProgressiveQuery } from '../data/useQuery.ts';
import { formatPercent } from '../format.ts';
import { ErrorMessage } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { getCellId, SlotCell } from './slotCell.tsx';
import { computeLabelWidth, wrapSlots, type Line } from './wrapping.ts';

const ROW_HEIGHT_PX = 20;
const LINE_GAP_PX = 16;
const ESTIMATED_SLOT_WIDTH_PX = 60;

export interface PageProps {
  readonly outline: AlignmentOutline;
  readonly page: number;
  readonly scroller: HTMLElement;
  readonly width: number;
  /** Undefined if it is on another page. */
  readonly active: CellPosition | undefined;
  readonly onActiveCell: (cell: AlignedCell | undefined) => void;
  readonly onSelect: (cellPosition: CellPosition, cell: AlignedCell) => void;
}

/** Renders cells only while it is near the viewport, and otherwise keeps its height. */
export function SlotPage(props: PageProps): VNode {
  const { outline, page, scroller, width, active } = props;
  const element = useRef<HTMLDivElement>(null);
  const [isNearViewport, setIsNearViewport] = useState(false);
  const [measuredPx, setMeasuredPx] = useState<number>();
  useLayoutEffect(() => {
    const options = { root: scroller, rootMargin: '100% 0px' };
    const observer = new IntersectionObserver(
      (entries) => setIsNearViewport(entries.at(-1)!.isIntersecting),
      options,
    );
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, [scroller]);
  const slotCount = Math.min(outline.slotsPerPage, outline.slotCount - page * outline.slotsPerPage);
  const lineCount = Math.ceil((slotCount * ESTIMATED_SLOT_WIDTH_PX) / width);
  const height = measuredPx ?? lineCount * (outline.rows.length * ROW_HEIGHT_PX + LINE_GAP_PX);
  return (
    <div ref={element} class="slot-page" role="presentation" style={{ '--height': `${height}px` }}>
      {(isNearViewport || active) && (
        <Lines {...props} onLaidOut={() => setMeasuredPx(element.current?.offsetHeight)} />
      )}
    </div>
  );
}

function Lines(props: PageProps & { onLaidOut: () => void }): VNode | null {
  const { outline, page, scroller, width, active, onActiveCell, onSelect, onLaidOut } = props;
  const { totals, state } = useReport();
  const { search, filter } = state;
  const { value: slots, error } = useProgressiveQuery('getSlots', outline.id, page, {
    search,
    filter,
  });
  const firstSlot = page * outline.slotsPerPage;
  // The outline and the cells may each be a 'quick' result, which lacks the fusion row.
  const rowHeaders = outline.rows.slice(0, slots?.at(0)?.length);
  const labelWidth = computeLabelWidth(outline.rows, width);
  const wrapping = useMemo(
    () => slots && wrapSlots(slots, width - labelWidth, scroller),
    [slots, width, labelWidth],
  );

  useLayoutEffect(() => wrapping && onLaidOut(), [wrapping]);
  useLayoutEffect(() => {
    const scrollToActiveCell = (): void => {
      const cell = active && document.getElementById(getCellId(active));
      cell?.closest('.slot-line')?.scrollIntoView({ block: 'nearest' });
      cell?.scrollIntoView({ block: 'nearest' });
    };
    scrollToActiveCell();
    window.addEventListener('resize', scrollToActiveCell);
    return () => window.removeEventListener('resize', scrollToActiveCell);
  }, [active?.slot, active?.row, wrapping === undefined, width]);
  useLayoutEffect(
    () => active && onActiveCell(slots?.[active.slot - firstSlot]?.[active.row]),
    [active?.slot, active?.row, slots],
  );

  if (!slots || !wrapping) {
    return error ? <ErrorMessage error={error} /> : null;
  }
  const renderLine = ({ start, end }: Line): VNode => {
    const widths = [labelWidth, ...wrapping.slotWidths.slice(start, end)].map(
      (columnWidth) => `${columnWidth}px`,
    );
    return (
      <div
        key={start}
        class="slot-line"
        role="rowgroup"
        data-start={firstSlot + start}
        data-end={firstSlot + end}
        style={{ '--columns': widths.join(' ') }}
      >
        {rowHeaders.map((rowHeader, rowIndex) => (
          <div key={rowIndex} class={`slot-row ${rowHeader.role}`} role="row">
            <div role="rowheader" title={describeRow(rowHeader, totals.rateName)}>
              <bdi>{rowHeader.name}</bdi>
            </div>
            {slots.slice(start, end).map((cells, index) => {
              const cellPosition = { slot: firstSlot + start + index, row: rowIndex };
              return (
                <SlotCell
                  key={index}
                  cellPosition={cellPosition}
                  cell={cells[rowIndex]}
                  rowHeader={rowHeader}
                  isActive={cellPosition.slot === active?.slot && rowIndex === active.row}
                  showsConfidence={rowIndex === 0 && rowHeader.role === 'system'}
                  onClick={() => onSelect(cellPosition, cells[rowIndex])}
                />
              );
            })}
          </div>
        ))}
      </div>
    );
  };
  return <>{wrapping.lines.map(renderLine)}</>;
}

function describeRow({ name, counts }: AlignmentRowHeader, rateName: string): string {
  if (!counts) {
    return name;
  }
  const { errorRate, substitutions, deletions, insertions } = counts;
  return `${name}: ${rateName} ${formatPercent(errorRate, 1)} (${substitutions} S, ${deletions} D, ${insertions} I)`;
}
