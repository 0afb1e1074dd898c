import type { AlignedCell, AlignmentRowHeader, Slots } from '../../src/protocol/report.ts';

const SLOT_PADDING_PX = 12;
/** As wide as what the stylesheet puts before an inserted or deleted word, or in a gap. */
const EDIT_PREFIX = '+';

/** The slots from `start` up to `end` of a page, which share a line. */
export interface Line {
  readonly start: number;
  readonly end: number;
}

export interface Wrapping {
  readonly slotWidths: readonly number[];
  readonly lines: readonly Line[];
}

const canvas = document.createElement('canvas').getContext('2d');

/** The width of the column of row names. */
export function computeLabelWidth(
  rowHeaders: readonly AlignmentRowHeader[],
  width: number,
): number {
  const names = rowHeaders.map(({ name }) => name);
  return Math.min(width / 3, measureMaxWidth(names, getFont(document.body)) + SLOT_PADDING_PX);
}

/**
 * Breaks a page into lines that fit `availableWidth`, so that each line can repeat the row names.
 */
export function wrapSlots(slots: Slots, availableWidth: number, container: Element): Wrapping {
  const font = getFont(container);
  const slotWidths = slots.map((cells) =>
    Math.min(availableWidth, measureMaxWidth(cells.map(getCellText), font)),
  );
  return { slotWidths, lines: breakLines(slotWidths, availableWidth) };
}

function getFont(element: Element): string {
  const { fontSize, fontFamily } = getComputedStyle(element);
  return `${fontSize} ${fontFamily}`;
}

function getCellText({ word, deleted, isShifted }: AlignedCell): string {
  if (!word) {
    return EDIT_PREFIX + (deleted ?? '');
  }
  return word.operation === 'insertion' && !isShifted ? EDIT_PREFIX + word.text : word.text;
}

function measureMaxWidth(texts: readonly string[], font: string): number {
  if (!canvas) {
    throw new Error('Text cannot be measured without a canvas.');
  }
  canvas.font = font;
  const widths = [...new Set(texts)].map((text) => canvas.measureText(text).width);
  return Math.ceil(Math.max(...widths)) + SLOT_PADDING_PX;
}

function breakLines(widths: readonly number[], availableWidth: number): Line[] {
  const lines: Line[] = [];
  let start = 0;
  let usedWidth = 0;
  widths.forEach((width, slot) => {
    if (usedWidth + width > availableWidth) {
      lines.push({ start, end: slot });
      start = slot;
      usedWidth = 0;
    }
    usedWidth += width;
  });
  return [...lines, { start, end: widths.length }];
}
