import { getFieldEnd, getFieldStart } from './fields';
import { WINDOW_LENGTH } from './window';
import { getCachedWordId } from './wordCache';

/**
 * The results of one scan are stored as columns. Offsets are relative to the start of the whole
 * text.
 */
const CAPACITY = WINDOW_LENGTH;

let wordCount = 0;
export const wordIds = memory.data(4 * CAPACITY, 8);
export const wordStarts = memory.data(4 * CAPACITY, 8);
export const wordEnds = memory.data(4 * CAPACITY, 8);
export const beginSeconds = memory.data(8 * CAPACITY, 8);
export const durationSeconds = memory.data(8 * CAPACITY, 8);
export const confidences = memory.data(8 * CAPACITY, 8);

/**
 * A key identifies an entry. The index of its first word is relative to the start of the
 * transcript.
 */
let keyCount = 0;
export const keyStarts = memory.data(4 * CAPACITY, 8);
export const keyEnds = memory.data(4 * CAPACITY, 8);
export const keyFirstWords = memory.data(4 * CAPACITY, 8);
export const keyHashes = memory.data(8 * CAPACITY, 8);

let windowOffset = 0;
let wordOffset = 0;

export function beginScan(windowStart: i32, previousWordCount: i32): void {
  windowOffset = windowStart;
  wordOffset = previousWordCount;
  wordCount = 0;
  keyCount = 0;
}

/** Adds the fields from `first` up to `end` as words. */
export function addWords(first: i32, end: i32): void {
  let byteOffset = 4 * wordCount;
  for (let field = first; field < end; field++, byteOffset += 4) {
    store<i32>(wordStarts + byteOffset, windowOffset + getFieldStart(field));
    store<i32>(wordEnds + byteOffset, windowOffset + getFieldEnd(field));
    store<i32>(wordIds + byteOffset, getCachedWordId(getFieldStart(field), getFieldEnd(field)));
  }
  wordCount += end - first;
}

export function setLastWordAttributes(begin: f64, duration: f64, confidence: f64): void {
  const byteOffset = 8 * (wordCount - 1);
  store<f64>(beginSeconds + byteOffset, begin);
  store<f64>(durationSeconds + byteOffset, duration);
  store<f64>(confidences + byteOffset, confidence);
}

export function addKey(start: i32, end: i32, hash: f64): void {
  const byteOffset = 4 * keyCount++;
  store<i32>(keyStarts + byteOffset, windowOffset + start);
  store<i32>(keyEnds + byteOffset, windowOffset + end);
  store<i32>(keyFirstWords + byteOffset, wordOffset + wordCount);
  store<f64>(keyHashes + 2 * byteOffset, hash);
}

export function getWordCount(): i32 {
  return wordCount;
}

export function getKeyCount(): i32 {
  return keyCount;
}
