import type { AlignmentOutline, CellPosition } from '../../src/protocol/report.ts';
import type { Line } from './wrapping.ts';

/** The rendered lines, with slot indices relative to the whole utterance. */
export function getRenderedLines(scroller: HTMLElement): (Line & { element: HTMLElement })[] {
  return Array.from(scroller.querySelectorAll<HTMLElement>('.slot-line'), (element) => ({
    start: Number(element.dataset.start),
    end: Number(element.dataset.end),
    element,
  }));
}

/** Wraps around at either end. */
export function findNextTarget(
  { navigationTargets }: AlignmentOutline,
  { slot }: CellPosition,
  step: 1 | -1,
): CellPosition | undefined {
  return step > 0
    ? (navigationTargets.find((target) => target.slot > slot) ?? navigationTargets.at(0))
    : (navigationTargets.findLast((target) => target.slot < slot) ?? navigationTargets.at(-1));
}

export function findPositionAfterKey(
  key: string,
  cellPosition: CellPosition,
  outline: AlignmentOutline,
  lines: readonly Line[],
): CellPosition | undefined {
  const { slot, row: rowIndex } = cellPosition;
  const lastRowIndex = outline.rows.length - 1;
  const rightStep = outline.isRightToLeft ? -1 : 1;
  const line = lines.find(({ end }) => slot < end) ?? { start: slot, end: slot + 1 };
  const getAdjacentLinePosition = (adjacentSlot: number, targetRowIndex: number): CellPosition => {
    const adjacentLine = lines.find(
      ({ start, end }) => start <= adjacentSlot && adjacentSlot < end,
    );
    return {
      slot: adjacentLine
        ? Math.min(adjacentLine.end - 1, adjacentLine.start + slot - line.start)
        : adjacentSlot,
      row: targetRowIndex,
    };
  };
  switch (key) {
    case 'ArrowLeft':
      return { slot: slot - rightStep, row: rowIndex };
    case 'ArrowRight':
      return { slot: slot + rightStep, row: rowIndex };
    case 'ArrowUp':
      return rowIndex > 0
        ? { slot, row: rowIndex - 1 }
        : getAdjacentLinePosition(line.start - 1, lastRowIndex);
    case 'ArrowDown':
      return rowIndex < lastRowIndex
        ? { slot, row: rowIndex + 1 }
        : getAdjacentLinePosition(line.end, 0);
    case 'Home':
      return { slot: line.start, row: rowIndex };
    case 'End':
      return { slot: line.end - 1, row: rowIndex };
    case 'n':
      return findNextTarget(outline, cellPosition, 1);
    case 'p':
      return findNextTarget(outline, cellPosition, -1);
    default:
      return undefined;
  }
}
