import type { VNode } from 'preact';
import type { ConfusionRow, ErrorSummary } from '../../src/protocol/report.ts';
import { formatPercent } from '../format.ts';
import { createErrorPatternDestination } from '../parts/destinations.ts';
import { Section } from '../parts/layout.tsx';
import { ListTable } from '../parts/listTable.tsx';
import { useReport, type Destination } from '../viewState.ts';

interface Props {
  readonly index: number;
  readonly summary: ErrorSummary;
}

/** Lists the errors of the system at `index` that change the meaning. Each opens its occurrences. */
export function MeaningErrors({ index, summary }: Props): VNode | null {
  const { totals } = useReport();
  const system = totals.systems[index];
  const kinds = summary.kinds.filter(({ changesMeaning }) => changesMeaning);
  if (kinds.length === 0) {
    return null;
  }
  const errorRate = kinds.reduce((sum, kind) => sum + (kind.errorRate ?? 0), 0);
  const getDestination = (row: ConfusionRow): Destination =>
    createErrorPatternDestination([system], row);
  return (
    <Section
      title="Errors that change the meaning"
      note={`Numbers, negations, terms, names, loops and whole passages. They add ${formatPercent(errorRate)} to the ${totals.rateName}.`}
    >
      <ListTable
        name={`Changes of meaning by ${system.name}`}
        address={{ type: 'meaningErrors', system: index }}
        columns={[
          { title: 'Kind', getValue: ({ label }) => label },
          { title: 'Said', getValue: ({ reference }) => reference, getDestination },
          { title: 'Heard', getValue: ({ hypothesis }) => hypothesis, getDestination },
          { title: 'Times', getValue: ({ count }) => count, getDestination },
        ]}
      />
    </Section>
  );
}
