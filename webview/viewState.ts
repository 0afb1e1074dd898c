import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type {
  KeyedWordAddress,
  CellPosition,
  TableView,
  Totals,
  ViewName,
} from '../src/protocol/report.ts';

/**
 * The user's selections, which VS Code persists. They use ids and keys, which are stable across
 * edits.
 */
export interface ViewState extends TableView {
  /** In the panel, the file that the report describes. */
  readonly file?: string;
  readonly reference?: string;
  readonly view: ViewName;
  /** A description of `filter` for display. */
  readonly filterLabel: string;
  /** The view from which the user navigated to the utterances. */
  readonly previousView: ViewName | null;
  /** Null selects the first row. */
  readonly selectedId: string | null;
  /** The active cell and the id of its utterance. */
  readonly activeCell: (CellPosition & { readonly id: string }) | null;
  /** A requested word whose cell position has not been resolved yet. */
  readonly pendingWord: KeyedWordAddress | null;
  /** The playback that the editor has requested, to start once the audio is loaded. */
  readonly pendingPlayback: 'word' | 'utterance' | null;
  /**
   * `metric`, `errorsSystem`, `estimateSystem`, `compared` and `detector` hold names. A name that no longer exists falls back to
   * the default.
   */
  readonly errorsSystem?: string;
  readonly estimateSystem?: string;
  readonly compared?: readonly [string, string];
  readonly detector?: string;
  /** The selections of the Speakers view. */
  readonly recording?: string;
  readonly zoom?: string;
  /** Keyed by the name of the table. */
  readonly tables?: Readonly<Partial<Record<string, TableState>>>;
}

export interface TableState {
  readonly visibleRowCount?: number;
  readonly sort?: { readonly column: number; readonly descending: boolean };
  /** The index of the row that was clicked last, in the order of `sort`. */
  readonly visitedRow?: number;
}

export const INITIAL_STATE: ViewState = {
  view: 'overview',
  search: '',
  filter: null,
  filterLabel: '',
  sort: null,
  previousView: null,
  selectedId: null,
  activeCell: null,
  pendingWord: null,
  pendingPlayback: null,
};

/** The target of a link, in the Utterances view. */
export type Destination = Partial<
  Pick<
    ViewState,
    | 'filter'
    | 'filterLabel'
    | 'sort'
    | 'selectedId'
    | 'activeCell'
    | 'pendingWord'
    | 'pendingPlayback'
  >
>;

export interface ReportContextValue {
  readonly totals: Totals;
  readonly state: ViewState;
  readonly update: (change: Partial<ViewState>) => void;
  readonly navigate: (destination: Destination) => void;
}

export const ReportContext = createContext<ReportContextValue>(undefined!);

export function useReport(): ReportContextValue {
  return useContext(ReportContext);
}

/** Resets the filter and the search, so that neither hides `destination`. */
export function createNavigationState(
  destination: Destination,
  previousView: ViewName | null,
): Partial<ViewState> {
  return { ...INITIAL_STATE, ...destination, view: 'utterances', previousView: previousView };
}

export function createWorstFirstSort(key: string): TableView['sort'] {
  return { key, descending: key !== 'confidence' };
}
