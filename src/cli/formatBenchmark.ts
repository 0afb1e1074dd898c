import { getMetric, type BenchmarkResult, type Interval } from '../core/index.ts';
import { formatTable, describeSettings } from '../node/text/layout.ts';

type Row = (string | number)[];

const MISSING = '-';

/** Returns the heading, then a row for each system. */
export function createBenchmarkTable({ testSets, systems }: BenchmarkResult): Row[] {
  const hasAverage = testSets.length > 1;
  const hasRtfx = systems.some(({ rtfx }) => rtfx !== null);
  const heading = [
    'System',
    'Rank',
    ...(hasAverage ? ['Average'] : []),
    ...testSets.map(({ name }) => name),
  ];
  const rows = systems.map(({ name, rank, average, interval, results, rtfx }) => [
    name,
    rank ?? MISSING,
    ...(hasAverage ? [formatRate(average, interval)] : []),
    ...testSets.map((testSet) => {
      const cell = results[testSet.name];
      return cell ? formatRate(cell.errorRate, cell.interval) : 'missing';
    }),
    ...(hasRtfx ? [rtfx?.toFixed(1) ?? MISSING] : []),
  ]);
  return [[...heading, ...(hasRtfx ? ['RTFx'] : [])], ...rows];
}

export function formatBenchmark(result: BenchmarkResult): string {
  const { metric, settings, baseline } = result;
  const rateName = getMetric(metric).getHeadings(settings).errorRate;
  const tables = [
    `${rateName} in %, with 95% intervals`,
    formatTable(createBenchmarkTable(result)),
  ];
  if (baseline) {
    const rows = baseline.comparisons.map((comparison) => [
      comparison.system,
      comparison.testSet,
      comparison.better === null ? 'could be chance' : comparison.isRegression ? 'WORSE' : 'better',
      formatRate(comparison.baselineErrorRate, null),
      formatRate(comparison.difference, comparison.interval),
      comparison.tests.mapsswe.adjustedP.toPrecision(2),
    ]);
    const missingRows = baseline.missing.map(({ system, testSet }) => [system, testSet, 'missing']);
    const heading = [
      'System',
      'Test set',
      `Against ${baseline.path}`,
      'Baseline',
      'Change',
      'Corrected p',
    ];
    tables.push(formatTable([heading, ...rows, ...missingRows], 3));
  }
  return [...tables, describeSettings(settings)].join('\n\n');
}

function formatRate(rate: number | null, interval: Interval | null): string {
  if (rate === null) {
    return MISSING;
  }
  const bounds = interval && [interval.low, interval.high].map((bound) => (100 * bound).toFixed(1));
  return `${(100 * rate).toFixed(2)}${bounds ? ` [${bounds.join(', ')}]` : ''}`;
}
