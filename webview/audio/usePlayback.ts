import { useEffect, useRef, useState } from 'preact/hooks';
import type { TimeSpan } from '../../src/protocol/report.ts';
import { Playback } from './playback.ts';
import type { Signal } from './signal.ts';

export interface PlaybackControls {
  /** Undefined while nothing plays. */
  readonly playheadSeconds: number | undefined;
  /** The browser requires a click or a key press in the page before it plays audio. */
  readonly isBlocked: boolean;
  /** Plays `span`, clamped to the signal, and stops any current playback. */
  readonly play: (span: TimeSpan) => Promise<void>;
  readonly stop: () => void;
}

export function usePlayback(signal: Signal): PlaybackControls {
  const currentPlayback = useRef<Playback | undefined>(undefined);
  const isUnmounted = useRef(false);
  const [playheadSeconds, setPlayheadSeconds] = useState<number>();
  const [isBlocked, setIsBlocked] = useState(false);

  function stop(): void {
    currentPlayback.current?.stop();
    currentPlayback.current = undefined;
    setPlayheadSeconds(undefined);
  }

  async function play(span: TimeSpan): Promise<void> {
    stop();
    const beginSeconds = Math.max(span.beginSeconds, signal.beginSeconds);
    const endSeconds = Math.min(span.endSeconds, signal.endSeconds);
    if (beginSeconds >= endSeconds) {
      throw new Error('The audio ends before this word begins.');
    }
    if (isUnmounted.current) {
      return;
    }
    const playback = new Playback(signal, { beginSeconds, endSeconds });
    currentPlayback.current = playback;
    const updatePlayhead = (): void => {
      if (currentPlayback.current === playback) {
        setPlayheadSeconds(playback.positionSeconds);
        requestAnimationFrame(updatePlayhead);
      }
    };
    updatePlayhead();
    setIsBlocked(false);
    try {
      const hasPlayed = await playback.play();
      setIsBlocked(!hasPlayed && currentPlayback.current === playback);
    } finally {
      if (currentPlayback.current === playback) {
        stop();
      }
    }
  }

  useEffect(
    () => () => {
      isUnmounted.current = true;
      stop();
    },
    [],
  );
  return { playheadSeconds, isBlocked, play, stop };
}
