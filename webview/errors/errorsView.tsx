import type { VNode } from 'preact';
import type { ConfusionRow, ErrorSummary, ConfusionListName } from '../../src/protocol/report.ts';
import { useQuery } from '../data/useQuery.ts';
import { formatPercent } from '../format.ts';
import { BarChart } from '../parts/barChart.tsx';
import { createErrorPatternDestination } from '../parts/destinations.ts';
import { Columns, Section } from '../parts/layout.tsx';
import { ListTable } from '../parts/listTable.tsx';
import { SystemDropdown, useSystemIndex } from '../parts/systemDropdown.tsx';
import { Table, type TableColumn } from '../parts/table.tsx';
import { MissingInputNotice, LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { Causes } from './causes.tsx';
import { MeaningErrors } from './meaningErrors.tsx';
import { MissedWords } from './missedWords.tsx';

export function ErrorsView(): VNode {
  const { totals } = useReport();
  const index = useSystemIndex();
  if (totals.referenceFile === null) {
    return (
      <>
        <MissingInputNotice input="reference">
          Confusions and kinds of error are observed against a reference.
        </MissingInputNotice>
        <Causes />
      </>
    );
  }
  return (
    <>
      <SystemDropdown />
      <SystemErrors key={index} index={index} />
    </>
  );
}

function SystemErrors({ index }: { readonly index: number }): VNode {
  const query = useQuery('getErrorSummary', index);
  if (!query.value) {
    return <LoadingIndicator task="Sorting errors" query={query} />;
  }
  return (
    <>
      <MeaningErrors index={index} summary={query.value} />
      <ObservedErrors index={index} summary={query.value} />
      <MissedWords index={index} />
      {index === 0 && <Causes />}
    </>
  );
}

function ObservedErrors({ index, summary }: { index: number; summary: ErrorSummary }): VNode {
  const { totals, navigate } = useReport();
  const system = totals.systems[index];
  const { kinds } = summary;
  const renderList = (
    title: string,
    type: ConfusionListName,
    wordColumns: TableColumn<ConfusionRow>[],
  ): VNode => (
    <Section title={title}>
      <ListTable
        name={`${title} of ${system.name}`}
        address={{ type, system: index }}
        columns={[
          ...wordColumns.map((column) => ({
            ...column,
            getDestination: (row: ConfusionRow) => createErrorPatternDestination([system], row),
          })),
          { title: 'Kind', getValue: ({ label }) => label },
          {
            title: 'Times',
            getValue: ({ count }) => count,
            getDestination: (row) => createErrorPatternDestination([system], row),
          },
        ]}
      />
    </Section>
  );
  const referenceColumn: TableColumn<ConfusionRow> = {
    title: 'Said',
    getValue: ({ reference }) => reference,
  };
  const hypothesisColumn: TableColumn<ConfusionRow> = {
    title: 'Heard',
    getValue: ({ hypothesis }) => hypothesis,
  };
  return (
    <>
      <Section
        title="Kinds of error"
        note={`Observed against the reference. The kinds add up to the ${totals.rateName}.`}
      >
        <Columns>
          <Table
            name={`Kinds of error of ${system.name}`}
            rows={kinds}
            columns={[
              {
                title: 'Kind',
                getValue: ({ label }) => label,
                getDestination: (row) => createErrorPatternDestination([system], row),
              },
              {
                title: 'Changes the meaning',
                getValue: ({ changesMeaning }) => (changesMeaning ? 'yes' : ''),
              },
              {
                title: 'Errors',
                getValue: ({ errors }) => errors,
                getDestination: (row) => createErrorPatternDestination([system], row),
              },
              {
                title: `Adds to ${totals.rateName}`,
                getValue: ({ errorRate }) => errorRate,
                format: formatPercent,
              },
              { title: 'Utterances', getValue: ({ utterances }) => utterances },
            ]}
          />
          {kinds.length > 0 && (
            <BarChart
              label={`Errors of ${system.name} by kind`}
              axisLabel="Errors"
              bars={kinds.map((row) => ({
                label: row.label,
                value: row.errors,
                onSelect: () => navigate(createErrorPatternDestination([system], row)),
              }))}
            />
          )}
        </Columns>
      </Section>
      <Columns>
        {renderList('Confusions', 'confusions', [referenceColumn, hypothesisColumn])}
        {renderList('Deletions', 'deletions', [referenceColumn])}
        {renderList('Insertions', 'insertions', [hypothesisColumn])}
      </Columns>
    </>
  );
}
