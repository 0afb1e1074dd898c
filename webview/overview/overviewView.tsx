import type { VNode } from 'preact';
import { ReviewQueue } from '../confidence/reviewQueue.tsx';
import { useQuery } from '../data/useQuery.ts';
import { Decomposition } from '../diversity/decomposition.tsx';
import { MetricDropdown, MetricScope } from '../metricScope.tsx';
import { Section } from '../parts/layout.tsx';
import { Table } from '../parts/table.tsx';
import { Warning, MissingInputNotice, LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { Breakdowns } from './breakdowns.tsx';
import { CoverageNotes } from './coverageNotes.tsx';
import { MetricDetails } from './metricDetails.tsx';
import { Scores } from './scores.tsx';

export function OverviewView(): VNode {
  const { referenceFile, settings, inputs, metricOptions } = useReport().totals;
  return (
    <>
      {referenceFile === null ? (
        <WithoutReference />
      ) : (
        <>
          {metricOptions.length > 1 && (
            <div class="choices">
              <MetricDropdown />
            </div>
          )}
          <MetricScope>
            <WithReference />
          </MetricScope>
        </>
      )}
      <Section title="Inputs">
        <ul class="inputs quiet">
          {inputs.map(({ text, reasons }, index) => (
            <li key={index} title={reasons}>
              {text}
            </li>
          ))}
        </ul>
      </Section>
      <p class="quiet settings">
        Settings: {settings.map(([name, value]) => `${name} ${value}`).join(', ')}.
      </p>
    </>
  );
}

/** The worker replies in request order, so the fastest queries are sent first. */
function WithReference(): VNode {
  const { metric } = useReport().totals;
  const breakdownsQuery = useQuery('getBreakdowns', metric.name);
  const intervalsQuery = useQuery('getIntervals', metric.name);
  const fusionQuery = useQuery('getFusionTotals');
  const listOraclesQuery = useQuery('getListOracles');
  // The fusion and the oracles are scored only by their alignment with the reference.
  const fusionProps = metric.countsAlignmentErrors
    ? { fusion: fusionQuery, listOracles: listOraclesQuery }
    : {};
  return (
    <>
      <Scores intervals={intervalsQuery} {...fusionProps} />
      {!metric.countsAlignmentErrors && <MetricDetails />}
      {breakdownsQuery.value ? (
        <Breakdowns breakdowns={breakdownsQuery.value} />
      ) : (
        <LoadingIndicator task="Grouping" query={breakdownsQuery} />
      )}
    </>
  );
}

function WithoutReference(): VNode {
  const { totals } = useReport();
  const summaryQuery = useQuery('getConfidenceSummary');
  const fusionQuery = useQuery('getFusionTotals');
  return (
    <>
      <MissingInputNotice input="reference">
        Without a reference no error is observed: what follows is predicted.
      </MissingInputNotice>
      {summaryQuery.value?.source.caveat && <Warning>{summaryQuery.value.source.caveat}</Warning>}
      {summaryQuery.value ? (
        <ReviewQueue summary={summaryQuery.value} />
      ) : (
        <LoadingIndicator task="Scoring words" query={summaryQuery} />
      )}
      <Section title="Systems">
        <Table
          name="Systems"
          rows={totals.systems}
          columns={[
            { title: 'System', getValue: ({ name }) => name },
            { title: 'File', getValue: ({ file }) => file },
            { title: 'Length', getValue: ({ words }) => words },
          ]}
        />
        <CoverageNotes totals={totals} />
      </Section>
      {fusionQuery.value && <Decomposition fusion={fusionQuery.value} />}
      {summaryQuery.value && fusionQuery.value === undefined && (
        <LoadingIndicator task="Fusing" query={fusionQuery} />
      )}
    </>
  );
}
