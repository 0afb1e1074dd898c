import type { VNode } from 'preact';
import type { ConfidenceSummary } from '../../src/protocol/report.ts';
import { useQuery } from '../data/useQuery.ts';
import { capitalizeText } from '../format.ts';
import { BarChart } from '../parts/barChart.tsx';
import { Columns, Section } from '../parts/layout.tsx';
import { Table } from '../parts/table.tsx';
import { Warning, MissingInputNotice, LoadingIndicator } from '../status.tsx';
import { useReport, createWorstFirstSort, type Destination } from '../viewState.ts';
import { Quality } from './quality.tsx';
import { ReviewQueue } from './reviewQueue.tsx';

export function ConfidenceView(): VNode {
  const { referenceFile } = useReport().totals;
  const summaryQuery = useQuery('getConfidenceSummary');
  const detectionQuery = useQuery('getDetectionSummary');
  if (!summaryQuery.value) {
    return <LoadingIndicator task="Scoring words" query={summaryQuery} />;
  }
  const { confidenceName, histogram } = summaryQuery.value;
  return (
    <>
      <Provenance {...summaryQuery.value} />
      {detectionQuery.value && <Quality {...detectionQuery.value} />}
      {detectionQuery.value === undefined && (
        <LoadingIndicator task="Measuring" query={detectionQuery} />
      )}
      {confidenceName !== null && <ReviewQueue summary={summaryQuery.value} />}
      {confidenceName !== null && (
        <Distribution name={capitalizeText(confidenceName)} histogram={histogram} />
      )}
      {referenceFile === null && (
        <MissingInputNotice input="reference">
          With a reference, this also shows how good the confidences are.
        </MissingInputNotice>
      )}
    </>
  );
}

function Provenance({
  source: { model, evidence, files, reason, caveat },
}: ConfidenceSummary): VNode {
  const [{ name }] = useReport().totals.systems;
  if (reason !== undefined) {
    return <Warning>{reason}</Warning>;
  }
  return (
    <>
      <p class="note">
        Predicted for{' '}
        <b>
          <bdi>{name}</bdi>
        </b>{' '}
        by the {model} model, without the reference.{' '}
        <span class="quiet">
          Evidence: {evidence.join('; ')}
          {files.length > 0 && ` (${files.join(', ')})`}.
        </span>
      </p>
      {caveat && <Warning>{caveat}</Warning>}
    </>
  );
}

function Distribution({ name, histogram }: { name: string; histogram: readonly number[] }): VNode {
  const { totals, navigate } = useReport();
  const nouns = capitalizeText(`${totals.tokenNoun}s`);
  const bins = histogram.map((count, bin) => {
    const [low, high] = [bin / histogram.length, (bin + 1) / histogram.length];
    const label = `${low.toFixed(1)} to ${high.toFixed(1)}`;
    const destination: Destination = {
      filter: { type: 'confidence', low, high },
      filterLabel: `${name} from ${label}`,
      sort: createWorstFirstSort('confidence'),
    };
    return { label, count, destination };
  });
  return (
    <Section title="Distribution">
      <Columns>
        <Table
          name="Distribution of confidence"
          rows={bins}
          columns={[
            { title: name, getValue: ({ label }) => label },
            {
              title: nouns,
              getValue: ({ count }) => count,
              getDestination: ({ destination }) => destination,
            },
          ]}
        />
        <BarChart
          label={`${nouns} by confidence`}
          axisLabel={nouns}
          bars={bins.map(({ label, count, destination }) => ({
            label,
            value: count,
            onSelect: () => navigate(destination),
          }))}
        />
      </Columns>
    </Section>
  );
}
