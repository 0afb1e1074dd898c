import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Column, TableView, UtterancePage, UtteranceRow } from '../../src/protocol/report.ts';
import { useProgressiveQuery } from '../data/useQuery.ts';
import { LoadingIndicator } from '../status.tsx';
import { createColumnTemplate, HeaderRow, RowCells } from './gridCells.tsx';
import { ROW_HEIGHT_PX, useVirtualRows } from './useVirtualRows.ts';

/** Rows are fetched in whole blocks, so that most scrolling sends no request. */
const ROWS_PER_BLOCK = 50;

interface Props {
  readonly view: TableView;
  /** A page with the first row of the view, which provides the columns and the row count. */
  readonly firstPage: UtterancePage;
  readonly selectedId: string | undefined;
  /** Undefined while it is being looked up. */
  readonly selectedRow: number | undefined;
  readonly onSelect: (id: string) => void;
  readonly onSort: (sort: TableView['sort']) => void;
}

export function UtteranceGrid(props: Props): VNode {
  const { view, firstPage, selectedId, selectedRow, onSelect, onSort } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualRows(scroller, firstPage.total);
  const visibleIndices = virtualizer.getVirtualItems().map(({ index }) => index);
  const start = ROWS_PER_BLOCK * Math.floor((visibleIndices.at(0) ?? 0) / ROWS_PER_BLOCK);
  const end = ROWS_PER_BLOCK * Math.ceil(((visibleIndices.at(-1) ?? 0) + 1) / ROWS_PER_BLOCK);
  const query = useProgressiveQuery('getUtterancePage', view, start, end - start);
  const page = query.value;
  const findRow = (index: number): UtteranceRow | undefined => page?.rows[index - page.start];

  // A key press can move to a row that has not been loaded yet.
  const [requestedRow, setRequestedRow] = useState<number>();
  useLayoutEffect(() => {
    const row = requestedRow === undefined ? undefined : findRow(requestedRow);
    if (row) {
      onSelect(row.id);
      setRequestedRow(undefined);
    }
  }, [requestedRow, page]);
  const currentRow =
    requestedRow ?? visibleIndices.find((index) => findRow(index)?.id === selectedId);

  useLayoutEffect(() => scroller.current?.scrollTo({ top: 0 }), [JSON.stringify(view)]);

  // The selection may come from the editor or another view. A new order starts at the top instead.
  const scrolledToId = useRef<string>(undefined);
  useEffect(() => {
    if (selectedRow !== undefined && scrolledToId.current !== selectedId) {
      virtualizer.scrollToIndex(selectedRow, { align: scrolledToId.current ? 'auto' : 'center' });
      scrolledToId.current = selectedId;
    }
  }, [selectedRow, selectedId]);

  function onKeyDown(event: KeyboardEvent): void {
    const rowsInView = Math.floor((scroller.current?.clientHeight ?? 0) / ROW_HEIGHT_PX) - 1;
    const target = findRowAfterKey(event.key, currentRow ?? selectedRow ?? 0, rowsInView);
    if (target !== undefined && firstPage.total > 0) {
      event.preventDefault();
      const row = Math.max(0, Math.min(firstPage.total - 1, target));
      setRequestedRow(row);
      virtualizer.scrollToIndex(row);
    }
  }

  const { rows } = page ?? firstPage;
  const columns = useStableColumns(page ?? firstPage, query.isPartial ?? true);
  return (
    <>
      <div
        ref={scroller}
        class="grid"
        role="grid"
        tabIndex={0}
        aria-label="Utterances"
        aria-rowcount={firstPage.total + 1}
        aria-activedescendant={currentRow === undefined ? undefined : `row-${currentRow}`}
        style={{
          '--columns': createColumnTemplate(columns, rows),
          '--row-height': `${ROW_HEIGHT_PX}px`,
        }}
        onKeyDown={onKeyDown}
      >
        <HeaderRow columns={columns} sort={view.sort} onSort={onSort} />
        <div
          class="grid-body"
          role="rowgroup"
          style={{ height: `${firstPage.total * ROW_HEIGHT_PX}px` }}
        >
          {visibleIndices.map((index) => {
            const row = findRow(index);
            return (
              <div
                key={index}
                id={`row-${index}`}
                class="grid-row"
                role="row"
                aria-rowindex={index + 2}
                aria-selected={index === currentRow}
                style={{ top: `${index * ROW_HEIGHT_PX}px` }}
                onClick={() => setRequestedRow(index)}
              >
                {row && <RowCells row={row} columns={columns} />}
              </div>
            );
          })}
        </div>
        {firstPage.total === 0 && <p class="empty quiet">No utterance matches.</p>}
      </div>
      {(query.error ?? query.progress) && <LoadingIndicator task="Loading" query={query} />}
    </>
  );
}

/** A 'quick' result lacks the last columns. They are kept, empty, to prevent a layout shift. */
function useStableColumns({ columns }: UtterancePage, isPartial: boolean): readonly Column[] {
  const latestColumns = useRef(columns);
  if (!isPartial || columns.some(({ key }, index) => key !== latestColumns.current[index]?.key)) {
    latestColumns.current = columns;
  }
  return latestColumns.current;
}

function findRowAfterKey(key: string, row: number, rowsInView: number): number | undefined {
  const targets: Partial<Record<string, number>> = {
    ArrowUp: row - 1,
    ArrowDown: row + 1,
    PageUp: row - rowsInView,
    PageDown: row + rowsInView,
    Home: 0,
    End: Infinity,
  };
  return targets[key];
}
