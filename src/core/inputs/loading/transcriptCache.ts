import { LatestResultCache } from '../../base/latestResultCache.ts';

/** Caches parse results by path, so that unchanged text returns the identical transcript object. */
export class TranscriptCache {
  private readonly byPath = new Map<string, LatestResultCache>();

  /**
   * Returns the cached result of `step` for `path` if `cacheKeys` are unchanged, or else calls
   * `compute`.
   */
  getOrCompute<T>(path: string, step: string, cacheKeys: readonly unknown[], compute: () => T): T {
    const stepCache = this.byPath.get(path) ?? new LatestResultCache();
    this.byPath.set(path, stepCache);
    return stepCache.getOrCompute(step, cacheKeys, compute);
  }
}
