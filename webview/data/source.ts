import type {
  DetailLevel,
  KeyedWordAddress,
  PageQueries,
  PanelContext,
  ReviewRequest,
  ReviewState,
  WordCorrection,
  TranscriptPosition,
  WordAddress,
} from '../../src/protocol/report.ts';
import type { ReviewAction } from '../../src/protocol/webviewMessages.ts';

export type QueryName = keyof PageQueries;
export type QueryArgs<Name extends QueryName> = Parameters<PageQueries[Name]>;
export type QueryResult<Name extends QueryName> = ReturnType<PageQueries[Name]>;

export interface Progress {
  readonly task: string;
  /** From 0 to 1. */
  readonly done: number;
}

export interface RequestOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface EditorListener {
  /** Previous query results may be stale. */
  changed(): void;
  targetChanged(): void;
  cursor(word: KeyedWordAddress): void;
}

type EditorCommand = 'exportReport' | 'chooseReference' | 'chooseSystems';

/** The operations that are available only in the editor's panel. */
interface EditorBridge {
  getPanelContext(): Promise<PanelContext>;
  revealWord(word: WordAddress): Promise<void>;
  revealTranscriptWord(position: TranscriptPosition): Promise<void>;
  /** Markdown: the word's facts for 'quick', and its evidence for 'full'. */
  getHoverText(position: TranscriptPosition, detailLevel: DetailLevel): Promise<string>;
  /** Moves the cursor to the utterance, without taking the focus. */
  followUtterance(id: string): Promise<void>;
  openBenchmarkCell(system: string, testSet: string): Promise<void>;
  review(request: ReviewRequest, action: ReviewAction): Promise<ReviewState>;
  listCorrections(): Promise<WordCorrection[]>;
  fuseSystems(systems: readonly string[]): Promise<void>;
  runCommand(command: EditorCommand): Promise<void>;
  setListener(listener: EditorListener): void;
}

/** The views' only interface to anything outside the page. */
export interface ReportSource {
  /** Absent in an exported file. */
  readonly editor?: EditorBridge;
  query<Name extends QueryName>(
    name: Name,
    args: QueryArgs<Name>,
    options?: RequestOptions,
  ): Promise<QueryResult<Name>>;
  save(fileName: string, text: string): Promise<void>;
  /** The last value passed to `saveState`, if the page has been loaded before. */
  loadState(): unknown;
  /** In an exported file, a change of `view` adds an entry to the browser's history. */
  saveState(state: { readonly view: string }): void;
  /** Calls `listener` with the saved state when the user goes back or forward in the history. */
  setHistoryListener?(listener: (state: unknown) => void): void;
}
