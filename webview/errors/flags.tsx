import type { VNode } from 'preact';
import type { ConfidenceSummary } from '../../src/protocol/report.ts';
import { Section } from '../parts/layout.tsx';
import { Table } from '../parts/table.tsx';

/** Renders nothing if no word is flagged. */
export function Flags({ rows }: { readonly rows: ConfidenceSummary['flags'] }): VNode | null {
  if (rows.length === 0) {
    return null;
  }
  return (
    <Section
      title="Possible hallucinations"
      note="Flagged by rules and by the audio, without the reference."
    >
      <Table
        name="Possible hallucinations"
        rows={rows}
        columns={[
          {
            title: 'Utterance',
            getValue: ({ id }) => id,
            getDestination: ({ id, key, position }) => ({
              selectedId: id,
              pendingWord: { id, key, position },
            }),
          },
          { title: 'Flag', getValue: ({ flag }) => flag },
          { title: 'Words', getValue: ({ wordCount }) => wordCount },
        ]}
      />
    </Section>
  );
}
