import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type {
  AlignmentOutline,
  CellPosition,
  AudioClipInfo,
  TimeSpan,
} from '../../src/protocol/report.ts';
import { useVisibleSlots } from '../alignment/errorMap.tsx';
import { useConnection } from '../data/connection.ts';
import { useQuery } from '../data/useQuery.ts';
import { useWidth } from '../parts/useWidth.ts';
import { useReport } from '../viewState.ts';
import { PlayerBar } from './playerBar.tsx';
import type { Signal } from './signal.ts';
import { TimedWords } from './timedWords.tsx';
import { usePlayback } from './usePlayback.ts';
import { computeSpanStyle, computeSpanFraction, useVisibleSpan } from './useVisibleSpan.ts';
import { Waveform } from './waveform.tsx';

/** Padding on each side of a word, because word times are seldom exact. */
const CONTEXT_SECONDS = 0.15;
/**
 * Longer audio is treated as a recording, and plays from the visible span instead of from its
 * start.
 */
const MAX_UTTERANCE_SECONDS = 60;

export interface AlignmentProps {
  readonly outline: AlignmentOutline;
  readonly active: CellPosition;
  readonly scroller: RefObject<HTMLElement | null>;
  readonly onMove: (cellPosition: CellPosition) => void;
}

interface Props extends AlignmentProps {
  readonly clipInfo: AudioClipInfo;
  readonly signal: Signal;
}

export function Player({ outline, active, scroller, onMove, clipInfo, signal }: Props): VNode {
  const { source, runAction } = useConnection();
  const { state, update } = useReport();
  const waveformContainer = useRef<HTMLDivElement>(null);
  const width = useWidth(waveformContainer);
  const { playheadSeconds, isBlocked, play, stop } = usePlayback(signal);
  const selected = useQuery('findTimeSpan', outline.utterance, active).value;
  const { start, end } = useVisibleSlots(scroller);
  const isActiveOffscreen = end > 0 && (active.slot < start || active.slot >= end);
  const scrolledSeconds = isActiveOffscreen
    ? clipInfo.slotBegins.subarray(start, end).find(Number.isFinite)
    : undefined;
  const [visibleSpan, moveTo] = useVisibleSpan(signal, width, {
    selected,
    scrolledSeconds,
    playheadSeconds,
  });
  const isRecording = signal.endSeconds - signal.beginSeconds > MAX_UTTERANCE_SECONDS;

  const playFrom = (beginSeconds: number): void => runAction(play({ ...signal, beginSeconds }));
  const playAll = (): void => playFrom((isRecording ? visibleSpan : signal).beginSeconds);
  const playWord = (cellPosition: CellPosition): void =>
    runAction(
      source
        .query('findTimeSpan', [outline.utterance, cellPosition])
        .then((span) => play(span ? withContext(span) : signal)),
    );
  const togglePlayback = (startPlayback: () => void): void =>
    playheadSeconds === undefined ? startPlayback() : stop();

  useLayoutEffect(() => {
    if (state.pendingPlayback && !state.pendingWord && state.selectedId === outline.id) {
      update({ pendingPlayback: null });
      return state.pendingPlayback === 'word' ? playWord(active) : playAll();
    }
  }, [state.pendingPlayback, state.pendingWord]);

  useKeys((event) => {
    const isInAlignment = event.target === scroller.current;
    if (event.key === 'Escape') {
      stop();
    } else if (event.key === ' ' && (isInAlignment || (event.target as Element).matches('.grid'))) {
      event.preventDefault();
      return isInAlignment && !event.shiftKey ? playWord(active) : togglePlayback(playAll);
    }
  });

  function onWaveformClick({ clientX }: MouseEvent): void {
    const fraction = (clientX - waveformContainer.current!.getBoundingClientRect().left) / width;
    playFrom(
      visibleSpan.beginSeconds + fraction * (visibleSpan.endSeconds - visibleSpan.beginSeconds),
    );
  }

  function selectWord(cellPosition: CellPosition): void {
    onMove(cellPosition);
    playWord(cellPosition);
  }

  // The playhead updates on every animation frame; the words need not be rendered again.
  const words = useMemo(
    () => (
      <TimedWords
        outline={outline}
        clipInfo={clipInfo}
        visibleSpan={visibleSpan}
        onSelect={selectWord}
      />
    ),
    [outline, clipInfo, visibleSpan.beginSeconds, visibleSpan.endSeconds],
  );
  const hasTimes = useMemo(() => clipInfo.slotBegins.some(Number.isFinite), [clipInfo]);
  return (
    <div class="audio" role="group" aria-label="Audio">
      <div
        ref={waveformContainer}
        class={hasTimes ? 'audio-stage timed' : 'audio-stage'}
        role="img"
        aria-label="Waveform"
      >
        <div class="audio-wave" title="Click to play from here" onClick={onWaveformClick}>
          {width > 0 && <Waveform signal={signal} visibleSpan={visibleSpan} width={width} />}
        </div>
        {words}
        {selected && <div class="selected-span" style={computeSpanStyle(visibleSpan, selected)} />}
        {playheadSeconds !== undefined && (
          <div
            class="playhead"
            style={{ left: `${100 * computeSpanFraction(visibleSpan, playheadSeconds)}%` }}
          />
        )}
      </div>
      <PlayerBar
        {...{ visibleSpan, playheadSeconds, isBlocked, isRecording, hasTimes }}
        path={clipInfo.path}
        fullSpan={signal}
        onPlayWord={() => playWord(active)}
        onToggle={() => togglePlayback(playAll)}
        onSeek={(seconds) => {
          stop();
          moveTo(seconds);
        }}
      />
    </div>
  );
}

function withContext({ beginSeconds, endSeconds }: TimeSpan): TimeSpan {
  return { beginSeconds: beginSeconds - CONTEXT_SECONDS, endSeconds: endSeconds + CONTEXT_SECONDS };
}

/** Listens on the document, because the table or the alignment keeps the focus during playback. */
function useKeys(onKey: (event: KeyboardEvent) => void): void {
  const latestHandler = useRef(onKey);
  latestHandler.current = onKey;
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey) {
        latestHandler.current(event);
      }
    };
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
