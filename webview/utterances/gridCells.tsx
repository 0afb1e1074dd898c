import type { VNode } from 'preact';
import type { Column, TableView, UtteranceRow } from '../../src/protocol/report.ts';
import { formatCount, formatFraction, formatPercent } from '../format.ts';
import { Icon } from '../icons.tsx';

type Sort = TableView['sort'];
type Heading = Pick<Column, 'key' | 'title' | 'description'>;

const ID_HEADING: Heading = { key: 'id', title: 'Id', description: 'Utterance id' };

/** A user looks for the worst first: the highest of most measures, but the lowest confidence. */
const ASCENDING_FIRST = ['id', 'confidence'];

const FORMATTERS: Record<Column['kind'], (value: number | null) => string> = {
  count: formatCount,
  errorRate: (rate) => formatPercent(rate, 1),
  fraction: formatFraction,
  expectation: (count) => formatFraction(count, 1),
};

export function createColumnTemplate(
  columns: readonly Column[],
  rows: readonly UtteranceRow[],
): string {
  const maxIdLength = Math.max(0, ...rows.map(({ id }) => id.length));
  const widths = columns.map(({ title }) => `clamp(7.5ch, ${0.8 * title.length + 3}ch, 20ch)`);
  return `clamp(8ch, ${maxIdLength + 2}ch, 35vw) ${widths.join(' ')} minmax(10ch, 1fr)`;
}

/** Worst first, then the reverse, then the order of the files again. */
function getNextSort(sort: Sort, key: string): Sort {
  const descending = !ASCENDING_FIRST.includes(key);
  if (sort?.key !== key) {
    return { key, descending };
  }
  return sort.descending === descending ? { key, descending: !descending } : null;
}

interface HeaderProps {
  readonly columns: readonly Column[];
  readonly sort: Sort;
  readonly onSort: (sort: Sort) => void;
}

export function HeaderRow({ columns, sort, onSort }: HeaderProps): VNode {
  const direction = sort?.descending ? 'descending' : 'ascending';
  return (
    <div class="grid-row grid-header" role="row" aria-rowindex={1}>
      {[ID_HEADING, ...columns].map(({ key, title, description }) => (
        <div key={key} role="columnheader" aria-sort={sort?.key === key ? direction : undefined}>
          <button title={description} onClick={() => onSort(getNextSort(sort, key))}>
            {sort?.key === key && <Icon name={direction} />}
            <bdi>{title}</bdi>
          </button>
        </div>
      ))}
      <div role="columnheader" class="preview">
        <bdi>Text</bdi>
      </div>
    </div>
  );
}

export function RowCells(props: { row: UtteranceRow; columns: readonly Column[] }): VNode {
  const { id, values, preview } = props.row;
  return (
    <>
      <div role="rowheader" title={id}>
        <bdi>{id}</bdi>
      </div>
      {props.columns.map(({ key, kind }, index) => {
        const value = values.at(index);
        const heat = kind === 'errorRate' ? Math.min(1, value ?? 0) : 0;
        return (
          <div
            key={key}
            role="gridcell"
            class={value ? 'number' : 'number nil'}
            style={{ '--heat': heat }}
          >
            {value !== undefined && FORMATTERS[kind](value)}
          </div>
        );
      })}
      <div role="gridcell" class="preview">
        <bdi>{preview}</bdi>
      </div>
    </>
  );
}
