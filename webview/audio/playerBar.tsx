import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { TimeSpan } from '../../src/protocol/report.ts';
import { Icon } from '../icons.tsx';

interface Props {
  readonly path: string;
  readonly fullSpan: TimeSpan;
  readonly visibleSpan: TimeSpan;
  readonly playheadSeconds: number | undefined;
  readonly isBlocked: boolean;
  readonly isRecording: boolean;
  readonly hasTimes: boolean;
  readonly onPlayWord: () => void;
  readonly onToggle: () => void;
  readonly onSeek: (beginSeconds: number) => void;
}

export function PlayerBar(props: Props): VNode {
  const { path, fullSpan, visibleSpan, playheadSeconds, isBlocked, isRecording, hasTimes } = props;
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isBlocked) {
      bar.current?.querySelector('button')?.focus();
    }
  }, [isBlocked]);
  const isPlaying = playheadSeconds !== undefined;
  const playLabel = isRecording ? 'Play from here' : 'Play utterance';
  const maxBeginSeconds = fullSpan.endSeconds - (visibleSpan.endSeconds - visibleSpan.beginSeconds);
  const isPartiallyVisible =
    visibleSpan.beginSeconds > fullSpan.beginSeconds ||
    visibleSpan.endSeconds < fullSpan.endSeconds - 0.01;
  const rangeText = `${formatTime(visibleSpan.beginSeconds)} to ${formatTime(visibleSpan.endSeconds)}`;
  return (
    <div ref={bar} class={isBlocked ? 'section-bar refused' : 'section-bar'}>
      {hasTimes && (
        <button
          class="play"
          title="Play the selected word (Space in the alignment)"
          onClick={props.onPlayWord}
        >
          <Icon name="play" />
          Play word
        </button>
      )}
      <button
        class="play play-all"
        title={
          isPlaying
            ? 'Stop (Escape)'
            : `${playLabel} (Shift+Space in the alignment, Space in the table)`
        }
        onClick={props.onToggle}
      >
        <Icon name={isPlaying ? 'stop' : 'play'} />
        {isPlaying ? 'Stop' : playLabel}
      </button>
      <span class="quiet" role="status">
        {isBlocked && 'Press Enter or click to listen.'}
      </span>
      {!hasTimes && <span class="quiet">These words have no times.</span>}
      {isPartiallyVisible && (
        <input
          type="range"
          aria-label="Position of the waveform"
          aria-valuetext={rangeText}
          min={Math.floor(fullSpan.beginSeconds)}
          max={Math.ceil(maxBeginSeconds)}
          value={visibleSpan.beginSeconds}
          onInput={({ currentTarget }) => props.onSeek(currentTarget.valueAsNumber)}
        />
      )}
      <span class="audio-time quiet" title={path}>
        {isPlaying
          ? `${formatTime(playheadSeconds)} of ${formatTime(fullSpan.endSeconds)}`
          : rangeText}
      </span>
    </div>
  );
}

/** As `1:05.3`. */
function formatTime(seconds: number): string {
  const tenths = Math.round(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
}
