/** Results by key. It lives as long as the object that owns it, and is never invalidated. */
export class ResultCache {
  private readonly results = new Map<unknown, unknown>();

  getOrCompute<Result>(key: unknown, compute: () => Result): Result {
    if (!this.results.has(key)) {
      this.results.set(key, compute());
    }
    return this.results.get(key) as Result;
  }
}

/** An immutable object that holds the results derived from it. */
export interface CacheOwner {
  readonly cache: ResultCache;
}

/** Returns `compute` with its result stored in the cache of its argument. */
export function cachePerOwner<Owner extends CacheOwner, Result>(
  compute: (owner: Owner) => Result,
): (owner: Owner) => Result {
  return (owner) => owner.cache.getOrCompute(compute, () => compute(owner));
}
