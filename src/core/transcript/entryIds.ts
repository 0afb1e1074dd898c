import type { Entries, Transcript } from './transcript.ts';

/** The utterance id of each entry: for an N-best list, without the rank. */
export function getUtteranceIds({ entries }: Transcript): readonly string[] {
  return entries.list?.utteranceIds ?? entries.ids;
}

/** A copy of `transcript` with other ids, and therefore without `idHashes`. */
export function withIds(
  transcript: Transcript,
  columns: Pick<Entries, 'ids' | 'channels' | 'list'>,
): Transcript {
  return { ...transcript, entries: { ...transcript.entries, ...columns, idHashes: undefined } };
}

/** Whether `idHashes` show that `first` and `second` have the same non-empty sequence of ids. */
export function haveSameIds({ idHashes: first }: Entries, { idHashes: second }: Entries): boolean {
  if (!first || first.length !== second?.length) {
    return false;
  }
  for (let entry = 0; first !== second && entry < first.length; entry++) {
    if (first[entry] !== second[entry]) {
      return false;
    }
  }
  return true;
}

/** Whether any of `ids` occurs verbatim in `otherIds`. */
export function shareAnyId(ids: readonly string[], otherIds: readonly string[]): boolean {
  // This is usually true, and is faster than building a set.
  if (otherIds.includes(ids[0])) {
    return true;
  }
  const otherIdSet = new Set(otherIds);
  return ids.some((id) => otherIdSet.has(id));
}

export function areDistinct(hashes: Float64Array): boolean {
  // With linear probing. A bucket holds an index plus one.
  const buckets = new Int32Array(1 << (32 - Math.clz32(1.5 * hashes.length)));
  const mask = buckets.length - 1;
  for (let index = 0; index < hashes.length; index++) {
    let bucket = hashes[index] & mask;
    for (; buckets[bucket] > 0; bucket = (bucket + 1) & mask) {
      if (hashes[buckets[bucket] - 1] === hashes[index]) {
        return false;
      }
    }
    buckets[bucket] = index + 1;
  }
  return true;
}
