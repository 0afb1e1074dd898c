import type {
  FusionTotals,
  Interval,
  Intervals,
  ListOracle,
  Totals,
} from '../../src/protocol/report.ts';
import { createErrorsDestination } from '../parts/destinations.ts';
import { createWorstFirstSort, type Destination } from '../viewState.ts';

const COMPONENT_COLOURS = ['var(--substitution)', 'var(--deletion)', 'var(--insertion)'];

export interface ErrorComponent {
  readonly measure: string;
  readonly title: string;
  readonly colour: string;
}

/** Returns the counts of `metric` that sum to its errors. */
export function listErrorComponents(metric: Totals['metric']): ErrorComponent[] {
  return metric.counts
    .filter(({ isErrorComponent }) => isErrorComponent)
    .map(({ key, heading = key }, index) => ({
      measure: key,
      title: heading,
      colour: COMPONENT_COLOURS[index % COMPONENT_COLOURS.length],
    }));
}

/** A system, the fusion or an oracle. */
export interface ScoreRow {
  readonly name: string;
  readonly counts: Readonly<Partial<Record<string, number | null>>>;
  readonly interval?: Interval | null;
  /** An oracle selects words using the reference, so its error rate is a lower bound. */
  readonly isOracle?: boolean;
  getDestination(measure?: string): Destination | undefined;
}

export function createScoreRows(
  totals: Totals,
  intervals?: Intervals | null,
  fusion?: FusionTotals | null,
  listOracles: readonly ListOracle[] = [],
): ScoreRow[] {
  const rows = totals.systems.map((system, index): ScoreRow => ({
    name: system.name,
    counts: system.counts ?? {},
    interval: intervals?.intervals[index],
    getDestination: (measure) => createErrorsDestination(system, measure),
  }));
  if (fusion?.counts) {
    rows.push({
      name: 'Fusion',
      counts: { ...fusion.counts },
      interval: fusion.interval,
      getDestination: (measure) =>
        createErrorsDestination({ name: 'the fusion', key: 'fusion' }, measure),
    });
    rows.push({
      name: 'Oracle fusion',
      counts: { errorRate: fusion.oracleErrorRate, errors: fusion.oracleErrors ?? undefined },
      interval: fusion.oracleInterval,
      isOracle: true,
      getDestination: () => ({ sort: createWorstFirstSort('oracle') }),
    });
  }
  for (const { name, entries, counts } of listOracles) {
    rows.push({
      name: `${name}, ${entries}-best oracle`,
      counts: { ...counts },
      isOracle: true,
      getDestination: () => undefined,
    });
  }
  return rows;
}
