type Cell = string | number;

/** The first column is left-aligned and the numeric columns after it are right-aligned. */
export function printTable(heading: string, columns: string[], rows: readonly Cell[][]): void {
  const separator = columns.map((_, column) => (column === 0 ? '---' : '--:'));
  const lines = [columns, separator, ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`## ${heading}\n\n${lines.join('\n')}\n`);
}

export function formatPValue(p: number | null): string {
  return p === null ? '' : p.toPrecision(2);
}
