import {
  endField,
  getFieldEnd,
  fieldCount,
  firstField,
  lineStart,
  mayBeComment,
  advanceLine,
  advanceRecord,
  getFieldStart,
} from './fields';
import { addKey, addWords } from './scanResults';
import { getUnitAddress } from './window';
import { mixBits } from './wordCache';

export function scanWords(): void {
  addWords(0, fieldCount);
}

/** Scans lines without ids, including blank ones. Returns -1, as no line is left unscanned. */
export function scanPlainLines(): i32 {
  while (advanceLine()) {
    addKey(lineStart, lineStart, 0);
    addWords(firstField, endField);
  }
  return -1;
}

/**
 * Scans lines of the form `id words`. Returns the start offset of the first unscanned line, or -1.
 */
export function scanKaldiLines(): i32 {
  while (advanceRecord()) {
    if (mayBeComment()) {
      return lineStart;
    }
    const start = getFieldStart(firstField);
    const end = getFieldEnd(firstField);
    addKey(start, end, computeHash(start, end));
    addWords(firstField + 1, endField);
  }
  return -1;
}

/** Returns a 53-bit integer, which a double represents exactly. */
function computeHash(start: i32, end: i32): f64 {
  let hash = u64(end - start);
  for (let offset = start; offset < end; offset += 4) {
    const fourUnits = load<u64>(getUnitAddress(offset)) << (16 * max(0, offset + 4 - end));
    hash = mixAndFoldBits(mixAndFoldBits(hash ^ fourUnits));
  }
  return f64(i64(hash >>> 11));
}

function mixAndFoldBits(bits: u64): u64 {
  const mixed = mixBits(bits ^ (bits >>> 32));
  return mixed ^ (mixed >>> 29);
}
