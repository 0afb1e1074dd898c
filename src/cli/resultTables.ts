import { stringify } from 'csv-stringify/sync';
import type { ScoreResult } from '../core/index.ts';
import { formatPercent } from '../node/text/layout.ts';

/** One row of a table, by the JSON key of each column. Values that are lists are left out. */
export type TableRecord = object;

type Cell = string | number | boolean | null;

const RATE_KEY = /(rate|average|precision|recall|f1|eer|lost|difference|low|high)$/i;

/** Returns the column names, then the rows. A nested object gives columns such as `interval.low`. */
function createRows(records: readonly TableRecord[]): [string[], ...Cell[][]] {
  const flatRecords = records.map((record) => new Map(flattenRecord(record, '')));
  const columns = [...new Set(flatRecords.flatMap((record) => [...record.keys()]))].filter(
    (column, _, names) => !names.some((name) => name.startsWith(`${column}.`)),
  );
  return [
    columns,
    ...flatRecords.map((record) => columns.map((column) => record.get(column) ?? null)),
  ];
}

function flattenRecord(record: object, prefix: string): [string, Cell][] {
  return Object.entries(record).flatMap(([key, value]): [string, Cell][] => {
    if (value === undefined || Array.isArray(value)) {
      return [];
    }
    return typeof value === 'object' && value !== null
      ? flattenRecord(value as object, `${prefix}${key}.`)
      : [[prefix + key, value as Cell]];
  });
}

/** Rates stay fractions. Text that a spreadsheet would run as a formula is escaped. */
export function formatDelimited(records: readonly TableRecord[], delimiter: string): string {
  const [columns, ...rows] = createRows(records);
  const escapeFormula = (text: string): string => (/^[=+\-@\t\r]/.test(text) ? `'${text}` : text);
  return stringify([columns, ...rows], {
    delimiter,
    cast: { string: escapeFormula, boolean: String },
  });
}

export function formatMarkdown(records: readonly TableRecord[]): string {
  const [columns, ...rows] = createRows(records);
  const formatCell = (cell: Cell, column: number): string => {
    if (typeof cell !== 'number') {
      return String(cell ?? '');
    }
    return RATE_KEY.test(columns[column]) ? formatPercent(cell) : String(Number(cell.toFixed(4)));
  };
  return formatMarkdownTable([columns, ...rows.map((row) => row.map(formatCell))]);
}

export function formatMarkdownTable([heading, ...rows]: readonly (readonly (
  string | number
)[])[]): string {
  const escapeText = (cell: string | number): string =>
    String(cell)
      .replace(/[\\|`*_[\]<>&~!$]/g, '\\$&')
      .replace(/\s/g, ' ');
  const lines = [
    heading.map(escapeText),
    heading.map(() => '---'),
    ...rows.map((row) => row.map(escapeText)),
  ];
  return lines.map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

/** Returns the most detailed table that the result has: utterances, suspects, groups or systems. */
export function listScoreRecords({ systems, suspects }: ScoreResult): readonly TableRecord[] {
  const utterances = systems.flatMap(({ name, worst, utterances }) =>
    (worst ?? utterances ?? []).map((utterance) => ({ system: name, ...utterance })),
  );
  const groups = systems.flatMap(({ name, breakdowns = [] }) =>
    breakdowns.flatMap((breakdown) =>
      breakdown.groups.map((group) => ({ system: name, breakdown: breakdown.name, ...group })),
    ),
  );
  return suspects ?? [utterances, groups].find(({ length }) => length > 0) ?? systems;
}
