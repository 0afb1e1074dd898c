import type { VNode } from 'preact';
import type { EstimatedCause, EstimatedExample } from '../../src/protocol/report.ts';
import { capitalizeText, formatPercent } from '../format.ts';
import { DestinationLink, Table } from '../parts/table.tsx';
import type { Destination } from '../viewState.ts';

interface CauseTableProps {
  readonly name: string;
  readonly title: string;
  readonly causes: readonly EstimatedCause[];
  readonly totalErrors: number;
}

export function CauseTable({ name, title, causes, totalErrors }: CauseTableProps): VNode {
  return (
    <Table
      name={name}
      rows={causes}
      columns={[
        {
          title,
          getValue: ({ label }) => label,
          renderCell: ({ label, advice }) => (
            <>
              <b>{capitalizeText(label)}</b>
              <div class="quiet advice">{advice}</div>
            </>
          ),
        },
        { title: 'Advice', getValue: ({ advice }) => advice, isHidden: true },
        { title: 'Errors', getValue: ({ errors }) => Math.round(errors) },
        {
          title: 'Share',
          getValue: ({ errors }) => errors / totalErrors,
          format: (share) => formatPercent(share, 0),
        },
        { title: 'Recordings', getValue: ({ recordingCount }) => recordingCount },
        {
          title: 'Examples',
          getValue: ({ examples }) => examples.map(({ id }) => id).join(' '),
          renderCell: ({ examples }) =>
            examples.map((example) => <Example key={example.id} {...example} />),
        },
      ]}
    />
  );
}

/** Leads to the word, and plays it if there is audio. A long `id` would wrap, so it is a tooltip. */
function Example({ id, address, before, word, after }: EstimatedExample): VNode {
  const destination: Destination | undefined = address
    ? { selectedId: address.id, pendingWord: address, pendingPlayback: 'word' }
    : undefined;
  return (
    <div class="example">
      <DestinationLink to={destination}>
        {destination && <span aria-hidden="true">▸ </span>}
        <bdi class="context" title={id}>
          {before} <mark>{word}</mark> {after}
        </bdi>
      </DestinationLink>
    </div>
  );
}
