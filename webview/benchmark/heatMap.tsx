import type { VNode } from 'preact';
import type { BenchmarkSummary } from '../../src/protocol/report.ts';
import { useConnection } from '../data/connection.ts';
import { formatDecimal, formatInterval, formatPercent } from '../format.ts';
import { Section } from '../parts/layout.tsx';
import { Table, type TableColumn } from '../parts/table.tsx';

type SystemRow = BenchmarkSummary['systems'][number];

const AVERAGE_COLUMN: TableColumn<SystemRow> = {
  title: 'Average',
  getValue: ({ average }) => average,
  format: formatPercent,
};

const RTFX_COLUMN: TableColumn<SystemRow> = {
  title: 'RTFx',
  description: 'Seconds of audio per second of decoding',
  getValue: ({ rtfx }) => rtfx,
  format: (rtfx) => formatDecimal(rtfx, 1),
};

export function HeatMap({ summary }: { readonly summary: BenchmarkSummary }): VNode {
  const { source, runAction } = useConnection();
  const { systems, testSets, rateName } = summary;
  const createSetColumn = (testSet: string): TableColumn<SystemRow> => {
    const rates = systems.flatMap(({ results }) => results[testSet]?.errorRate ?? []);
    const minRate = Math.min(...rates);
    const rateRange = Math.max(...rates) - minRate || 1;
    return {
      title: testSet,
      getValue: ({ results }) => results[testSet]?.errorRate ?? null,
      renderCell({ name, results }) {
        const cell = results[testSet];
        if (!cell) {
          return <span class="quiet">missing</span>;
        }
        return (
          <button
            class="lead heat"
            style={{ '--heat': ((cell.errorRate ?? minRate) - minRate) / rateRange }}
            title={`Open ${name} on ${testSet}. 95% interval: ${formatInterval(cell.interval, formatPercent)}`}
            onClick={() => runAction(source.editor?.openBenchmarkCell(name, testSet))}
          >
            {formatPercent(cell.errorRate)}
          </button>
        );
      },
    };
  };
  const columns: TableColumn<SystemRow>[] = [
    { title: 'System', getValue: ({ name }) => name },
    { title: 'Rank', getValue: ({ rank }) => rank },
    ...(testSets.length > 1 ? [AVERAGE_COLUMN] : []),
    ...testSets.map(({ name }) => createSetColumn(name)),
    ...(systems.some(({ rtfx }) => rtfx !== null) ? [RTFX_COLUMN] : []),
  ];
  const note = `${rateName} of each system on each test set. A stronger colour is worse within its column. A cell opens its decode.`;
  return (
    <Section title="Systems by test sets" note={note}>
      <Table name="Benchmark" rows={systems} columns={columns} initialRowCount={Infinity} />
    </Section>
  );
}
