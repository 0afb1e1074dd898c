interface CacheEntry {
  readonly inputs: readonly unknown[];
  readonly result: unknown;
}

/** Caches one result for each `name`, valid while its `inputs` are unchanged. */
export class LatestResultCache {
  private readonly byName = new Map<string, CacheEntry>();

  getOrCompute<Result>(name: string, inputs: readonly unknown[], compute: () => Result): Result {
    if (this.isCurrent(name, inputs)) {
      return this.byName.get(name)!.result as Result;
    }
    // The stale result may be large, so it is released before `compute` runs.
    this.byName.delete(name);
    const result = compute();
    this.byName.set(name, { inputs, result });
    return result;
  }

  delete(name: string): void {
    this.byName.delete(name);
  }

  private isCurrent(name: string, inputs: readonly unknown[]): boolean {
    const cachedInputs = this.byName.get(name)?.inputs;
    return (
      cachedInputs?.length === inputs.length &&
      cachedInputs.every((cachedInput, index) => Object.is(cachedInput, inputs[index]))
    );
  }
}
