import * as v from 'valibot';
import { hashRange } from '../base/hashRange.ts';
import type { Counter } from './outcomeCounts.ts';

// Keys are hashes of spellings, never token ids, which depend on the order of the files.
// Stored models hold them, so these two functions are part of the model format.

export function hashText(text: string): number {
  return hashRange(text, 0, text.length);
}

/** The key of an ordered pair. */
export function combineKeys(first: number, second: number): number {
  const mixed = Math.imul(first ^ (first >>> 15), 0x85ebca6b) + second;
  return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
}

export const STORED_COUNTS_SCHEMA = v.pipe(
  v.object({ keySteps: v.array(v.number()), counts: v.array(v.number()) }),
  v.check(
    ({ keySteps, counts }) => keySteps.length === counts.length,
    'keySteps and counts must have the same length',
  ),
);

/** Keys in ascending order, delta-encoded in `keySteps`. */
export type StoredCounts = v.InferOutput<typeof STORED_COUNTS_SCHEMA>;

const EMPTY = 0;

/** Counts by 32-bit key. For the million n-grams of a corpus, a `Map` is several times slower. */
export class CountTable implements Counter<number> {
  private keys = new Int32Array(1024);
  private counts = new Float32Array(1024);
  private size = 0;

  constructor(stored?: StoredCounts) {
    let key = 0;
    stored?.keySteps.forEach((step, index) => {
      key += step;
      this.add(key, stored.counts[index]);
    });
  }

  get(key: number): number {
    return this.counts[this.findBucket(key || 1)];
  }

  add(key: number, amount: number): void {
    const bucket = this.findBucket(key || 1);
    this.counts[bucket] += amount;
    if (this.keys[bucket] === EMPTY) {
      this.keys[bucket] = key || 1;
      if (2 * ++this.size > this.keys.length) {
        this.grow();
      }
    }
  }

  serialize(shouldKeep: (key: number) => boolean = () => true): StoredCounts {
    const keys = this.keys
      .filter((key, bucket) => this.counts[bucket] > 0 && shouldKeep(key))
      .sort();
    return {
      keySteps: Array.from(keys, (key, index) => key - (keys[index - 1] ?? 0)),
      counts: Array.from(keys, (key) => this.get(key)),
    };
  }

  private findBucket(key: number): number {
    const { keys } = this;
    const mask = keys.length - 1;
    let bucket = (key ^ (key >>> 16)) & mask;
    while (keys[bucket] !== key && keys[bucket] !== EMPTY) {
      bucket = (bucket + 1) & mask;
    }
    return bucket;
  }

  private grow(): void {
    const { keys, counts } = this;
    this.keys = new Int32Array(4 * keys.length);
    this.counts = new Float32Array(4 * keys.length);
    for (let oldBucket = 0; oldBucket < keys.length; oldBucket++) {
      if (keys[oldBucket] !== EMPTY) {
        const bucket = this.findBucket(keys[oldBucket]);
        this.keys[bucket] = keys[oldBucket];
        this.counts[bucket] = counts[oldBucket];
      }
    }
  }
}
