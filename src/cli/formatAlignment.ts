import type { AlignedPair } from '../core/index.ts';
import { getDisplayWidth, padText } from './terminal.ts';

const LINE_WIDTH = 94;
const ROW_LABELS = ['REF: ', 'HYP: ', '     '];
const OPERATION_MARKS = { correct: '', substitution: 'S', deletion: 'D', insertion: 'I' };

/**
 * Formats the reference above the hypothesis, with a mark under each error, wrapped at
 * `LINE_WIDTH`.
 */
export function formatAlignment(pairs: readonly AlignedPair[]): string {
  const blocks: string[][] = [];
  let usedWidth = Infinity;
  for (const { operation, reference, hypothesis } of pairs) {
    const width = Math.max(1, getDisplayWidth(reference ?? ''), getDisplayWidth(hypothesis ?? ''));
    if (usedWidth + width > LINE_WIDTH) {
      blocks.push([...ROW_LABELS]);
      usedWidth = 0;
    }
    const gap = '*'.repeat(width);
    const lines = blocks[blocks.length - 1];
    [reference ?? gap, hypothesis ?? gap, OPERATION_MARKS[operation]].forEach((cell, row) => {
      lines[row] += `${padText(cell, width)} `;
    });
    usedWidth += width + 1;
  }
  return blocks
    .map((lines) =>
      lines
        .map((line) => line.trimEnd())
        .join('\n')
        .trimEnd(),
    )
    .join('\n');
}
