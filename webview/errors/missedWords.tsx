import type { VNode } from 'preact';
import { useConnection } from '../data/connection.ts';
import { useQuery } from '../data/useQuery.ts';
import { Section } from '../parts/layout.tsx';
import { Table } from '../parts/table.tsx';
import { LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';

/** Lists the words that the system at `index` usually gets wrong, and saves them for biasing. */
export function MissedWords({ index }: { readonly index: number }): VNode | null {
  const { name } = useReport().totals.systems[index];
  const { source, runAction, isUpdating } = useConnection();
  const query = useQuery('getMissedWords', index);
  const rows = query.value;
  if (!rows) {
    return <LoadingIndicator task="Listing" query={query} />;
  }
  const saveList = (): void =>
    runAction(source.save('missed-words.txt', rows.map(({ word }) => `${word}\n`).join('')));
  const note = (
    <>
      Uncommon words that are replaced at least twice, and at least half the time.{' '}
      <button class="link" disabled={isUpdating} onClick={saveList}>
        Save as a list for biasing
      </button>
    </>
  );
  return rows.length === 0 ? null : (
    <Section title="Often missed words" note={note}>
      <Table
        name={`Often missed by ${name}`}
        rows={rows}
        columns={[
          { title: 'Word', getValue: ({ word }) => word },
          { title: 'Missed', getValue: ({ missCount }) => missCount },
          { title: 'Occurrences', getValue: ({ occurrences }) => occurrences },
        ]}
      />
    </Section>
  );
}
