import { computeCepstra } from './cepstra.ts';
import { ANALYSIS_RATE, FRAMES_PER_SECOND } from './framing.ts';
import { computeLoudness } from './loudness.ts';
import { computePitch, type PitchTrack } from './pitch.ts';
import type { AudioClip } from './readAudio.ts';
import { resample } from './resample.ts';

/** The features of an audio clip, with one frame every 10 ms. */
export interface AudioFrames extends PitchTrack {
  readonly beginSeconds: number;
  /** The recording's original sample rate, which limits the bandwidth of the cepstra. */
  readonly sampleRate: number;
  readonly loudness: Float32Array;
  /**
   * One row per `cepstrumStride` frames, if requested. They take as long to compute as all other
   * features together.
   */
  readonly cepstra?: Float32Array;
}

export function computeAudioFrames(
  { samples, sampleRate, beginSeconds }: AudioClip,
  cepstrumStride?: number,
): AudioFrames {
  const signal = resample(samples, sampleRate, ANALYSIS_RATE);
  const cepstra = cepstrumStride === undefined ? undefined : computeCepstra(signal, cepstrumStride);
  return {
    beginSeconds,
    sampleRate,
    loudness: computeLoudness(signal),
    ...computePitch(signal),
    cepstra,
  };
}

/**
 * Returns the frames from `first` up to `end` that cover the time range: at least one, unless the
 * range is outside the clip.
 */
export function getFrameRange(
  frames: AudioFrames,
  beginSeconds: number,
  endSeconds: number,
): { first: number; end: number } {
  const toFrameIndex = (seconds: number): number =>
    Math.max(0, Math.round((seconds - frames.beginSeconds) * FRAMES_PER_SECOND));
  const first = toFrameIndex(beginSeconds);
  return {
    first,
    end: Math.min(frames.loudness.length, Math.max(first + 1, toFrameIndex(endSeconds))),
  };
}
