import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { InputError } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import { getExtension, isAudioName } from '../fileNames.ts';
import { looksLikeId } from '../ids.ts';
import { computeFraction } from '../fileSample.ts';
import { addPlainWords } from '../scanning/plainWords.ts';
import { isNonEmptyCell, parseRows, SEPARATORS, type Cell } from '../tables/cells.ts';
import { isTextRole, inferColumnRole } from '../tables/columnRoles.ts';
import type { Grid, GridProblem } from '../tables/grid.ts';
import { createGridFormat } from '../tables/gridFormat.ts';
import { findSummaryRows } from '../tables/summaryRows.ts';

const SAMPLED_LENGTH = 32_768;
const SAMPLED_ROWS = 30;
const MAX_TITLE_ROWS = 8;
const MAX_NAME_LENGTH = 60;
/** pandas writes a list of strings as its `repr`. */
const PYTHON_LIST = /^\[(['"].*['"])?\]$/s;
const PYTHON_STRING = /('|""?)(.*?)\1(?=,?\s+['"]|,['"]|\]$)/gs;
/** The text in the `repr` of a Transformers result, `{'text': ...}`, or of NeMo's `Hypothesis`. */
const PYTHON_TEXT_FIELD =
  /^\[?(?:\{(?:.*?, )??(?:'|""?)text(?:'|""?): |[A-Z]\w+\((?:.*?, )??text=)('|""?)(.*?)\1(?=[,})])/ds;
const SUMMARY_ROW_WARNING = 'This row is taken for a summary of the others, and is left out.';

/** CSV or TSV, with a column per system or a row per hypothesis. */
export const tableFormat = createGridFormat({
  name: 'table',
  matchesSample: ({ source }) => detectDialect(source) !== undefined,
  parseGrid,
  addWords,
});

interface TableDialect {
  readonly separator: string;
  /** -1 for none. */
  readonly headerRow: number;
  /** Column names for a table of an id and its words. They override the header. */
  readonly names?: readonly string[];
}

function detectDialect(
  { path, text }: Source,
  isTable = /^\.[ct]sv$/.test(getExtension(path)),
): TableDialect | undefined {
  const head = text.slice(0, SAMPLED_LENGTH);
  const candidates = SEPARATORS.map((separator) => {
    const rows = parseRows(head, separator, SAMPLED_ROWS);
    const headerScores = rows
      .slice(0, MAX_TITLE_ROWS)
      .map((_, row) => scoreHeaderRow(rows, row, isTable));
    const headerScore = Math.max(0, ...headerScores);
    return { separator, rows, strength: headerScore, headerRow: headerScores.indexOf(headerScore) };
  });
  const best = candidates.reduce((first, second) =>
    second.strength > first.strength ? second : first,
  );
  if (best.strength > 0) {
    return best;
  }
  const isIdAndWords = ([{ value: id }, ...cells]: Cell[]): boolean =>
    cells.length === 1 && (/\s/.test(id) ? isSpacedId(id) : isTable || looksLikeId(id));
  // With a tab between them, an id without spaces and its words are a Kaldi text.
  const twoColumnCandidate = candidates.find(
    ({ separator, rows }) =>
      computeFraction(rows, isIdAndWords) > 0.8 &&
      (separator === '\t'
        ? rows.some(([id, words]) => words && id.value.includes(' '))
        : isTable || rows.every(([{ value }]) => !/\s/.test(value) || isAudioName(value))),
  );
  const [firstHasDigit, ...othersHaveDigit] =
    twoColumnCandidate?.rows.map(([id]) => /\d/.test(id.value)) ?? [];
  const hasHeader = !firstHasDigit && othersHaveDigit.length > 0 && othersHaveDigit.every(Boolean);
  return (
    twoColumnCandidate && {
      separator: twoColumnCandidate.separator,
      headerRow: hasHeader ? 0 : -1,
      names: ['id', 'text'],
    }
  );
}

/** A file name, or a short name and a number: `call 1.wav`, `Interview 12`, `take (2)`. */
function isSpacedId(value: string): boolean {
  return isAudioName(value) || /^(\S+ ){1,3}\S*\d[a-z)]?$/.test(value);
}

/**
 * Returns 0 for a row that is not a header. A header scores above a title, having more cells and
 * known names.
 */
function scoreHeaderRow(rows: readonly Cell[][], index: number, isTable: boolean): number {
  const names = rows[index].filter(isNonEmptyCell).map((cell) => cell.value);
  if (names.length === 1 && !isTable) {
    return 0;
  }
  const startsWithId =
    /^\d+$/.test(names[0]) || (looksLikeId(names[0]) && !inferColumnRole(names[0]));
  if (startsWithId || names.some((name) => name.length > MAX_NAME_LENGTH)) {
    return 0;
  }
  const roles = names.map(inferColumnRole).filter((role) => role !== undefined && role !== 'other');
  const dataRows = rows.slice(index + 1);
  const isRectangular = computeFraction(dataRows, (row) => row.length === rows[index].length) > 0.8;
  const hasKey = roles.some((role) => role === 'id' || role === 'audio' || role === 'reference');
  const hasWords = roles.some(isTextRole);
  const hasKnownNames = roles.length > 1 && hasWords && 2 * roles.length >= names.length;
  const areShortNames =
    names.length > 2 && names.every((name) => /^\S+( \S+)?(?<![.?!])$/.test(name));
  const isHeader =
    names.length === 1
      ? hasWords && index === 0
      : hasKnownNames ||
        (hasKey && isRectangular && areShortNames) ||
        (isTable && roles.length > 0 && (isRectangular || hasKey));
  return isHeader ? roles.length + names.length / 100 : 0;
}

/** Finds the header that has one of `columnNames`, which the user has given. */
export function findNamedHeader(
  { text }: Source,
  columnNames: readonly string[],
): TableDialect | undefined {
  const dialects = SEPARATORS.map((separator) => {
    const headerRow = parseRows(text.slice(0, SAMPLED_LENGTH), separator, MAX_TITLE_ROWS).findIndex(
      (row) => row.length > 1 && row.some(({ value }) => columnNames.includes(value)),
    );
    return { separator, headerRow };
  });
  return dialects.find(({ headerRow }) => headerRow >= 0);
}

function parseGrid(source: Source, textColumns: readonly string[]): Grid {
  const dialect =
    findNamedHeader(source, textColumns) ?? detectDialect(source) ?? detectDialect(source, true);
  if (!dialect) {
    throw InputError.fromMessage(
      source.path,
      'Expected a header row, such as "id,reference,hypothesis".',
    );
  }
  const allRows = parseRows(source.text, dialect.separator);
  const names =
    dialect.names ?? deduplicateNames(allRows[dialect.headerRow].map((cell) => cell.value));
  const isHeader = (row: Cell[]): boolean =>
    row.every((cell, index) => cell.value === names[index]);
  const wordColumns = names.filter((name) => isTextRole(inferColumnRole(name)));
  const endsInWords = wordColumns.length === 1 && wordColumns[0] === names.at(-1);
  const problems = dialect.separator === '\t' ? [] : findUnclosedQuote(source.text, allRows);
  const rows = allRows.slice(dialect.headerRow + 1).filter((row) => !isHeader(row));
  const summaryRows = findSummaryRows(names, rows);
  for (const row of rows) {
    const { start } = row[0];
    const { end } = row[row.length - 1];
    const countMessage = `This row has ${row.length} cells, not ${names.length}.`;
    if (summaryRows.has(row)) {
      problems.push({ start, end, severity: 'warning', message: SUMMARY_ROW_WARNING });
    } else if (row.length < names.length) {
      // Editors trim the tabs that end a line.
      if (dialect.separator !== '\t' || (row.length === 1 && !looksLikeId(row[0].value))) {
        problems.push({
          start,
          end,
          severity: 'warning',
          message: `${countMessage} The rest are empty.`,
        });
      }
      row.push(...names.slice(row.length).map(() => ({ value: '', start: end, end })));
    } else if (row.length > names.length && row.slice(names.length).some(isNonEmptyCell)) {
      const lastCellStart = row[names.length - 1].start;
      row[names.length - 1] = {
        value: source.text.slice(lastCellStart, end),
        start: lastCellStart,
        end,
      };
      if (!endsInWords || names.length > 2) {
        const message = `${countMessage} Put text that holds the separator in double quotes.`;
        problems.push({ start, end, severity: 'error', message });
      }
    }
  }
  return { columnNames: names, rows: rows.filter((row) => !summaryRows.has(row)), problems };
}

function deduplicateNames(names: readonly string[]): string[] {
  return names.map((name, index) => (names.indexOf(name) < index ? `${name} ${index + 1}` : name));
}

/** In a TSV file, an unclosed quotation mark is text. In a CSV file, the rest of the cell is lost. */
function findUnclosedQuote(text: string, rows: readonly Cell[][]): GridProblem[] {
  const isUnclosed = ({ start, value }: Cell): boolean =>
    value.startsWith('"') &&
    text[start - 1] !== '"' &&
    !text
      .slice(start + 1)
      .replaceAll('""', '')
      .includes('"');
  const lastQuote = text.lastIndexOf('"');
  const cell = rows.findLast(([{ start }]) => start <= lastQuote)?.find(isUnclosed);
  const message = 'The file ends inside this quoted cell. It may have been truncated.';
  return cell ? [{ start: cell.start, end: cell.end, severity: 'error', message }] : [];
}

function addWords(builder: TranscriptBuilder, cell: Cell): void {
  const { words, vocabulary, sources, sourceIndex } = builder;
  const { value, start, end } = cell;
  if (PYTHON_LIST.test(value)) {
    addListItems(builder, cell);
    return;
  }
  const firstWord = words.count;
  const { text } = sources[sourceIndex];
  const textField = PYTHON_TEXT_FIELD.exec(text.slice(start, end))?.indices?.[2];
  const [first, last] = textField ?? [0, end - start];
  addPlainWords(builder, text, start + first, start + last);
  if (value.length < end - start) {
    words.respellFrom(firstWord, vocabulary, (word) => word.replaceAll('""', '"'));
  }
}

/** A list holds one text, or the words of one. Several texts could be segments or alternatives. */
function addListItems(builder: TranscriptBuilder, { start, end }: Cell): void {
  const source = builder.sources[builder.sourceIndex];
  const items = [...source.text.slice(start, end).matchAll(PYTHON_STRING)];
  if (items.length > 1 && items.some((item) => /\S\s+\S/.test(item[2]))) {
    const message = 'This list holds several texts. Join them, or give each a row and a "rank".';
    builder.problems.add({ source, start, end }, 'error', message);
  }
  const firstWord = builder.words.count;
  for (const { index, 1: quote, 2: text } of items) {
    const textStart = start + index + quote.length;
    addPlainWords(builder, source.text, textStart, textStart + text.length);
  }
  builder.words.respellFrom(firstWord, builder.vocabulary, (word) =>
    word.replaceAll('""', '"').replace(/\\(['"])/g, '$1'),
  );
}
