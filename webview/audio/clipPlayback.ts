import type { TimeSpan } from '../../src/protocol/report.ts';
import type { ReportSource } from '../data/source.ts';
import { Playback } from './playback.ts';
import { createSignal } from './signal.ts';

/** Audio that has begun to play. */
export interface ClipPlayback {
  /** Resolves when it ends or is aborted. */
  readonly ended: Promise<unknown>;
  getPositionSeconds(): number;
}

/** Plays the part of `span` that lies in the editor's `clip`. Rejects, with the reason, if it cannot. */
export async function startClip(
  source: ReportSource,
  clip: number,
  span: TimeSpan,
  signal: AbortSignal,
): Promise<ClipPlayback> {
  const clipInfo = await source.query('getAudioClipInfo', [clip]);
  if ('hint' in clipInfo) {
    throw new Error(clipInfo.hint);
  }
  const playback = new Playback(createSignal(source, clip, clipInfo), {
    beginSeconds: Math.max(clipInfo.beginSeconds, span.beginSeconds),
    endSeconds: Math.min(clipInfo.endSeconds, span.endSeconds),
  });
  signal.addEventListener('abort', () => playback.stop());
  return {
    ended: signal.aborted ? Promise.resolve() : playback.play(),
    getPositionSeconds: () => playback.positionSeconds,
  };
}

/** Plays a file that the user has opened in an exported page, from `beginSeconds` to its end. */
export function startFile(file: File, beginSeconds: number, signal: AbortSignal): ClipPlayback {
  const url = URL.createObjectURL(file);
  const audio = new Audio(url);
  audio.currentTime = Math.max(0, beginSeconds);
  const ended = new Promise((resolve, reject) => {
    signal.addEventListener('abort', resolve);
    audio.addEventListener('ended', resolve);
    audio.play().catch(() => reject(new Error(`This browser cannot play ${file.name}.`)));
  }).finally(() => {
    audio.pause();
    URL.revokeObjectURL(url);
  });
  return { ended, getPositionSeconds: () => audio.currentTime };
}
