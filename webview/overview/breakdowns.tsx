import type { VNode } from 'preact';
import type { BreakdownRates, GroupRates } from '../../src/protocol/report.ts';
import { formatPercent } from '../format.ts';
import { BarChart } from '../parts/barChart.tsx';
import { COLOURS } from '../parts/chart.tsx';
import { Columns, Section } from '../parts/layout.tsx';
import { DestinationLink, Table, type TableColumn } from '../parts/table.tsx';
import { useReport, createWorstFirstSort, type Destination } from '../viewState.ts';

const MAX_CHARTED_GROUPS = 12;

const getGroupName = ({ value }: GroupRates): string => value ?? '(none)';

export function Breakdowns({
  breakdowns,
}: {
  readonly breakdowns: readonly BreakdownRates[];
}): VNode {
  if (breakdowns.length === 0) {
    return (
      <p class="quiet">
        For rates by speaker or condition, add an utt2spk file or a table of conditions.
      </p>
    );
  }
  return (
    <>
      {breakdowns.map((breakdown) => (
        <Breakdown key={breakdown.name} {...breakdown} />
      ))}
    </>
  );
}

function Breakdown({ name, groups, note }: BreakdownRates): VNode {
  const { totals, navigate } = useReport();
  const { systems, rateName } = totals;
  const [openedSystem] = systems;
  const rows = groups.toSorted((a, b) => (b.rates[0] ?? -1) - (a.rates[0] ?? -1));
  const createDestination = (group: GroupRates, key = openedSystem.key): Destination => ({
    filter: { type: 'group', breakdown: name, value: group.value, metric: totals.metric.name },
    filterLabel: `${name}: ${getGroupName(group)}`,
    sort: createWorstFirstSort(key),
  });
  const columns: TableColumn<GroupRates>[] = [
    { title: name, getValue: getGroupName, getDestination: (group) => createDestination(group) },
    { title: 'Utterances', getValue: ({ utterances }) => utterances },
    { title: 'Reference length', getValue: ({ words }) => words, isHidden: true },
    ...systems.map((system, index): TableColumn<GroupRates> => ({
      title: system.name,
      exportTitle: `${rateName} of ${system.name}`,
      getValue: ({ rates }) => rates[index],
      format: (rate) => formatPercent(rate, 1),
      getDestination: (group) => createDestination(group, system.key),
    })),
  ];
  const overallRate = openedSystem.counts?.errorRate ?? 0;
  return (
    <Section title={`By ${name}`} note={note}>
      <p>
        Worst for <bdi>{openedSystem.name}</bdi>:{' '}
        <DestinationLink to={createDestination(rows[0])}>
          <bdi>{getGroupName(rows[0])}</bdi>
        </DestinationLink>
        , at {formatPercent(rows[0].rates[0], 1)} against {formatPercent(overallRate, 1)} overall.
      </p>
      <Columns>
        <Table name={`${rateName} by ${name}`} rows={rows} columns={columns} />
        <BarChart
          label={`${rateName} of ${openedSystem.name} by ${name}, worst first`}
          axisLabel={`${rateName} (%)`}
          legend={[
            { label: openedSystem.name, colour: COLOURS.first },
            { label: 'overall', colour: 'currentColor', shape: 'dashed' },
          ]}
          referenceValue={100 * overallRate}
          bars={rows.slice(0, MAX_CHARTED_GROUPS).map((group) => ({
            label: getGroupName(group),
            value: 100 * (group.rates[0] ?? 0),
            onSelect: () => navigate(createDestination(group)),
          }))}
        />
      </Columns>
    </Section>
  );
}
