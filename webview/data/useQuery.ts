import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { DetailLevel } from '../../src/protocol/report.ts';
import { useConnection } from './connection.ts';
import type { QueryArgs, Progress, QueryName, QueryResult } from './source.ts';

/** The 'quick' result is requested only if the 'full' result takes longer than this. */
const FULL_RESULT_TIMEOUT_MS = 100;

export interface QueryState<Value> {
  /**
   * Undefined before the first reply, and after a failure. It stays until a newer one comes;
   * meanwhile, if the files have changed, the page says that it is updating.
   */
  readonly value?: Value;
  readonly error?: Error;
  /** `value` is the result of a previous query. */
  readonly isStale?: boolean;
  /** `value` is the 'quick' result, and the 'full' result is pending. */
  readonly isPartial?: boolean;
  /** Set while the worker is slow to reply. */
  readonly progress?: Progress;
}

type ProgressiveQueryName =
  | 'getUtterancePage'
  | 'getAlignmentOutline'
  | 'getSlots'
  | 'getTranscriptPage'
  | 'getTranscriptStrip';
type WithoutDetailLevel<Args> = Args extends [...infer Rest, DetailLevel] ? Rest : never;

/** Repeats the query when the arguments or the results change. Only the latest reply is used. */
export function useQuery<Name extends QueryName>(
  name: Name,
  ...args: QueryArgs<Name>
): QueryState<QueryResult<Name>> {
  return useQueryState(name, args);
}

/** Returns the 'quick' result first, and then the 'full' result. */
export function useProgressiveQuery<Name extends ProgressiveQueryName>(
  name: Name,
  ...args: WithoutDetailLevel<QueryArgs<Name>>
): QueryState<QueryResult<Name>> {
  const withDetailLevel = (detailLevel: DetailLevel): QueryArgs<Name> =>
    [...args, detailLevel] as unknown as QueryArgs<Name>;
  return useQueryState(name, withDetailLevel('full'), withDetailLevel('quick'));
}

function useQueryState<Name extends QueryName>(
  name: Name,
  args: QueryArgs<Name>,
  quickArgs?: QueryArgs<Name>,
): QueryState<QueryResult<Name>> {
  const { source, revision, beginUpdate } = useConnection();
  const queryKey = JSON.stringify([name, args]);
  const [state, setState] = useState<
    QueryState<QueryResult<Name>> & { queryKey?: string; revision?: number }
  >({});
  const hasReceivedFullResult = useRef(false);
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let isComplete = false;
    let hasQuickResult = false;
    let timer: number | undefined;
    const updateState = (change: typeof state): void => {
      if (!signal.aborted && !isComplete) {
        setState((previous) => ({ ...previous, ...change }));
      }
    };
    const onProgress = (progress: Progress): void => updateState({ progress });
    const requestFullResult = (): void =>
      void source.query(name, args, { signal, onProgress }).then(
        (value) => {
          updateState({
            value,
            queryKey,
            revision,
            isPartial: false,
            error: undefined,
            progress: undefined,
          });
          isComplete = hasReceivedFullResult.current = true;
          clearTimeout(timer);
        },
        (error: Error) => {
          // A 'quick' result of this revision is still valid.
          const retainedValue = hasQuickResult ? {} : { value: undefined };
          updateState({ error, progress: undefined, ...retainedValue });
        },
      );
    const requestQuickResult = (requestArgs: QueryArgs<Name>): Promise<void> =>
      source.query(name, requestArgs, { signal, onProgress }).then(
        (value) => {
          hasQuickResult = true;
          updateState({ value, queryKey, revision, isPartial: true });
        },
        (error: Error) => updateState({ error, value: undefined }),
      );
    if (!quickArgs || !source.editor) {
      requestFullResult();
    } else if (hasReceivedFullResult.current) {
      requestFullResult();
      timer = window.setTimeout(() => void requestQuickResult(quickArgs), FULL_RESULT_TIMEOUT_MS);
    } else {
      void requestQuickResult(quickArgs).then(() => !signal.aborted && requestFullResult());
    }
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [source, revision, queryKey]);
  const isOutdated = state.value !== undefined && state.revision !== revision;
  useLayoutEffect(() => (isOutdated ? beginUpdate() : undefined), [isOutdated]);
  return { ...state, isStale: state.queryKey !== queryKey };
}
