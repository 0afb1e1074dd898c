import type { VNode } from 'preact';
import type { CauseRow } from '../../src/protocol/report.ts';
import { useQuery } from '../data/useQuery.ts';
import { quoteText } from '../format.ts';
import { BarChart } from '../parts/barChart.tsx';
import { COLOURS } from '../parts/chart.tsx';
import { Columns, Section } from '../parts/layout.tsx';
import { Table } from '../parts/table.tsx';
import { LoadingIndicator } from '../status.tsx';
import { useReport, type Destination } from '../viewState.ts';
import { Flags } from './flags.tsx';

export function Causes(): VNode {
  const { totals, navigate } = useReport();
  const query = useQuery('getConfidenceSummary');
  if (!query.value) {
    return <LoadingIndicator task="Predicting causes" query={query} />;
  }
  const { causes, flags, lowConfidenceThreshold, source } = query.value;
  const [{ name }] = totals.systems;
  const createDestination = ({ cause }: CauseRow): Destination => ({
    filter: { type: 'confidence', low: 0, high: lowConfidenceThreshold, cause },
    filterLabel: `Predicted wrong in ${name}, likeliest cause ${quoteText(cause)}`,
  });
  const note = `The ${totals.tokenNoun}s of ${name} that the model takes for wrong, by likeliest cause. It does not see the reference.`;
  return (
    <>
      <Flags rows={flags} />
      <Section title="Predicted causes" note={source.reason ?? note}>
        {source.reason === undefined && (
          <Columns>
            <Table
              name="Predicted causes"
              rows={causes}
              columns={[
                {
                  title: 'Likeliest cause',
                  getValue: ({ cause }) => cause,
                  getDestination: createDestination,
                },
                {
                  title: 'Predicted wrong',
                  getValue: ({ words }) => words,
                  getDestination: createDestination,
                },
                {
                  title: 'Of those, observed wrong',
                  getValue: ({ wrongWords }) => wrongWords,
                  isHidden: totals.referenceFile === null,
                },
              ]}
            />
            {causes.length > 0 && (
              <BarChart
                label="Words predicted wrong, by likeliest cause"
                axisLabel="Predicted wrong"
                bars={causes.map((row) => ({
                  label: row.cause,
                  value: row.words,
                  colour: COLOURS.second,
                  onSelect: () => navigate(createDestination(row)),
                }))}
              />
            )}
          </Columns>
        )}
      </Section>
    </>
  );
}
