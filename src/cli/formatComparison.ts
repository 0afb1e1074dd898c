import {
  ERROR_KIND_LABELS,
  getMetric,
  type Comparison,
  type Interval,
  type PairComparison,
  type Resampling,
  type ExplicitSettings,
} from '../core/index.ts';
import { describeSettings, formatPercent, formatTable } from './terminal.ts';

const MAX_SHOWN_UTTERANCES = 10;

export function formatComparison(
  { metric, systems, pairs, resampling }: Comparison,
  settings: Pick<ExplicitSettings, 'unit'>,
  withDetails: boolean,
): string {
  const rateName = getMetric(metric).getHeadings(settings).errorRate;
  const ratesTable = formatTable([
    ['System', rateName, '95% interval', 'Errors', 'Length'],
    ...systems.map(({ name, errorRate, interval, errors, referenceLength }) => [
      name,
      formatPercent(errorRate),
      formatInterval(interval, formatPercent),
      formatCount(errors),
      formatCount(referenceLength),
    ]),
  ]);
  const testsTable = formatTable([
    ['Difference', 'Points', '95% interval', 'MAPSSWE', 'McNemar', 'Sign', 'Wilcoxon'],
    ...pairs.map(createTestsRow),
  ]);
  return [
    ratesTable,
    pairs.map(({ verdict }) => verdict).join('\n'),
    `${testsTable}\n${formatResampling(resampling, pairs.length)}`,
    ...(withDetails ? pairs.flatMap(formatPairDetails) : []),
    describeSettings(settings),
  ].join('\n\n');
}

/** A fractional `count`, such as seconds, has two decimals. */
export function formatCount(count: number): string {
  return count.toFixed(Number.isInteger(count) ? 0 : 2);
}

function formatInterval(interval: Interval | null, formatRate: (rate: number) => string): string {
  return interval ? `${formatRate(interval.low)} to ${formatRate(interval.high)}` : 'n/a';
}

function formatPoints(difference: number | null): string {
  return difference === null
    ? 'n/a'
    : `${difference > 0 ? '+' : ''}${(100 * difference).toFixed(2)}`;
}

function createTestsRow({ first, second, difference, interval, tests }: PairComparison): string[] {
  const pValues = [tests.mapsswe, tests.mcNemar, tests.sign, tests.wilcoxon].map(({ adjustedP }) =>
    adjustedP < 0.001 ? 'p<0.001' : `p=${adjustedP.toFixed(3)}`,
  );
  return [
    `${first} - ${second}`,
    formatPoints(difference),
    formatInterval(interval, formatPoints),
    ...pValues,
  ];
}

function formatResampling({ unit, groups, blockLength }: Resampling, pairCount: number): string {
  const blockLengthNote = blockLength === undefined ? '' : ` of ${blockLength} reference tokens`;
  const correctionNote =
    pairCount > 1 ? ` p-values are Holm-corrected for ${pairCount} pairs.` : '';
  return `Intervals, sign and Wilcoxon are over ${groups} ${unit}${groups === 1 ? '' : 's'}${blockLengthNote}.${correctionNote}`;
}

function formatPairDetails({ first, second, kinds, mostChanged }: PairComparison): string[] {
  const kindRows = kinds.map(({ kind, firstErrors, secondErrors, difference }) => [
    ERROR_KIND_LABELS[kind],
    firstErrors,
    secondErrors,
    formatPoints(difference),
  ]);
  const utteranceRows = mostChanged
    .slice(0, MAX_SHOWN_UTTERANCES)
    .map(({ id, firstErrors, secondErrors }) => [
      id,
      formatCount(firstErrors),
      formatCount(secondErrors),
    ]);
  const tables = [
    [['Errors by kind', first, second, 'Points'], ...kindRows],
    [['Errors where most changed', first, second], ...utteranceRows],
  ];
  return tables.filter((rows) => rows.length > 1).map((rows) => formatTable(rows));
}
