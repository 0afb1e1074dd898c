import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { PanelContext } from '../src/protocol/report.ts';
import { ConnectionContext } from './data/connection.ts';
import type { ReportSource } from './data/source.ts';
import { useQuery } from './data/useQuery.ts';
import { Heading } from './heading.tsx';
import { ErrorMessage, LoadingIndicator } from './status.tsx';
import { Tabs } from './tabs.tsx';
import {
  createNavigationState,
  INITIAL_STATE,
  ReportContext,
  type Destination,
  type ViewState,
} from './viewState.ts';
import { TranscriptView } from './transcript/transcriptView.tsx';

type StateUpdater = (change: Partial<ViewState>) => void;

interface Props {
  readonly source: ReportSource;
  /** The page shows only the transcript, without the report's other views. */
  readonly isTranscriptEditor: boolean;
}

export function App({ source, isTranscriptEditor }: Props): VNode {
  const [state, setState] = useState<ViewState>(() => ({
    ...INITIAL_STATE,
    ...(source.loadState() as Partial<ViewState> | undefined),
    pendingPlayback: null,
  }));
  const update: StateUpdater = (change) => setState((previous) => ({ ...previous, ...change }));
  useLayoutEffect(() => source.saveState(state), [source, state]);

  const [revision, setRevision] = useState(0);
  const [outdatedQueryCount, setOutdatedQueryCount] = useState(0);
  const isUpdating = outdatedQueryCount > 0;
  const [failure, setFailure] = useState<Error>();
  const connection = useMemo(() => {
    const runAction = (action: Promise<unknown> | undefined): void => {
      setFailure(undefined);
      action?.catch(setFailure);
    };
    const reload = (): void => {
      setFailure(undefined);
      setRevision((previous) => previous + 1);
    };
    const beginUpdate = (): (() => void) => {
      setOutdatedQueryCount((count) => count + 1);
      return () => setOutdatedQueryCount((count) => count - 1);
    };
    return { source, revision, isUpdating, beginUpdate, reload, runAction };
  }, [source, revision, isUpdating]);

  useLayoutEffect(() => {
    const { editor } = source;
    const loadPanelContext = (): void =>
      connection.runAction(
        editor
          ?.getPanelContext()
          .then((panelContext) =>
            setState((previous) => applyPanelContext(previous, panelContext)),
          ),
      );
    editor?.setListener({
      changed: connection.reload,
      targetChanged: loadPanelContext,
      cursor: (word) => update({ selectedId: word.id, pendingWord: word }),
    });
    source.setHistoryListener?.((savedState) =>
      setState(({ tables }) => ({
        ...INITIAL_STATE,
        ...(savedState as Partial<ViewState>),
        tables,
      })),
    );
    loadPanelContext();
  }, [source]);

  const hasFile = !source.editor || state.file !== undefined;
  return (
    <ConnectionContext.Provider value={connection}>
      {failure && <ErrorMessage error={failure} />}
      {hasFile && isTranscriptEditor && <TranscriptView target={state.pendingWord} canReview />}
      {hasFile && !isTranscriptEditor && <Views key={state.file} state={state} update={update} />}
    </ConnectionContext.Provider>
  );
}

/** The search, the sort and the selected utterance also apply to a file with the same reference. */
function switchFile(previous: ViewState, { file, reference }: PanelContext): ViewState {
  const { view, search, sort, selectedId } = previous;
  const isSibling = reference !== undefined && reference === previous.reference;
  return { ...INITIAL_STATE, file, view, ...(isSibling && { search, sort, selectedId }) };
}

function applyPanelContext(previous: ViewState, context: PanelContext): ViewState {
  const { file, reference, target = {} } = context;
  const state = file === previous.file ? previous : switchFile(previous, context);
  const { view, metric, utteranceId, play, word } = target;
  const navigationState =
    utteranceId === undefined
      ? {}
      : createNavigationState({ selectedId: utteranceId, sort: state.sort }, null);
  const playbackState: Partial<ViewState> =
    play === undefined ? {} : { pendingWord: play, pendingPlayback: play ? 'word' : 'utterance' };
  return {
    ...state,
    reference,
    ...navigationState,
    ...playbackState,
    ...(view && { view }),
    ...(metric && { metric }),
    ...(word && { pendingWord: word }),
  };
}

function Views({ state, update }: { state: ViewState; update: StateUpdater }): VNode {
  const query = useQuery('getTotals');
  if (!query.value) {
    return <LoadingIndicator task="Scoring" query={query} />;
  }
  const navigate = (destination: Destination): void =>
    update(createNavigationState(destination, state.view));
  return (
    <ReportContext.Provider value={{ totals: query.value, state, update, navigate }}>
      <Heading />
      <Tabs />
    </ReportContext.Provider>
  );
}
