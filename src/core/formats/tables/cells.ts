import { isSpace } from '../../transcript/characters.ts';

/** A range of a source and its value, with quotes and escapes decoded. */
export interface Cell {
  readonly value: string;
  readonly start: number;
  readonly end: number;
}

export const SEPARATORS: readonly string[] = ['\t', ',', ';', '|'];

const QUOTE = 0x22;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/**
 * Parses RFC 4180 text, skipping blank rows and code fences. CSV libraries do not return cell
 * offsets.
 */
export function parseRows(text: string, separator: string, maxRows = Infinity): Cell[][] {
  const separatorCode = separator.charCodeAt(0);
  const rows: Cell[][] = [];
  let row: Cell[] = [];
  let offset = 0;
  while (offset <= text.length && rows.length < maxRows) {
    const start = skipSpaces(text, offset, separatorCode);
    const quotedCell = parseQuotedCell(text, start, separatorCode);
    offset = findCellEnd(text, quotedCell ? quotedCell.end : start, separatorCode);
    row.push(quotedCell ?? createUnquotedCell(text, start, offset));
    if (text.charCodeAt(offset++) !== separatorCode) {
      if (row.some(isNonEmptyCell) && !row[0].value.startsWith('```')) {
        rows.push(row);
      }
      row = [];
    }
  }
  return rows;
}

export function isNonEmptyCell(cell: Cell): boolean {
  return cell.value !== '';
}

function isCellDelimiter(code: number, separator: number): boolean {
  return code === separator || code === LINE_FEED || code === CARRIAGE_RETURN;
}

function findCellEnd(text: string, from: number, separator: number): number {
  let offset = from;
  while (offset < text.length && !isCellDelimiter(text.charCodeAt(offset), separator)) {
    offset++;
  }
  return offset;
}

function skipSpaces(text: string, from: number, separator: number): number {
  let offset = from;
  while (isSpace(text.charCodeAt(offset)) && !isCellDelimiter(text.charCodeAt(offset), separator)) {
    offset++;
  }
  return offset;
}

function createUnquotedCell(text: string, start: number, end: number): Cell {
  const value = text.slice(start, end).trimEnd();
  return { value, start, end: start + value.length };
}

/** Returns undefined if the quotation mark is part of the text, as in most TSV files. */
function parseQuotedCell(text: string, openingQuote: number, separator: number): Cell | undefined {
  if (text.charCodeAt(openingQuote) !== QUOTE) {
    return undefined;
  }
  let closingQuote = text.indexOf('"', openingQuote + 1);
  while (closingQuote >= 0 && text.charCodeAt(closingQuote + 1) === QUOTE) {
    closingQuote = text.indexOf('"', closingQuote + 2);
  }
  if (closingQuote < 0) {
    return undefined;
  }
  const nextOffset = skipSpaces(text, closingQuote + 1, separator);
  const rawValue = text.slice(openingQuote + 1, closingQuote);
  const spansMultipleCells =
    separator === 0x09 && rawValue.includes('\t') && /[\r\n]/.test(rawValue);
  if (
    spansMultipleCells ||
    (nextOffset < text.length && !isCellDelimiter(text.charCodeAt(nextOffset), separator))
  ) {
    return undefined;
  }
  return {
    value: rawValue.replaceAll('""', '"').trim(),
    start: openingQuote + 1,
    end: closingQuote,
  };
}
