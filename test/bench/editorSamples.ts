export interface HostBenchmarkConfig {
  readonly files: Record<'small' | 'hour' | 'crowd' | 'large', string>;
  /** The path to which the extension host writes its samples. */
  readonly output: string;
}

export class Samples {
  readonly byName: Record<string, number[]>;

  constructor(byName: Record<string, number[]> = {}) {
    this.byName = byName;
  }

  add(name: string, value: number): void {
    (this.byName[name] ??= []).push(value);
  }

  async recordDuration(name: string, operation: () => Promise<unknown>): Promise<void> {
    const start = performance.now();
    await operation();
    this.add(name, performance.now() - start);
  }

  getMedian(name: string): number {
    const values = this.byName[name].toSorted((a, b) => a - b);
    return Math.round(values[values.length >> 1]);
  }

  getMax(name: string): number {
    return Math.round(Math.max(...this.byName[name]));
  }
}
