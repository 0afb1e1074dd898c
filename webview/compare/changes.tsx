import type { VNode } from 'preact';
import type { ChangedUnitRow, ChangedWordsRow } from '../../src/protocol/report.ts';
import { capitalizeText, formatCountWithNoun, formatPoints, formatSigned } from '../format.ts';
import { BarChart } from '../parts/barChart.tsx';
import { COLOURS } from '../parts/chart.tsx';
import { createErrorPatternDestination, type ErrorPattern } from '../parts/destinations.ts';
import { Columns, Section } from '../parts/layout.tsx';
import { ListTable } from '../parts/listTable.tsx';
import { DestinationLink, Table, type TableColumn } from '../parts/table.tsx';
import { useReport, createWorstFirstSort, type Destination } from '../viewState.ts';
import type { PairProps } from './significance.tsx';

export function Changes({
  pair,
  systems,
  indices,
}: PairProps & { readonly indices: { first: number; second: number } }): VNode {
  const { totals, navigate } = useReport();
  const { unit, countsAlignmentErrors } = totals.metric;
  const unitsTitle = `${capitalizeText(unit)}s that changed`;
  const { first, second, kinds, wins } = pair;
  const createWinsDestination = (side: number): Destination => {
    const [better, worse] = [systems[side], systems[1 - side]];
    return {
      filter: { type: 'changed', better: better.key, worse: worse.key },
      filterLabel: `${better.name} has fewer errors than ${worse.name}`,
      sort: createWorstFirstSort(worse.key),
    };
  };
  function createCountColumns<Row>(
    getCounts: (row: Row) => readonly number[],
    getDestination: (row: Row, side: number) => Destination,
  ): TableColumn<Row>[] {
    return [
      ...systems.map(({ name }, side): TableColumn<Row> => ({
        title: name,
        exportTitle: `Count in ${name}`,
        getValue: (row) => getCounts(row)[side],
        getDestination: (row) => (getCounts(row)[side] > 0 ? getDestination(row, side) : undefined),
      })),
      {
        title: 'Difference',
        description: `${first} − ${second}`,
        getValue: (row) => getCounts(row)[0] - getCounts(row)[1],
        format: (difference) => formatSigned(difference, Number.isInteger(difference) ? 0 : 2),
      },
    ];
  }
  const createSystemErrorDestination = (errorPattern: ErrorPattern, side: number): Destination =>
    createErrorPatternDestination([systems[side]], errorPattern);
  type Kind = (typeof kinds)[number];
  const getErrorCounts = (row: Kind): number[] => [row.firstErrors, row.secondErrors];
  const createUtteranceDestination = ({ counts, utteranceId }: ChangedUnitRow): Destination => ({
    ...createWinsDestination(Number(counts[1] < counts[0])),
    selectedId: utteranceId,
  });
  return (
    <>
      {countsAlignmentErrors && (
        <Section
          title="Kinds that make the difference"
          note={`The points add up to the difference in ${totals.rateName}.`}
        >
          <Columns>
            <Table
              name="Difference by kind"
              rows={kinds}
              columns={[
                {
                  title: 'Kind',
                  getValue: ({ label }) => label,
                  getDestination: (row) => createErrorPatternDestination(systems, row),
                },
                ...createCountColumns<Kind>(getErrorCounts, createSystemErrorDestination),
                {
                  title: 'Points',
                  exportTitle: 'Rate difference',
                  getValue: ({ difference }) => difference,
                  format: formatPoints,
                },
              ]}
            />
            {kinds.some(({ difference }) => difference) && (
              <BarChart
                label="The difference by kind of error"
                axisLabel={`${first} − ${second} (points)`}
                legend={systems.map(({ name }, side) => ({
                  label: `${name} better`,
                  colour: side ? COLOURS.second : COLOURS.first,
                }))}
                bars={kinds.map((row) => ({
                  label: row.label,
                  value: 100 * (row.difference ?? 0),
                  colour: row.firstErrors < row.secondErrors ? COLOURS.first : COLOURS.second,
                  onSelect: () => navigate(createErrorPatternDestination(systems, row)),
                }))}
              />
            )}
          </Columns>
        </Section>
      )}
      <Columns>
        <Section
          title={unitsTitle}
          note={
            <>
              <bdi>{first}</bdi> has fewer errors in{' '}
              <DestinationLink to={createWinsDestination(0)}>
                {formatCountWithNoun(wins[0], unit)}
              </DestinationLink>
              , and <bdi>{second}</bdi> in{' '}
              <DestinationLink to={createWinsDestination(1)}>
                {formatCountWithNoun(wins[1], unit)}
              </DestinationLink>
              .
            </>
          }
        >
          <ListTable
            name={unitsTitle}
            address={{ type: 'changedUnits', ...indices, metric: totals.metric.name }}
            columns={[
              {
                title: capitalizeText(unit),
                getValue: ({ id }) => id,
                getDestination: createUtteranceDestination,
              },
              ...createCountColumns<ChangedUnitRow>(
                ({ counts }) => counts,
                createUtteranceDestination,
              ),
            ]}
          />
        </Section>
        {countsAlignmentErrors && (
          <Section
            title="Words that changed"
            note="Mistakes that one makes more often than the other."
          >
            <ListTable
              name="Words that changed"
              address={{ type: 'changedWords', ...indices }}
              columns={[
                { title: 'Said', getValue: ({ reference }) => reference || null },
                { title: 'Heard', getValue: ({ hypothesis }) => hypothesis || null },
                { title: 'Kind', getValue: ({ label }) => label },
                ...createCountColumns<ChangedWordsRow>(
                  ({ counts }) => counts,
                  createSystemErrorDestination,
                ),
              ]}
            />
          </Section>
        )}
      </Columns>
    </>
  );
}
