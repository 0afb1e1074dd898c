import {
  endField,
  getFieldEnd,
  firstField,
  lineStart,
  mayBeComment,
  advanceRecord,
  getFieldStart,
} from './fields';
import { addKey, addWords, setLastWordAttributes } from './scanResults';
import { getUnitAddress, loadUnit } from './window';

enum Column {
  Id,
  Channel,
  Begin,
  Duration,
  Word,
  Confidence,
  Type,
  Speaker,
}

const ZERO: u16 = 0x30;
const POINT: u16 = 0x2e;
const AT_SIGN: u16 = 0x40;
const LESS_THAN: u16 = 0x3c;
const BACKSLASH: u16 = 0x5c;
const CLOSING_BRACKET: u16 = 0x29;

/**
 * Up to this digit count, the mantissa and the power of ten are exact doubles, so one division
 * rounds correctly.
 */
const MAX_DIGITS = 15;

/** Returns NaN unless the field consists of digits and at most one decimal point. */
function parseDecimal(field: i32): f64 {
  const start = getFieldStart(field);
  const end = getFieldEnd(field);
  let mantissa: i64 = 0;
  let scale: i64 = 1;
  let hasPoint = false;
  for (let offset = start; offset < end; offset++) {
    const digit = u32(loadUnit(offset)) - ZERO;
    if (digit <= 9) {
      mantissa = 10 * mantissa + digit;
      scale *= hasPoint ? 10 : 1;
    } else if (loadUnit(offset) === POINT && !hasPoint) {
      hasPoint = true;
    } else {
      return NaN;
    }
  }
  const digitCount = end - start - i32(hasPoint);
  return digitCount > 0 && digitCount <= MAX_DIGITS ? f64(mantissa) / f64(scale) : NaN;
}

/** Not markup, an escape or a pronunciation variant. */
function isOrdinaryWord(field: i32): bool {
  const firstUnit = loadUnit(getFieldStart(field));
  const hasOrdinaryStart =
    firstUnit !== AT_SIGN && firstUnit !== LESS_THAN && firstUnit !== BACKSLASH;
  return hasOrdinaryStart && loadUnit(getFieldEnd(field) - 1) !== CLOSING_BRACKET;
}

/** Compares two ranges of `length` code units, four units at a time. */
function areRangesEqual(firstStart: i32, secondStart: i32, length: i32): bool {
  for (let offset = 0; offset < length; offset += 4) {
    const difference =
      load<u64>(getUnitAddress(firstStart + offset)) ^
      load<u64>(getUnitAddress(secondStart + offset));
    if (difference << (16 * max(0, offset + 4 - length)) !== 0) {
      return false;
    }
  }
  return true;
}

/**
 * Scans lines until one needs a warning or unescaping. Adds three keys whenever one changes: the
 * id, the channel, and the type with the speaker, which may be empty.
 * Returns the start offset of the first unscanned line, or -1.
 */
export function scanCtmLines(): i32 {
  let keyStart = 0;
  let keyLength = 0;
  let speakerKeyStart = 0;
  let speakerKeyLength = 0;
  while (advanceRecord()) {
    const wordField = firstField + Column.Word;
    if (wordField >= endField || mayBeComment() || !isOrdinaryWord(wordField)) {
      return lineStart;
    }
    const begin = parseDecimal(firstField + Column.Begin);
    const duration = parseDecimal(firstField + Column.Duration);
    const hasConfidence = firstField + Column.Confidence < endField;
    const confidence = hasConfidence ? parseDecimal(firstField + Column.Confidence) : NaN;
    if (isNaN(begin + duration) || (hasConfidence && !(confidence <= 1))) {
      return lineStart;
    }
    const start = getFieldStart(firstField + Column.Id);
    const length = getFieldEnd(firstField + Column.Channel) - start;
    const hasSpeaker = firstField + Column.Speaker < endField;
    const speakerStart = hasSpeaker ? getFieldStart(firstField + Column.Type) : 0;
    const speakerLength = hasSpeaker ? getFieldEnd(firstField + Column.Speaker) - speakerStart : 0;
    if (
      length !== keyLength ||
      speakerLength !== speakerKeyLength ||
      !areRangesEqual(keyStart, start, length) ||
      (hasSpeaker && !areRangesEqual(speakerKeyStart, speakerStart, speakerLength))
    ) {
      keyStart = start;
      keyLength = length;
      speakerKeyStart = speakerStart;
      speakerKeyLength = speakerLength;
      addKey(start, getFieldEnd(firstField + Column.Id), 0);
      addKey(getFieldStart(firstField + Column.Channel), start + length, 0);
      addKey(speakerStart, speakerStart + speakerLength, 0);
    }
    addWords(wordField, wordField + 1);
    setLastWordAttributes(begin, duration, confidence);
  }
  return -1;
}
