import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ReportSource } from './source.ts';

export interface Connection {
  readonly source: ReportSource;
  /** Incremented whenever previous query results may be stale. */
  readonly revision: number;
  /** Some displayed result belongs to a previous revision. */
  readonly isUpdating: boolean;
  /** Keeps `isUpdating` true until the returned function is called. */
  readonly beginUpdate: () => () => void;
  readonly reload: () => void;
  /** Shows the error if `action` rejects. */
  readonly runAction: (action: Promise<unknown> | undefined) => void;
}

export const ConnectionContext = createContext<Connection | undefined>(undefined);

export function useConnection(): Connection {
  const connection = useContext(ConnectionContext);
  if (!connection) {
    throw new Error('useConnection was called outside ConnectionContext.Provider.');
  }
  return connection;
}
