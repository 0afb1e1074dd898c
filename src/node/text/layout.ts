export { formatPercent } from '../../core/index.ts';

const WIDE_CHARACTERS =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff01-\uff60]/gu;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/gu;
const PRINTABLE_ASCII = /^[ -~]*$/;

export function getDisplayWidth(text: string): number {
  if (PRINTABLE_ASCII.test(text)) {
    return text.length;
  }
  return [...text.replace(ZERO_WIDTH, '').replace(WIDE_CHARACTERS, '..')].length;
}

export function padText(text: string, width: number, side: 'left' | 'right' = 'right'): string {
  const padding = ' '.repeat(Math.max(0, width - getDisplayWidth(text)));
  return side === 'left' ? padding + text : text + padding;
}

export function formatDecimal(value: number | null, digits = 4): string {
  return value === null ? 'n/a' : value.toFixed(digits);
}

/** The first `textColumnCount` columns are left-aligned, and the rest are right-aligned. */
export function formatTable(
  rows: readonly (readonly (string | number)[])[],
  textColumnCount = 1,
): string {
  const cells = rows.map((row) => row.map(String));
  const widths = cells[0].map((_, column) =>
    cells.reduce((maxWidth, row) => Math.max(maxWidth, getDisplayWidth(row[column] ?? '')), 0),
  );
  const formatRow = (row: string[]): string =>
    row
      .map((cell, column) =>
        padText(cell, widths[column], column < textColumnCount ? 'right' : 'left'),
      )
      .join('  ')
      .trimEnd();
  return cells.map(formatRow).join('\n');
}

export function describeSettings(settings: object): string {
  const definedEntries = Object.entries(settings).filter(
    ([, value]) => value !== null && value !== undefined,
  );
  return definedEntries.map(([name, value]) => `${name}: ${String(value)}`).join(', ');
}
