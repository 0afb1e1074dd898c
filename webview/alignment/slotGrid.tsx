import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { AlignedCell, AlignmentOutline, CellPosition } from '../../src/protocol/report.ts';
import { AudioView } from '../audio/audioView.tsx';
import { useConnection } from '../data/connection.ts';
import { useWidth } from '../parts/useWidth.ts';
import { ErrorMap } from './errorMap.tsx';
import { getRenderedLines, findPositionAfterKey } from './navigation.ts';
import { getCellId, getCellDetails } from './slotCell.tsx';
import { SlotPage } from './slotPage.tsx';

interface Props {
  readonly outline: AlignmentOutline;
  readonly active: CellPosition;
  readonly onMove: (cellPosition: CellPosition) => void;
}

/** The whole utterance as one scrolling grid, with the details of the active word below it. */
export function SlotGrid({ outline, active, onMove }: Props): VNode {
  const { source, runAction } = useConnection();
  const { id, utterance, rows, slotCount, slotsPerPage } = outline;
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(scroller);
  const [activeCell, setActiveCell] = useState<AlignedCell>();
  const pageCount = Math.ceil(slotCount / slotsPerPage);

  function selectCell(cellPosition: CellPosition, cell: AlignedCell | undefined): void {
    onMove(cellPosition);
    // A deleted word exists only in the reference, which is the first row.
    const row = cell?.word ? cellPosition.row : 0;
    const position = cell?.word?.position ?? cell?.deletedPosition;
    if (position !== undefined) {
      runAction(source.editor?.revealWord({ utterance, row, position }));
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const target = findPositionAfterKey(
      event.key,
      active,
      outline,
      getRenderedLines(scroller.current!),
    );
    if (event.key === 'Enter') {
      selectCell(active, activeCell);
    } else if (target && target.slot >= 0 && target.slot < slotCount) {
      event.preventDefault();
      onMove(target);
    }
  }

  const helpText = `N and P go to the next and previous mark.${source.editor ? ' Enter shows a word in the editor, and Space plays it.' : ''}`;
  return (
    <>
      {pageCount > 1 && <ErrorMap outline={outline} scroller={scroller} onSelect={onMove} />}
      <div
        ref={scroller}
        class="slots"
        dir={outline.isRightToLeft ? 'rtl' : 'ltr'}
        role="grid"
        tabIndex={0}
        aria-label={`Alignment of ${id}. ${helpText}`}
        aria-activedescendant={getCellId(active)}
        onKeyDown={onKeyDown}
      >
        {width > 0 &&
          Array.from({ length: pageCount }, (_, pageIndex) => (
            <SlotPage
              key={pageIndex}
              outline={outline}
              page={pageIndex}
              scroller={scroller.current!}
              width={width}
              active={Math.floor(active.slot / slotsPerPage) === pageIndex ? active : undefined}
              onActiveCell={setActiveCell}
              onSelect={selectCell}
            />
          ))}
      </div>
      <p class="word-facts">
        <b>
          <bdi>{rows[active.row].name}</bdi>
        </b>{' '}
        {activeCell && getCellDetails(activeCell, rows[active.row]).join(' · ')}
      </p>
      {source.editor && <AudioView {...{ outline, active, scroller, onMove }} />}
    </>
  );
}
