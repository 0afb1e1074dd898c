import { InputError, type Problem } from '../base/problem.ts';
import { ProblemList } from '../base/problemList.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import type { Source } from '../base/source.ts';
import { getStem } from './fileNames.ts';
import { JsonObject, JsonString, startsWithJson, takeDocuments } from './json/jsonDocuments.ts';
import { withoutSpaces } from '../transcript/characters.ts';
import { LineScanner } from './scanning/lineScanner.ts';
import { isNonEmptyCell, parseRows, SEPARATORS, type Cell } from './tables/cells.ts';
import { inferColumnRole, isTextRole } from './tables/columnRoles.ts';
import { TranscriptTable } from './tables/transcriptTable.ts';
import { validateText } from './fileValidation.ts';

const SAMPLED_ROWS = 30;
const KALDI_MAP_PREFIX = /^(utt|spk|reco)2/;

/** A table keyed by its first column: an utterance, a recording or a speaker. */
export interface Conditions {
  /** Column names as written, excluding the key column. */
  readonly columns: string[];
  /** For each key, one value per column; an empty string for a missing value. */
  readonly rows: Map<string, string[]>;
  readonly problems: readonly Problem[];
}

/** Throws an `InputError` if the file is not a table, or has two different rows for one key. */
export function readConditions(
  fileSystem: FileSystem,
  path: string,
  encoding?: string,
): Conditions {
  const source = { path, text: fileSystem.readText(path, encoding) };
  validateText(source);
  const conditions = startsWithJson(source.text) ? parseManifest(source) : parseTable(source);
  unifySpellings(conditions);
  return conditions;
}

/** Values that differ only in case or Unicode form take the first spelling, and so form one group. */
function unifySpellings({ columns, rows }: Conditions): void {
  for (const column of columns.keys()) {
    // Speaker ids may differ in case alone.
    const foldsCase = inferColumnRole(columns[column]) !== 'speaker';
    const spellings = new Map<string, string>();
    for (const row of rows.values()) {
      const key = (foldsCase ? row[column].toLowerCase() : row[column]).normalize('NFKC');
      row[column] = spellings.get(key) ?? row[column];
      spellings.set(key, row[column]);
    }
  }
}

/** Each scalar field of a manifest is a condition, except for its ids and transcripts. */
function parseManifest(source: Source): Conditions {
  const records = takeDocuments(source).filter((document) => document instanceof JsonObject);
  const columnNames = [...new Set(records.flatMap(({ keys }) => keys))];
  const cellRows = records.map((record) => columnNames.map((name) => getScalarCell(record, name)));
  const grid = { columnNames, rows: cellRows, problems: [] };
  const { ids, layout } = new TranscriptTable([source], [grid], true, {});
  const { id, audio, reference, hypotheses } = layout;
  const columns = [...columnNames.keys()].filter(
    (column) =>
      ![id, audio, reference, ...hypotheses].includes(column) &&
      !isTextRole(inferColumnRole(columnNames[column])) &&
      cellRows.some((row) => row[column]),
  );
  return {
    columns: columns.map((column) => columnNames[column]),
    rows: new Map(
      cellRows.map((row, index) => [ids[index], columns.map((column) => row[column]?.value ?? '')]),
    ),
    problems: [],
  };
}

function getScalarCell(record: JsonObject, key: string): Cell | undefined {
  const value = record.get(key);
  if (typeof value === 'number' || typeof value === 'boolean') {
    return { value: String(value), start: record.start, end: record.start };
  }
  return value instanceof JsonString ? value : undefined;
}

function parseTable(source: Source): Conditions {
  const { path } = source;
  const tableRows = withKeyFirst(parseCells(source.text));
  const columnCount = findModalColumnCount(tableRows.slice(0, SAMPLED_ROWS));
  const headerIndex = tableRows.findIndex(
    (row) => row.length >= columnCount && row.slice(1).some(isNonEmptyCell),
  );
  if (columnCount < 2 || headerIndex < 0) {
    throw InputError.fromMessage(
      path,
      'Expected a table: an id, then a column for each condition.',
    );
  }
  // Kaldi's two-column files, such as utt2lang, have no header.
  const hasHeader =
    columnCount > 2 ||
    !(KALDI_MAP_PREFIX.test(getStem(path)) || /\d/.test(tableRows[headerIndex][0].value));
  const headerCells = tableRows[headerIndex].slice(
    1,
    tableRows[headerIndex].findLastIndex(isNonEmptyCell) + 1,
  );
  const columns = hasHeader
    ? headerCells.map((cell) => cell.value)
    : [getStem(path).replace(KALDI_MAP_PREFIX, '')];

  const problems = new ProblemList(path);
  const rows = new Map<string, string[]>();
  for (const [key, ...cells] of tableRows.slice(hasHeader ? headerIndex + 1 : headerIndex)) {
    const span = { source, start: key.start, end: key.end };
    const id = withoutSpaces(key.value);
    const values = columns.map((_, column) => cells[column]?.value ?? '');
    if (id === '') {
      problems.add(span, 'warning', 'This row has no id, and is left out.');
    } else if (cells.slice(columns.length).some(isNonEmptyCell)) {
      problems.add(
        span,
        'error',
        `This row has more cells than the header's ${columns.length + 1}.`,
      );
    } else if (rows.get(id)?.some((value, column) => value !== values[column])) {
      problems.add(span, 'error', `Duplicate id "${id}", with other values.`);
    } else if (!hasHeader || key.value !== tableRows[headerIndex][0].value) {
      rows.set(id, values);
    }
  }
  return { columns, rows, problems: problems.finish() };
}

/** Moves the column whose name has the `id` role to index 0. */
function withKeyFirst(rows: Cell[][]): Cell[][] {
  const roles = rows[0]?.map((cell) => inferColumnRole(cell.value)) ?? [];
  const keyColumn = roles[0] === 'speaker' || roles[0] === 'audio' ? 0 : roles.indexOf('id');
  return keyColumn > 0
    ? rows.map((row) => [...row.slice(keyColumn, keyColumn + 1), ...row.toSpliced(keyColumn, 1)])
    : rows;
}

function parseCells(text: string): Cell[][] {
  const columnCounts = SEPARATORS.map((separator) =>
    findModalColumnCount(parseRows(text, separator, SAMPLED_ROWS)),
  );
  const maxColumnCount = Math.max(...columnCounts);
  return maxColumnCount > 1
    ? parseRows(text, SEPARATORS[columnCounts.indexOf(maxColumnCount)])
    : splitWhitespaceFields(text);
}

function splitWhitespaceFields(text: string): Cell[][] {
  const rows: Cell[][] = [];
  const line = new LineScanner(text);
  while (line.nextRecord()) {
    const row: Cell[] = [];
    do {
      row.push({ value: line.getField(), start: line.start, end: line.end });
    } while (line.nextField());
    rows.push(row);
  }
  return rows;
}

function findModalColumnCount(rows: readonly Cell[][]): number {
  const columnCounts = rows.map((row) => row.length);
  const countRowsWithWidth = (columnCount: number): number =>
    columnCounts.filter((otherColumnCount) => otherColumnCount === columnCount).length;
  return (
    columnCounts.toSorted((a, b) => countRowsWithWidth(b) - countRowsWithWidth(a) || b - a)[0] ?? 0
  );
}
