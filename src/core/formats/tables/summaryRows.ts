import { parseNumber } from '../scanning/numbers.ts';
import { isNonEmptyCell, type Cell } from './cells.ts';
import { getColumnValues } from './grid.ts';
import { inferColumnLayout } from './columnLayout.ts';

const SUMMARY_LABEL =
  /^((grand|sub)[ -]?)?(totals?|totale|totaal|summe|sum|gesamt|average|avg|mean|median|overall|итого|合[计計]|总计):?$/i;
/** A number as a spreadsheet displays it, or a formula or error value. */
const NUMERIC_CELL = /^([-+]?\d[\d.,:\s]*%?|[=#].*)$/;
const MAX_FOOTER_ROWS = 5;

/** Finds a spreadsheet's summary rows: a label such as "Total", and numbers. */
export function findSummaryRows(names: readonly string[], rows: readonly Cell[][]): Set<Cell[]> {
  const labelledRows = new Set(rows.filter(hasOnlyLabelAndNumbers));
  if (labelledRows.size === 0) {
    return labelledRows;
  }
  const { id, reference, hypotheses } = inferColumnLayout(
    names,
    rows.filter((row) => !labelledRows.has(row)),
  );
  // In a text column, "total" may be an utterance. It is a label only if a footer row holds a
  // column sum.
  const mayBeUtterance = (row: Cell[]): boolean =>
    [reference, ...hypotheses].some((column) => SUMMARY_LABEL.test(row[column]?.value ?? ''));
  const footerStart = rows.findLastIndex((row) => !labelledRows.has(row)) + 1;
  const sumRowIndex = [...rows.keys()]
    .slice(Math.max(footerStart, 2))
    .slice(-MAX_FOOTER_ROWS)
    .find((row) => names.some((_, column) => column !== id && isSum(rows, row, column)));
  return new Set(
    rows.filter(
      (row, index) =>
        labelledRows.has(row) && (!mayBeUtterance(row) || index >= (sumRowIndex ?? Infinity)),
    ),
  );
}

function hasOnlyLabelAndNumbers(row: readonly Cell[]): boolean {
  const label = row.find(isNonEmptyCell);
  return (
    SUMMARY_LABEL.test(label?.value ?? '') &&
    row.every((cell) => cell === label || !isNonEmptyCell(cell) || NUMERIC_CELL.test(cell.value))
  );
}

/** Whether a cell is the sum of the cells above it, which may have been rounded for display. */
function isSum(rows: readonly Cell[][], row: number, column: number): boolean {
  const valuesAbove = getColumnValues(rows.slice(0, row), column);
  const sum = valuesAbove.reduce((total, value) => total + (parseNumber(value) || 0), 0);
  return Math.abs(parseNumber(rows[row][column]?.value) - sum) < 0.001 * sum;
}
