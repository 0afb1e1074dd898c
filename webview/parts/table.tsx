import type { ComponentChildren, VNode } from 'preact';
import { useConnection } from '../data/connection.ts';
import { formatCount } from '../format.ts';
import { useReport, type Destination, type TableState } from '../viewState.ts';
import {
  createTableFileName,
  serializeTable,
  type TableData,
  type CellValue,
} from './serializeTable.ts';

const INITIAL_ROW_COUNT = 12;
const ROW_COUNT_INCREMENT = 50;

export interface TableColumn<Row> {
  readonly title: string;
  readonly exportTitle?: string;
  readonly description?: string;
  /** Returns the value that is sorted and exported. */
  readonly getValue: (row: Row) => CellValue;
  /** Formats numeric values. The default formats them as counts. */
  readonly format?: (value: number) => string;
  readonly renderCell?: (row: Row) => ComponentChildren;
  readonly getDestination?: (row: Row) => Destination | undefined;
  /** The column appears only in the exported table. */
  readonly isHidden?: boolean;
}

export interface TableProps<Row> {
  readonly name: string;
  readonly columns: readonly TableColumn<Row>[];
  readonly rows: readonly Row[];
  /** The total row count, if `rows` is only the head of a list. */
  readonly total?: number;
  /** Fetches the rows to export. The default is `rows`. */
  readonly fetchAllRows?: () => Promise<readonly Row[]>;
  readonly initialRowCount?: number;
}

/** Sorts by any column, shows more rows on request, and exports all of them. */
export function Table<Row>({
  name,
  columns,
  rows,
  total = rows.length,
  fetchAllRows,
  initialRowCount = INITIAL_ROW_COUNT,
}: TableProps<Row>): VNode {
  const { state, update } = useReport();
  const tableState = state.tables?.[name];
  const { visibleRowCount = initialRowCount, sort, visitedRow } = tableState ?? {};
  const updateTable = (change: TableState): void =>
    update({ tables: { ...state.tables, [name]: { ...tableState, ...change } } });
  const visibleColumns = columns.filter(({ isHidden }) => !isHidden);
  const applySort = (unsortedRows: readonly Row[]): readonly Row[] =>
    sort && visibleColumns[sort.column]
      ? sortRows(unsortedRows, visibleColumns[sort.column], sort.descending)
      : unsortedRows;
  const isText = visibleColumns.map(({ getValue }) =>
    rows.some((row) => typeof getValue(row) === 'string'),
  );
  const sortByColumn = (column: number): void => {
    const descending = sort?.column === column ? !sort.descending : !isText[column];
    updateTable({ sort: { column, descending }, visitedRow: undefined });
  };
  const getTableData = async (): Promise<TableData> => ({
    titles: columns.map(({ title, exportTitle }) => exportTitle ?? title),
    rows: applySort((await fetchAllRows?.()) ?? rows).map((row) =>
      columns.map(({ getValue }) => getValue(row)),
    ),
  });
  if (rows.length === 0) {
    return <p class="quiet">None.</p>;
  }
  const direction = sort?.descending ? 'descending' : 'ascending';
  return (
    <div class="table">
      <div class="table-scroller">
        <table aria-label={name}>
          <thead>
            <tr>
              {visibleColumns.map(({ title, description }, column) => (
                <th
                  key={column}
                  scope="col"
                  class={isText[column] ? 'text' : undefined}
                  aria-sort={sort?.column === column ? direction : undefined}
                >
                  <button title={description} onClick={() => sortByColumn(column)}>
                    <bdi>{title}</bdi>
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {applySort(rows)
              .slice(0, visibleRowCount)
              .map((row, index) => (
                <tr
                  key={index}
                  class={index === visitedRow ? 'visited' : undefined}
                  onClickCapture={() => updateTable({ visitedRow: index })}
                >
                  {visibleColumns.map((column, columnIndex) => (
                    <td
                      key={columnIndex}
                      role={columnIndex === 0 ? 'rowheader' : undefined}
                      class={isText[columnIndex] ? 'text' : undefined}
                    >
                      <Cell row={row} column={column} />
                    </td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
      <div class="table-foot">
        {visibleRowCount < total && (
          <button
            class="link"
            onClick={() => updateTable({ visibleRowCount: visibleRowCount + ROW_COUNT_INCREMENT })}
          >
            Show more
          </button>
        )}
        {Math.min(visibleRowCount, rows.length) < total && (
          <span class="quiet">
            {formatCount(Math.min(visibleRowCount, rows.length))} of {formatCount(total)}
          </span>
        )}
        <ExportLinks name={name} getData={getTableData} />
      </div>
    </div>
  );
}

function Cell<Row>({ row, column }: { row: Row; column: TableColumn<Row> }): VNode {
  const { format = formatCount, renderCell, getDestination } = column;
  const value = column.getValue(row);
  const content =
    renderCell?.(row) ?? (typeof value === 'number' ? format(value) : <bdi>{value ?? '–'}</bdi>);
  return (
    <DestinationLink to={value === null ? undefined : getDestination?.(row)}>
      {content}
    </DestinationLink>
  );
}

/** A number or a word that links to its utterances. */
export function DestinationLink({
  to,
  children,
}: {
  to?: Destination;
  children: ComponentChildren;
}): VNode {
  const { navigate } = useReport();
  if (!to) {
    return <>{children}</>;
  }
  return (
    <button
      class="lead"
      title={to.filterLabel ?? 'Show in the utterances'}
      onClick={() => navigate(to)}
    >
      {children}
    </button>
  );
}

export function ExportLinks({
  name,
  getData,
}: {
  name: string;
  getData: () => Promise<TableData>;
}): VNode {
  const { source, runAction, isUpdating } = useConnection();
  const saveTable = async (format: 'csv' | 'json'): Promise<void> =>
    source.save(createTableFileName(name, format), serializeTable(await getData(), format));
  return (
    <span class="exports">
      {(['csv', 'json'] as const).map((format) => {
        const label = `Save ${name} as ${format.toUpperCase()}`;
        return (
          <button
            key={format}
            class="link"
            aria-label={label}
            title={label}
            disabled={isUpdating}
            onClick={() => runAction(saveTable(format))}
          >
            {format.toUpperCase()}
          </button>
        );
      })}
    </span>
  );
}

/** Undefined values come last in either direction. */
function sortRows<Row>(
  rows: readonly Row[],
  { getValue }: TableColumn<Row>,
  descending: boolean,
): Row[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  return rows.toSorted((firstRow, secondRow) => {
    const [first, second] = [getValue(firstRow), getValue(secondRow)];
    if (first === null || second === null) {
      return Number(first === null) - Number(second === null);
    }
    const order =
      typeof first === 'number' ? first - Number(second) : compare(first, String(second));
    return descending ? -order : order;
  });
}
