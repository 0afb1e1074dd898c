import type { Interval } from '../src/protocol/report.ts';

const MISSING_VALUE_TEXT = '–';

export function formatCount(count: number | null): string {
  return count === null ? MISSING_VALUE_TEXT : count.toLocaleString('en');
}

export function formatPercent(rate: number | null, digits = 2): string {
  return rate === null ? MISSING_VALUE_TEXT : `${(100 * rate).toFixed(digits)}%`;
}

/** Without the sign that rounding error can leave on a zero. */
export function formatFraction(value: number | null, digits = 3): string {
  return value === null ? MISSING_VALUE_TEXT : Math.max(0, value).toFixed(digits);
}

export function formatCountWithNoun(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A difference of rates, in percentage points and with its sign. */
export function formatPoints(difference: number | null): string {
  return difference === null ? MISSING_VALUE_TEXT : formatSigned(100 * difference, 2);
}

export function formatSigned(value: number, digits = 0): string {
  const magnitude = Math.abs(value).toFixed(digits);
  return Number(magnitude) === 0 ? magnitude : `${value < 0 ? '−' : '+'}${magnitude}`;
}

/** Unlike a fraction, it may be below zero. */
export function formatDecimal(value: number | null, digits = 3): string {
  return value === null ? MISSING_VALUE_TEXT : value.toFixed(digits).replace('-', '−');
}

export function formatInterval(
  interval: Interval | null | undefined,
  format: (value: number) => string,
): string {
  return interval ? `${format(interval.low)} to ${format(interval.high)}` : MISSING_VALUE_TEXT;
}

export function capitalizeText(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Keeps right-to-left words from reordering the sentence around them. */
export function quoteText(text: string): string {
  return `“\u2068${text}\u2069”`;
}
