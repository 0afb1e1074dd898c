import type { VNode } from 'preact';
import type { EstimatedRecording, EstimatedSystem } from '../../src/protocol/report.ts';
import { capitalizeText, formatPercent } from '../format.ts';
import { Table, type TableColumn } from '../parts/table.tsx';

/** An estimate does not have the precision of a measured rate. */
export function formatEstimatedRate(rate: number | null): string {
  return formatPercent(rate, 1);
}

const RATE_COLUMNS: readonly TableColumn<Pick<EstimatedSystem, 'errorRate' | 'errors'>>[] = [
  { title: 'Estimate', getValue: ({ errorRate }) => errorRate, format: formatEstimatedRate },
  { title: 'Errors', getValue: ({ errors }) => Math.round(errors) },
];

export function SystemTable({ systems }: { readonly systems: readonly EstimatedSystem[] }): VNode {
  return (
    <Table
      name="Estimated systems"
      rows={systems}
      columns={[{ title: 'System', getValue: ({ name }) => name }, ...RATE_COLUMNS]}
    />
  );
}

export function RecordingTable({
  recordings,
}: {
  readonly recordings: readonly EstimatedRecording[];
}): VNode {
  return (
    <Table<EstimatedRecording>
      name="Estimated recordings"
      rows={recordings}
      columns={[
        {
          title: 'Recording',
          getValue: ({ id }) => id,
          getDestination: ({ utteranceId }) =>
            utteranceId === null ? undefined : { selectedId: utteranceId },
        },
        ...RATE_COLUMNS,
        {
          title: 'Measured errors',
          getValue: ({ measured }) => measured && Math.round(measured.errors),
          isHidden: recordings.every(({ measured }) => measured === null),
        },
        { title: 'Main cause', getValue: ({ likeliestCause }) => likeliestCause ?? '' },
        { title: 'Flags', getValue: ({ flags }) => flags.join(', ') },
      ]}
    />
  );
}

export function GroupTable({ name, groups }: EstimatedSystem['breakdowns'][number]): VNode {
  return (
    <Table
      name={`Estimate by ${name}`}
      rows={groups}
      columns={[
        {
          title: capitalizeText(name),
          exportTitle: name,
          getValue: ({ value }) => value ?? '(none)',
        },
        ...RATE_COLUMNS,
        { title: 'Recordings', getValue: ({ recordingCount }) => recordingCount },
      ]}
    />
  );
}
