import { stringify } from 'csv-stringify/browser/esm/sync';

export type CellValue = string | number | null;
export type TableFormat = 'csv' | 'json';

export interface TableData {
  readonly titles: readonly string[];
  readonly rows: readonly (readonly CellValue[])[];
}

/** Numbers are written in full, and rates as fractions. */
export function serializeTable({ titles, rows }: TableData, format: TableFormat): string {
  if (format === 'json') {
    const records = rows.map((row) =>
      Object.fromEntries(titles.map((title, index) => [title, row[index]])),
    );
    return `${JSON.stringify(records, null, 2)}\n`;
  }
  return stringify([titles, ...rows], {
    // Without a byte-order mark, Excel does not read UTF-8.
    bom: true,
    escape_formulas: true,
    // A negative number must not be escaped as a formula.
    cast: { number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}

export function createTableFileName(name: string, format: TableFormat): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['table'];
  return `${[...words.join('-')].slice(0, 60).join('')}.${format}`;
}
