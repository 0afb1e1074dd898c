const ZERO = 0x30;
const POINT = 0x2e;
const MINUS = 0x2d;

/**
 * Up to this many digits, the mantissa and the power of ten are exact doubles, so one division
 * rounds correctly.
 */
const MAX_EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: MAX_EXACT_DIGITS + 1 }, (_, exponent) =>
  Number(`1e${exponent}`),
);

const DECIMAL = /^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A finite decimal number, with a point or a comma; otherwise NaN. */
export function parseNumber(field: string | undefined): number {
  const value = field && DECIMAL.test(field) ? Number(field.replace(',', '.')) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

export function isNumber(field: string | undefined): boolean {
  return !Number.isNaN(parseNumber(field));
}

/** {@link parseNumber} for a span of `text`. Allocates no string in the usual case. */
export function parseNumberSpan(text: string, start: number, end: number): number {
  const isNegative = text.charCodeAt(start) === MINUS;
  let mantissa = 0;
  let digitCount = 0;
  let pointOffset = -1;
  for (let offset = isNegative ? start + 1 : start; offset < end; offset++) {
    const code = text.charCodeAt(offset);
    if (code >= ZERO && code <= ZERO + 9) {
      mantissa = mantissa * 10 + (code - ZERO);
      digitCount++;
    } else if (code === POINT && pointOffset < 0) {
      pointOffset = offset;
    } else {
      return parseNumber(text.slice(start, end));
    }
  }
  if (digitCount === 0 || digitCount > MAX_EXACT_DIGITS) {
    return parseNumber(text.slice(start, end));
  }
  const value = pointOffset < 0 ? mantissa : mantissa / POWERS_OF_TEN[end - pointOffset - 1];
  return isNegative ? -value : value;
}
