import { isNumber, parseNumber } from '../../formats/scanning/numbers.ts';
import type { UtteranceValues } from './utteranceSpeakers.ts';

/** A column with more distinct numbers than this is treated as continuous, not categorical. */
const MAX_UNBINNED_VALUES = 12;
const BIN_COUNT = 5;

/**
 * Replaces each number in `values` with the range of its bin. Bins have about equal counts.
 * Non-numeric values are unchanged.
 */
export function binValues(values: UtteranceValues): UtteranceValues {
  const numericValues = values.filter((value) => value !== undefined).filter(isNumber);
  const distinctCount = new Set(numericValues).size;
  // If there are also many distinct non-numeric values, the numbers are identifiers.
  if (
    distinctCount <= MAX_UNBINNED_VALUES ||
    new Set(values).size - distinctCount > MAX_UNBINNED_VALUES
  ) {
    return values;
  }
  const sorted = Float64Array.from(numericValues, parseNumber).sort();
  const rangeByNumber = new Map<number, string>();
  for (let start = 0; start < sorted.length;) {
    const lastIndex = Math.min(sorted.length, start + Math.ceil(sorted.length / BIN_COUNT)) - 1;
    const end = sorted.lastIndexOf(sorted[lastIndex]) + 1;
    const range =
      sorted[start] === sorted[lastIndex]
        ? `${sorted[lastIndex]}`
        : `${sorted[start]} to ${sorted[lastIndex]}`;
    sorted.subarray(start, end).forEach((number) => rangeByNumber.set(number, range));
    start = end;
  }
  return values.map((value) =>
    value && isNumber(value) ? rangeByNumber.get(parseNumber(value)) : value,
  );
}
