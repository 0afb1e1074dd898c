import {
  getRateName,
  getMetric,
  WORD_ERROR_RATE,
  type ScoreResult,
  type SystemScore,
  type UtteranceScore,
  type Metric,
} from '../core/index.ts';
import { formatAlignment } from './formatAlignment.ts';
import { formatCount } from './formatComparison.ts';
import { formatErrorKinds } from './formatErrorKinds.ts';
import { formatDecimal, describeSettings, formatPercent, formatTable } from './terminal.ts';

const MAX_SHOWN_DETAILS = 20;

type NamedResult = Pick<SystemScore, 'name' | 'errorRate' | 'breakdowns'>;

/** The totals come last, so that they remain visible in the terminal. */
export function formatScoreResult({
  settings,
  systems,
  referencePairs,
  suspects,
}: ScoreResult): string {
  const totalsRows = createTotalsRows(WORD_ERROR_RATE, settings, systems);
  const metricTables = Object.keys(systems[0].metrics ?? {})
    .filter((metricName) => metricName !== WORD_ERROR_RATE.name)
    .flatMap((metricName) => {
      const metric = getMetric(metricName);
      const results = systems.map(({ name, metrics }) => ({ ...metrics![metricName], name }));
      return [
        ...formatBreakdownTables(results, `${metric.getHeadings(settings).errorRate} by `),
        ...results.flatMap((result) => formatDetailTable(metric, result)),
        formatTable(createTotalsRows(metric, settings, results)),
      ];
    });
  return [
    ...systems.flatMap(({ name, utterances = [], worst = [] }) =>
      [...utterances, ...worst].map((utterance) => formatUtterance(name, utterance)),
    ),
    ...formatErrorKinds(systems, getRateName(settings)),
    ...formatBreakdownTables(systems, ''),
    ...(suspects ? [formatSuspects(suspects)] : []),
    ...formatReferenceTables(systems, referencePairs),
    // A reference of speaker turns has no words.
    ...(systems[0].referenceLength === 0 && metricTables.length > 0
      ? []
      : [formatTable(appendConfidenceColumns(totalsRows, systems))]),
    ...metricTables,
    ...systems.flatMap(formatListErrors),
    describeSettings(settings),
  ].join('\n\n');
}

/** Returns the heading, then a row for each of `results`. */
function createTotalsRows(
  metric: Metric,
  settings: ScoreResult['settings'],
  results: readonly NamedResult[],
): string[][] {
  const headings = metric.getHeadings(settings);
  const counts = [
    { key: 'errors', heading: 'Errors' },
    { key: 'referenceLength', heading: headings.referenceLength },
    ...metric.counts.flatMap(({ key, heading }) => (heading ? { key, heading } : [])),
  ];
  const rows = results.map((result) => [
    result.name,
    formatPercent(result.errorRate),
    ...counts.map(({ key }) => formatCount(Reflect.get(result, key) as number)),
    ...metric.rates.map(({ key }) => formatPercent(Reflect.get(result, key) as number | null)),
  ]);
  const otherHeadings = [...counts, ...metric.rates].map(({ heading }) => heading);
  return [['System', headings.errorRate, ...otherHeadings], ...rows];
}

function formatDetailTable({ detailTable }: Metric, result: NamedResult): string[] {
  const rows = (detailTable ? Reflect.get(result, detailTable.key) : []) as never[];
  if (!detailTable || rows.length === 0) {
    return [];
  }
  const cells = rows
    .slice(0, MAX_SHOWN_DETAILS)
    .map((row) =>
      detailTable
        .getCells(row)
        .map((cell) => (typeof cell === 'object' ? formatPercent(cell.rate) : cell)),
    );
  const note =
    rows.length > cells.length
      ? `, the first ${cells.length} of ${rows.length} (all are in --json)`
      : '';
  return [
    `${result.name}${note}\n${formatTable([detailTable.headings, ...cells], detailTable.textColumnCount)}`,
  ];
}

function formatReferenceTables(
  systems: readonly SystemScore[],
  pairs: ScoreResult['referencePairs'],
): string[] {
  if (!pairs) {
    return [];
  }
  const pairRows = pairs.map(({ reference, other, errorRate }) => [
    reference,
    other,
    formatPercent(errorRate),
  ]);
  const systemRows = systems[0].references!.map(({ reference }, index) => [
    reference,
    ...systems.map(({ references }) => formatPercent(references![index].errorRate)),
  ]);
  return [
    formatTable([['Reference', 'Other reference', 'Disagreement'], ...pairRows], 2),
    formatTable([['Reference alone', ...systems.map(({ name }) => name)], ...systemRows]),
  ];
}

function formatSuspects(suspects: NonNullable<ScoreResult['suspects']>): string {
  const lines = suspects.map(
    ({ utterance, reference, hypothesis }) =>
      `${utterance}: "${reference}", but every system has "${hypothesis}"`,
  );
  return [`Suspected faults of the reference: ${suspects.length}`, ...lines].join('\n');
}

function appendConfidenceColumns(rows: string[][], systems: readonly SystemScore[]): string[][] {
  if (systems.every(({ nce }) => nce === null)) {
    return rows;
  }
  const cells = systems.map(({ nce, eer }) => [formatDecimal(nce, 3), formatPercent(eer)]);
  return [['NCE', 'EER'], ...cells].map((rowCells, index) => [...rows[index], ...rowCells]);
}

function formatListErrors({ name, list }: SystemScore): string[] {
  if (!list) {
    return [];
  }
  const rates = `oracle ${formatPercent(list.oracle.errorRate)}, all entries ${formatPercent(list.allEntries.errorRate)}`;
  return [`${name}, lists of up to ${list.entries} in ${list.path}: ${rates}`];
}

function formatBreakdownTables(systems: readonly NamedResult[], headingPrefix: string): string[] {
  return (systems[0].breakdowns ?? []).map(({ name, groups, note }, breakdownIndex) => {
    const rows = groups.map(({ value, utteranceCount, referenceLength }, groupIndex) => [
      value ?? '(none)',
      utteranceCount,
      formatCount(referenceLength),
      ...systems.map((system) =>
        formatPercent(system.breakdowns?.[breakdownIndex].groups[groupIndex].errorRate ?? null),
      ),
    ]);
    const table = formatTable([
      [headingPrefix + name, 'Utterances', 'Length', ...systems.map((system) => system.name)],
      ...rows,
    ]);
    return note ? `${table}\n${note}` : table;
  });
}

function formatUtterance(systemName: string, utterance: UtteranceScore): string {
  const { id, errors, referenceLength, errorRate, substitutions, deletions, insertions } =
    utterance;
  const counts = `${errors}/${referenceLength}, ${substitutions} S ${deletions} D ${insertions} I`;
  return `${systemName}  ${id}  ${formatPercent(errorRate)} (${counts})\n${formatAlignment(utterance.alignment)}`;
}
