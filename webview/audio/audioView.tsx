import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { useConnection } from '../data/connection.ts';
import { useQuery } from '../data/useQuery.ts';
import { LoadingIndicator } from '../status.tsx';
import { useReport } from '../viewState.ts';
import { Player, type AlignmentProps } from './player.tsx';
import { createSignal } from './signal.ts';

/**
 * The next utterance probably has audio too, so its space is reserved to prevent a layout shift.
 */
let previousHadAudio = false;

/** The audio of the displayed utterance, or the reason that it is unavailable. */
export function AudioView(props: AlignmentProps): VNode {
  const { source } = useConnection();
  const { state, update } = useReport();
  const { id, utterance } = props.outline;
  const query = useQuery('getAudioClipInfo', utterance);
  const { value } = query;
  const loadedAudio = useMemo(
    () =>
      value && !('hint' in value)
        ? { clipInfo: value, signal: createSignal(source, utterance, value) }
        : undefined,
    [value],
  );
  const hint = value && 'hint' in value ? value.hint : query.error?.message;
  useEffect(() => {
    if (hint !== undefined && state.pendingPlayback && state.selectedId === id) {
      update({ pendingPlayback: null });
    }
  }, [hint, state.pendingPlayback]);

  if (hint !== undefined) {
    previousHadAudio = false;
    return <p class="audio-hint quiet">{hint}</p>;
  }
  if (loadedAudio) {
    previousHadAudio = true;
    return <Player {...props} {...loadedAudio} />;
  }
  return (
    <div class={previousHadAudio ? 'audio loading' : 'audio-hint'}>
      <LoadingIndicator task="Loading audio" query={query} />
    </div>
  );
}
