import type { VNode } from 'preact';
import type { TableView, UtterancePage } from '../../src/protocol/report.ts';
import { AlignmentView } from '../alignment/alignmentView.tsx';
import { SearchField } from '../controls.tsx';
import { useConnection } from '../data/connection.ts';
import type { ReportSource } from '../data/source.ts';
import { useQuery } from '../data/useQuery.ts';
import { capitalizeText, formatCountWithNoun, formatCount } from '../format.ts';
import { Icon } from '../icons.tsx';
import { MetricDropdown } from '../metricScope.tsx';
import { ExportLinks } from '../parts/table.tsx';
import type { TableData } from '../parts/serializeTable.ts';
import { Warning, LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { UtteranceGrid } from './utteranceGrid.tsx';

const ROWS_PER_REQUEST = 1000;
/** Above this mean length, the utterances are laid out as recordings. */
const MAX_MEAN_UTTERANCE_WORDS = 200;

/** The table, and under it the alignment of the selected row. */
export function UtterancesView(): VNode {
  const { source, runAction } = useConnection();
  const { totals, state, update } = useReport();
  const { search, filter, sort, metric, selectedId } = state;
  const view = { search, filter, sort, metric };
  const query = useQuery('getUtterancePage', view, 0, 1, 'quick');
  const firstPage = query.value;
  const selectedRowQuery = useQuery('findRowIndex', view, selectedId ?? '');
  const displayedId = selectedId ?? firstPage?.rows.at(0)?.id;
  const selectedRowIndex = selectedRowQuery.isStale
    ? undefined
    : (selectedRowQuery.value ?? undefined);
  const areRecordings = totals.systems[0].words > MAX_MEAN_UTTERANCE_WORDS * totals.utterances;

  function selectUtterance(id: string): void {
    update({ selectedId: id });
    runAction(source.editor?.followUtterance(id));
  }

  return (
    <>
      <section
        class={areRecordings ? 'utterances recordings' : 'utterances'}
        aria-label="Utterances"
      >
        <div class="section-bar">
          <SearchField
            label="Search ids and words"
            value={search}
            onChange={(text) => update({ search: text, selectedId: null, activeCell: null })}
          />
          <MetricDropdown />
          <FilterChip />
          <span class="quiet" role="status">
            {firstPage &&
              firstPage.total < totals.utterances &&
              `${formatCount(firstPage.total)} of `}
            {formatCountWithNoun(totals.utterances, 'utterance')}
          </span>
          <ExportLinks name="Utterances" getData={() => fetchAllRows(source, view)} />
        </div>
        {totals.includedUtteranceCount < totals.utterances && (
          <Warning>
            To stay small, this file holds the alignments of only the{' '}
            {formatCount(totals.includedUtteranceCount)} worst utterances. Searches and filters by
            word, kind or confidence cover only those.
          </Warning>
        )}
        {(!firstPage || query.progress) && <LoadingIndicator task="Loading" query={query} />}
        {firstPage && (
          <UtteranceGrid
            view={view}
            selectedId={displayedId}
            selectedRow={selectedId === null ? 0 : selectedRowIndex}
            firstPage={firstPage}
            onSelect={selectUtterance}
            onSort={(order) => update({ sort: order })}
          />
        )}
      </section>
      {displayedId !== undefined && <AlignmentView id={displayedId} />}
    </>
  );
}

function FilterChip(): VNode {
  const { state, update } = useReport();
  const { filter, filterLabel, previousView } = state;
  return (
    <>
      {filter && (
        <button
          class="chip"
          aria-label={`Remove the filter: ${filterLabel}`}
          title="Remove the filter"
          onClick={() => update({ filter: null })}
        >
          <span>{filterLabel}</span>
          <Icon name="close" />
        </button>
      )}
      {previousView && (
        <button class="link" onClick={() => update({ view: previousView, previousView: null })}>
          Back to {capitalizeText(previousView)}
        </button>
      )}
    </>
  );
}

async function fetchAllRows(source: ReportSource, view: TableView): Promise<TableData> {
  const pages: UtterancePage[] = [];
  do {
    const start = pages.length * ROWS_PER_REQUEST;
    pages.push(await source.query('getUtterancePage', [view, start, ROWS_PER_REQUEST, 'full']));
  } while (pages.length * ROWS_PER_REQUEST < pages[0].total);
  return {
    titles: ['Id', ...pages[0].columns.map(({ description }) => description), 'Beginning'],
    rows: pages.flatMap(({ rows }) =>
      rows.map(({ id, values, preview }) => [id, ...values, preview]),
    ),
  };
}
