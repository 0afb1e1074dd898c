import { Lazy } from '../base/lazy.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import { cachePerOwner, ResultCache } from '../base/resultCache.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import {
  computeRatio,
  sumCounts,
  type Counts,
  type Metric,
  type MetricCounter,
  type MetricScore,
  type Units,
} from './metric.ts';
import { getUnits } from './units.ts';

/** The scores of one system under one metric. Each unit is counted once, when it is first read. */
export class MetricScores {
  readonly units: Units;
  private readonly metric: Metric;
  private readonly progress: ProgressReporter;
  private readonly lazyCounter: Lazy<MetricCounter>;
  private readonly countsByUnit: (Counts | undefined)[];

  constructor(evaluation: Evaluation, metric: Metric, systemIndex: number) {
    this.metric = metric;
    this.progress = evaluation.progress;
    this.units = getUnits(evaluation, metric.unit);
    this.lazyCounter = new Lazy(() => metric.createCounter(evaluation, systemIndex, this.units));
    this.countsByUnit = new Array<Counts | undefined>(this.units.count);
  }

  getCounts(unit: number): Counts {
    this.progress.report('Scoring', unit / this.countsByUnit.length);
    return (this.countsByUnit[unit] ??= this.lazyCounter.value.countUnit(unit));
  }

  /** Returns the count named `key` of every unit. */
  getColumn(key: string): Float64Array {
    return new Float64Array(this.countsByUnit.length).map((_, unit) => this.getCounts(unit)[key]);
  }

  getDetails(): object | undefined {
    const counter = this.lazyCounter.value;
    if (counter.getDetails) {
      // A counter collects its details while it counts.
      this.units.ids.forEach((_, unit) => this.getCounts(unit));
    }
    return counter.getDetails?.();
  }

  computeTotal(): MetricScore {
    const total = this.lazyCounter.value.countTotal?.();
    return total ? this.addRates(total) : this.poolUnits([...this.units.ids.keys()]);
  }

  /** Derives the rates from the summed counts, so they are never a mean of the units' rates. */
  poolUnits(units: readonly number[]): MetricScore {
    const unitCounts = units.map((unit) => this.getCounts(unit));
    return this.addRates(sumCounts(unitCounts, this.metric.counts));
  }

  addRates(counts: Counts): MetricScore {
    const rates = this.metric.rates.map((rate) => [rate.key, rate.compute(counts)] as const);
    const errorRate = computeRatio(counts.errors, counts.referenceLength);
    return { ...counts, errorRate, ...Object.fromEntries(rates) };
  }
}

/** Returns `compute` with its result for each metric stored in the cache of the evaluation. */
export function cachePerMetric<Result>(
  compute: (evaluation: Evaluation, metric: Metric) => Result,
): (evaluation: Evaluation, metric: Metric) => Result {
  const getCache = cachePerOwner<Evaluation, ResultCache>(() => new ResultCache());
  return (evaluation, metric) =>
    getCache(evaluation).getOrCompute(metric, () => compute(evaluation, metric));
}

/** Returns the scores of each system. `evaluation` must meet the requirements of `metric`. */
export const getMetricScores = cachePerMetric((evaluation, metric) =>
  evaluation.systems.map((_, systemIndex) => new MetricScores(evaluation, metric, systemIndex)),
);
