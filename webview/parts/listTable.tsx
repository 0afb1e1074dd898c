import type { VNode } from 'preact';
import type { ListAddress, ListRows } from '../../src/protocol/report.ts';
import { useConnection } from '../data/connection.ts';
import { useQuery } from '../data/useQuery.ts';
import { LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { Table, type TableProps } from './table.tsx';

const HEAD_ROW_COUNT = 300;

interface Props<Address extends ListAddress> extends Pick<
  TableProps<ListRows[Address['type']]>,
  'name' | 'columns'
> {
  readonly address: Address;
}

/** A table of any length. Rows past the head are fetched when they are shown, sorted or exported. */
export function ListTable<const Address extends ListAddress>({
  address,
  name,
  columns,
}: Props<Address>): VNode {
  type Rows = readonly ListRows[Address['type']][];
  const { source } = useConnection();
  const { sort, visibleRowCount = 0 } = useReport().state.tables?.[name] ?? {};
  const needsAllRows = sort !== undefined || visibleRowCount > HEAD_ROW_COUNT;
  const query = useQuery('getList', address, needsAllRows ? null : HEAD_ROW_COUNT);
  if (!query.value) {
    return <LoadingIndicator task="Listing" query={query} />;
  }
  return (
    <>
      <Table
        name={name}
        columns={columns}
        rows={query.value.rows as Rows}
        total={query.value.total}
        fetchAllRows={async () => (await source.query('getList', [address, null])).rows as Rows}
      />
      {query.isStale && <LoadingIndicator task="Listing" query={query} />}
    </>
  );
}
