import { internNewWord, internUncachedWord } from './host';
import { getUnitAddress } from './window';

// A record holds a word padded with zeros, and then its id.
const RECORD_BYTES = 32;
const MAX_WORD_LENGTH = 14;
const ID_OFFSET = 2 * MAX_WORD_LENGTH;
const ID_LANE: u8 = 3;

const MAX_BUCKET_BITS = 17;
const UNITS_PER_BUCKET = 4;
const EMPTY: u8 = 0;

/** Ordered by first use, so that frequent words are close together in memory. */
const records = memory.data(RECORD_BYTES << (MAX_BUCKET_BITS - 1), 64);
let lastRecord = 0;

/** Each bucket holds a record index. Uses linear probing, with a load factor of at most 1/2. */
const buckets = memory.data(2 << MAX_BUCKET_BITS, 8);
let bucketBits = 0;

/**
 * Loaded from an offset that depends on the word length, these mask out the units after the word.
 */
const masks = memory.data<i64>([-1, -1, -1, -1, 0, 0, 0, 0], 16);

/**
 * Clears the cache. The bucket count scales with `textLength`, so clearing is fast for a short
 * text.
 */
export function clearWordCache(textLength: i32): void {
  bucketBits = min(MAX_BUCKET_BITS, 32 - clz((textLength / UNITS_PER_BUCKET) | 1));
  lastRecord = 0;
  memory.fill(buckets, EMPTY, 2 << bucketBits);
}

/**
 * Calls the host once per distinct word, unless the word exceeds `MAX_WORD_LENGTH` or the cache is
 * full.
 */
export function getCachedWordId(start: i32, end: i32): i32 {
  if (end - start > MAX_WORD_LENGTH) {
    return internUncachedWord(start, end);
  }
  const mask = masks + RECORD_BYTES - 2 * (end - start);
  const head = v128.and(v128.load(getUnitAddress(start)), v128.load(mask));
  const tail = v128.and(v128.load(getUnitAddress(start), 16), v128.load(mask, 16));
  let bucket = computeInitialBucket(head, tail);
  while (load<u16>(buckets + 2 * bucket) !== EMPTY) {
    const record = records + RECORD_BYTES * i32(load<u16>(buckets + 2 * bucket));
    const storedTail = i32x4.replace_lane(v128.load(record, 16), ID_LANE, 0);
    if (!v128.any_true(v128.or(v128.xor(head, v128.load(record)), v128.xor(tail, storedTail)))) {
      return load<i32>(record, ID_OFFSET);
    }
    bucket = (bucket + 1) & ((1 << bucketBits) - 1);
  }
  if (2 * (lastRecord + 1) >= 1 << bucketBits) {
    return internUncachedWord(start, end);
  }
  store<u16>(buckets + 2 * bucket, ++lastRecord);
  const record = records + RECORD_BYTES * lastRecord;
  v128.store(record, head);
  v128.store(record, tail, 16);
  store<i32>(record, internNewWord(start, end), ID_OFFSET);
  return load<i32>(record, ID_OFFSET);
}

function computeInitialBucket(head: v128, tail: v128): i32 {
  const partialHash = mixBits(i64x2.extract_lane(head, 1) + (i64x2.extract_lane(tail, 0) << 7));
  const hash = mixBits(i64x2.extract_lane(head, 0) ^ partialHash);
  return i32(hash >>> (64 - bucketBits));
}

/** Multiplication mixes the high bits best. */
export function mixBits(bits: u64): u64 {
  return bits * ((u64(0x9e3779b9) << 32) | 0x7f4a7c15);
}
