import type { VNode } from 'preact';
import type { DetailRow } from '../../src/protocol/report.ts';
import { useQuery } from '../data/useQuery.ts';
import { formatCount, formatPercent } from '../format.ts';
import { Section } from '../parts/layout.tsx';
import { SystemDropdown, useSystemIndex } from '../parts/systemDropdown.tsx';
import { Table, type TableColumn } from '../parts/table.tsx';
import { LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';

/** The selected metric's list for one system, such as its speaker mapping. */
export function MetricDetails(): VNode | null {
  const { metric, rateName, systems } = useReport().totals;
  const systemIndex = useSystemIndex();
  const query = useQuery('getMetricDetails', metric.name, systemIndex);
  if (query.value === undefined) {
    return <LoadingIndicator task="Listing" query={query} />;
  }
  if (query.value === null) {
    return null;
  }
  const { title, headings, rows } = query.value;
  const columns = headings.map((heading, index): TableColumn<DetailRow> => ({
    title: heading,
    getValue: ({ [index]: cell }) => (typeof cell === 'object' ? cell.rate : cell),
    format: typeof rows[0]?.[index] === 'object' ? formatPercent : formatCount,
  }));
  return (
    <Section title={title}>
      <SystemDropdown />
      <Table
        name={`${title} of ${systems[systemIndex].name}, ${rateName}`}
        columns={columns}
        rows={rows}
      />
    </Section>
  );
}
