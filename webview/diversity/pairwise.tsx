import type { VNode } from 'preact';
import type { DiversitySummary } from '../../src/protocol/report.ts';
import { formatCountWithNoun, formatPercent } from '../format.ts';
import { Section } from '../parts/layout.tsx';
import { Table, type TableColumn } from '../parts/table.tsx';
import { useReport, createWorstFirstSort } from '../viewState.ts';

export function Pairwise({ matrix }: { readonly matrix: DiversitySummary['pairwise'] }): VNode {
  const { totals, update, navigate } = useReport();
  const { names, distances, utteranceCount } = matrix;
  const maxDistance = Math.max(Number.MIN_VALUE, ...distances.flat());
  const canCompare = totals.referenceFile !== null && totals.systems.length > 1;
  const openPair = (row: number, column: number): void =>
    canCompare && row !== column
      ? update({ view: 'compare', compared: [names[row], names[column]] })
      : navigate({ sort: createWorstFirstSort('diversity') });
  const createColumn = (name: string, column: number): TableColumn<number> => ({
    title: name,
    exportTitle: `To ${name}`,
    getValue: (row) => distances[row][column],
    renderCell: (row) =>
      row === column && distances[row][column] === 0 ? (
        '–'
      ) : (
        <button
          class="lead heat"
          style={{ '--heat': distances[row][column] / maxDistance }}
          onClick={() => openPair(row, column)}
        >
          {formatPercent(distances[row][column], 1)}
        </button>
      ),
  });
  const note = `Edits between each two, for each ${totals.tokenNoun}, over ${formatCountWithNoun(utteranceCount, 'utterance')}. Fusion gains most from good systems that are far apart.`;
  return (
    <Section title="Pairwise distances" note={note}>
      <Table
        name="Pairwise distances"
        rows={[...names.keys()]}
        initialRowCount={Infinity}
        columns={[{ title: 'From', getValue: (row) => names[row] }, ...names.map(createColumn)]}
      />
    </Section>
  );
}
