import type { FileSample } from '../fileSample.ts';
import { computeFraction } from '../fileSample.ts';

const CHANNEL = /^([a-z]|\d{1,2}|ch\w*\d|<?NA>?)$/i;

export function hasDecimalPart(field: string): boolean {
  return /[.,]\d/.test(field);
}

/**
 * Whether a file is a CTM or an STM. `hasColumns` tests for numbers in the time columns. `u1 dial 5
 * 5 now` passes that too, so the file must also have `extension` or lines that pass `isLikelyLine`.
 */
export function hasTimedLines(
  sample: FileSample,
  extension: string,
  hasColumns: (fields: readonly string[]) => boolean,
  isLikelyLine: (fields: readonly string[]) => boolean,
): boolean {
  const rows = sample.lines.map((line) => line.fields);
  const matchingRows = rows.filter(hasColumns);
  if (sample.extension === extension) {
    return matchingRows.length > 0 && computeFraction(rows, hasColumns) >= 0.1;
  }
  return (
    2 * matchingRows.length >= rows.length && computeFraction(matchingRows, isLikelyLine) >= 0.5
  );
}

export function looksLikeChannel(field: string): boolean {
  return CHANNEL.test(field);
}
