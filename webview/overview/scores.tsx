import type { VNode } from 'preact';
import type { FusionTotals, Intervals, ListOracle, Totals } from '../../src/protocol/report.ts';
import type { QueryState } from '../data/useQuery.ts';
import { capitalizeText, formatCountWithNoun, formatInterval, formatPercent } from '../format.ts';
import { Columns, Section } from '../parts/layout.tsx';
import { Table, type TableColumn } from '../parts/table.tsx';
import { Warning, MissingInputNotice, LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { CoverageNotes } from './coverageNotes.tsx';
import { ScoreChart } from './scoreChart.tsx';
import { listErrorComponents, createScoreRows, type ScoreRow } from './scoreRows.ts';

interface Props {
  readonly intervals: QueryState<Intervals | null>;
  readonly fusion?: QueryState<FusionTotals | null>;
  readonly listOracles?: QueryState<ListOracle[]>;
}

export function Scores({ intervals, fusion, listOracles }: Props): VNode {
  const { totals } = useReport();
  const rows = createScoreRows(totals, intervals.value, fusion?.value, listOracles?.value);
  const pendingQuery = [intervals, fusion, listOracles].find(
    (query) => query && query.value === undefined,
  );
  const resampling = intervals.value?.resampling;
  const notes = [
    resampling &&
      `Intervals come from resampling ${formatCountWithNoun(resampling.groups, resampling.unit)}.`,
    rows.some(({ isOracle }) => isOracle) &&
      'An oracle chooses with the reference: it is a bound, not a result.',
  ];
  return (
    <Section title={`${totals.rateName} by system`} note={notes.filter(Boolean).join(' ')}>
      {fusion?.value && <FusionComparison fusion={fusion.value} />}
      <Columns>
        <Table
          name="Error rates"
          rows={rows}
          initialRowCount={Infinity}
          columns={createColumns(totals)}
        />
        <ScoreChart rows={rows} />
      </Columns>
      {pendingQuery && <LoadingIndicator task="Scoring" query={pendingQuery} />}
      <CoverageNotes totals={totals} />
      {fusion?.value === null && (
        <MissingInputNotice input="systems">
          Fusion needs a second system, or an N-best list.
        </MissingInputNotice>
      )}
    </Section>
  );
}

function createColumns({ rateName, metric }: Totals): TableColumn<ScoreRow>[] {
  const components = listErrorComponents(metric);
  // The rows of the fusion and the oracles have only the error rate.
  const rates = metric.countsAlignmentErrors ? [] : metric.rates;
  return [
    { title: 'System', getValue: ({ name }) => name },
    {
      title: rateName,
      getValue: ({ counts }) => counts.errorRate ?? null,
      renderCell: ({ counts }) => <b>{formatPercent(counts.errorRate ?? null)}</b>,
      getDestination: (row) => row.getDestination(),
    },
    {
      title: '95% interval',
      exportTitle: 'Interval low',
      getValue: ({ interval }) => interval?.low ?? null,
      renderCell: ({ interval }) => formatInterval(interval, (rate) => formatPercent(rate, 1)),
    },
    { title: 'Interval high', getValue: ({ interval }) => interval?.high ?? null, isHidden: true },
    ...components.map(({ measure, title }): TableColumn<ScoreRow> => ({
      title,
      description: capitalizeText(measure),
      getValue: ({ counts }) => counts[measure] ?? null,
      getDestination: (row) => row.getDestination(measure),
    })),
    {
      title: 'Errors',
      getValue: ({ counts }) => counts.errors ?? null,
      isHidden: components.length > 0,
    },
    ...rates.map(({ key, heading }): TableColumn<ScoreRow> => ({
      title: heading,
      getValue: ({ counts }) => counts[key] ?? null,
      format: formatPercent,
    })),
  ];
}

function FusionComparison({ fusion }: { readonly fusion: FusionTotals }): VNode {
  const { systems } = useReport().totals;
  const getErrorCount = ({ counts }: { counts: { errors: number } | null }): number =>
    counts?.errors ?? 0;
  const best = systems.reduce((a, b) => (getErrorCount(b) < getErrorCount(a) ? b : a));
  const errorDifference = getErrorCount(fusion) - getErrorCount(best);
  const baselineLabel = (
    <>
      {systems.length > 1 ? 'the best system, ' : 'the top hypothesis of '}
      <bdi>{best.name}</bdi>
    </>
  );
  if (errorDifference === 0) {
    return <p>Fusing makes as many errors as {baselineLabel}.</p>;
  }
  const sentence = (
    <>
      Fusing is <b>{errorDifference > 0 ? 'worse' : 'better'}</b> than {baselineLabel}:{' '}
      {formatCountWithNoun(
        Math.abs(errorDifference),
        errorDifference > 0 ? 'more error' : 'fewer error',
      )}
      .
    </>
  );
  return errorDifference > 0 ? <Warning>{sentence}</Warning> : <p>{sentence}</p>;
}
