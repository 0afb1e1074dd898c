/** Amounts by key. An absent key has 0. */
export interface Counter<Key> {
  get(key: Key): number;
  add(key: Key, amount: number): void;
}

/** A counter whose keys cannot collide, in insertion order. `CountTable` is faster. */
export class StringCounter implements Counter<string> {
  readonly amounts = new Map<string, number>();

  get(key: string): number {
    return this.amounts.get(key) ?? 0;
  }

  add(key: string, amount: number): void {
    if (amount !== 0) {
      this.amounts.set(key, this.get(key) + amount);
    }
  }
}

/** For each key, the number of observations in training and the sum of their outcomes. */
export class OutcomeCounts<Key, Table extends Counter<Key>> {
  readonly counts: Table;
  readonly sums: Table;

  constructor(counts: Table, sums: Table) {
    this.counts = counts;
    this.sums = sums;
  }

  /** An `amount` of -1 removes the observation. */
  add(key: Key, outcome: number, amount: 1 | -1): void {
    this.counts.add(key, amount);
    if (outcome !== 0) {
      this.sums.add(key, amount * outcome);
    }
  }

  /** NaN for a key without observations. */
  computeMean(key: Key): number {
    const count = this.counts.get(key);
    return count === 0 ? NaN : this.sums.get(key) / count;
  }

  computeSmoothedMean(key: Key, prior: number, priorCount: number): number {
    const count = this.counts.get(key);
    return count === 0 ? prior : smoothMean(this.sums.get(key), count, prior, priorCount);
  }
}

/** The mean with `priorCount` further observations of the value `prior`. */
export function smoothMean(sum: number, count: number, prior: number, priorCount: number): number {
  return (sum + priorCount * prior) / (count + priorCount);
}

/**
 * Calls `computeFeatures` for each item while its fold is subtracted from the counts, to prevent
 * label leakage. The counts must include every item. The results are ordered by fold.
 */
export function computeOutOfFold<Item, Result>(
  items: readonly Item[],
  getFold: (item: Item) => number,
  updateCounts: (item: Item, amount: 1 | -1) => void,
  computeFeatures: (item: Item) => Result,
): Result[] {
  return [...Map.groupBy(items, getFold).values()].flatMap((foldItems) => {
    foldItems.forEach((item) => updateCounts(item, -1));
    const results = foldItems.map((item) => computeFeatures(item));
    foldItems.forEach((item) => updateCounts(item, 1));
    return results;
  });
}
