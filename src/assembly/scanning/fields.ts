import { getUnitAddress, loadUnit, WINDOW_LENGTH } from './window';

const SPACE: u8 = 0x20;
const LINE_FEED: u8 = 0x0a;
const CARRIAGE_RETURN: u8 = 0x0d;
const NUMBER_SIGN: u16 = 0x23;
const SEMICOLON: u16 = 0x3b;

/** Code units are classified in blocks of this length, with one bit per unit. */
const BLOCK_LENGTH = 64;
const VECTOR_LENGTH = 16;

/** The start and end offsets of each field, interleaved. */
const fieldBoundaries = memory.data(4 * (WINDOW_LENGTH + 2), 8);
const lineBreaks = memory.data(4 * WINDOW_LENGTH, 8);
let breakCount = 0;
let scannedLineCount = 0;

export let fieldCount = 0;
/** The current line, and its fields from `firstField` up to `endField`. */
export let lineStart = 0;
export let firstField = 0;
export let endField = 0;

/** Finds all fields and line breaks without a branch for each unit. */
export function splitText(length: i32): void {
  let boundaryCount = 0;
  let previousBit: u64 = 0;
  breakCount = scannedLineCount = endField = 0;
  for (let block = 0; block <= length; block += BLOCK_LENGTH) {
    let fieldBits: u64 = 0;
    let breakBits: u64 = 0;
    for (let bit = 0; bit < BLOCK_LENGTH; bit += VECTOR_LENGTH) {
      const codes = loadAsciiCodes(block + bit);
      const isLineFeed = i8x16.eq(codes, i8x16.splat(LINE_FEED));
      const isBreak = v128.or(isLineFeed, i8x16.eq(codes, i8x16.splat(CARRIAGE_RETURN)));
      fieldBits |= u64(i8x16.bitmask(i8x16.gt_s(codes, i8x16.splat(SPACE)))) << bit;
      breakBits |= u64(i8x16.bitmask(isBreak)) << bit;
    }
    const textBits = length - block < BLOCK_LENGTH ? (u64(1) << (length - block)) - 1 : ~u64(0);
    fieldBits &= textBits;
    boundaryCount = appendBitOffsets(
      fieldBits ^ ((fieldBits << 1) | previousBit),
      block,
      fieldBoundaries,
      boundaryCount,
    );
    breakCount = appendBitOffsets(breakBits & textBits, block, lineBreaks, breakCount);
    previousBit = fieldBits >>> (BLOCK_LENGTH - 1);
  }
  fieldCount = boundaryCount / 2;
  store<i32>(fieldBoundaries + 4 * boundaryCount, i32.MAX_VALUE);
}

/** Loads one byte per code unit. Non-ASCII units become 0x7f. */
function loadAsciiCodes(offset: i32): v128 {
  const maxCode = i16x8.splat(0x7f);
  const first = i16x8.min_u(v128.load(getUnitAddress(offset)), maxCode);
  const second = i16x8.min_u(v128.load(getUnitAddress(offset + VECTOR_LENGTH / 2)), maxCode);
  return i8x16.narrow_i16x8_u(first, second);
}

/** Appends the offset of each set bit to `list`, and returns the new length. */
function appendBitOffsets(bits: u64, firstOffset: i32, list: usize, length: i32): i32 {
  let count = length;
  for (let remainingBits = bits; remainingBits !== 0; remainingBits &= remainingBits - 1) {
    store<i32>(list + 4 * count++, firstOffset + i32(ctz(remainingBits)));
  }
  return count;
}

export function getFieldStart(field: i32): i32 {
  return load<i32>(fieldBoundaries + 8 * field);
}

export function getFieldEnd(field: i32): i32 {
  return load<i32>(fieldBoundaries + 8 * field, 4);
}

/** Advances to the next line, which may be blank. Returns false if there is none. */
export function advanceLine(): bool {
  if (scannedLineCount === breakCount) {
    return false;
  }
  lineStart = scannedLineCount === 0 ? 0 : getLineBreak(scannedLineCount - 1) + 1;
  const lineEnd = getLineBreak(scannedLineCount++);
  // A window ends in a line feed, so a carriage return is never its last unit.
  if (loadUnit(lineEnd) === CARRIAGE_RETURN && loadUnit(lineEnd + 1) === LINE_FEED) {
    scannedLineCount++;
  }
  let field = endField;
  while (getFieldStart(field) < lineEnd) {
    field++;
  }
  firstField = endField;
  endField = field;
  return true;
}

/** Advances to the next line that has a field. Returns false if there is none. */
export function advanceRecord(): bool {
  while (advanceLine()) {
    if (endField > firstField) {
      return true;
    }
  }
  return false;
}

function getLineBreak(index: i32): i32 {
  return load<i32>(lineBreaks + 4 * index);
}

/** Whether the line begins with `;;` or a lone `#`. */
export function mayBeComment(): bool {
  const start = getFieldStart(firstField);
  if (getFieldEnd(firstField) === start + 1) {
    return loadUnit(start) === NUMBER_SIGN;
  }
  return loadUnit(start) === SEMICOLON && loadUnit(start + 1) === SEMICOLON;
}
