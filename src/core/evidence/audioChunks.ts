import { computeAudioFrames, type AudioFrames } from '../audio/audioFrames.ts';
import { openRecording, getDurationSeconds, readAudioClip } from '../audio/readAudio.ts';
import type { Recording } from '../audio/recording.ts';
import { InputError } from '../base/problem.ts';
import { ResultCache } from '../base/resultCache.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';

/**
 * A recording is analysed in chunks of this length; the last chunk includes the remainder. So an
 * utterance is one chunk, and only the chunks of a long recording that contain words are read.
 */
const CHUNK_SECONDS = 30;
/** Covers a word that begins in one chunk and ends in the next. */
const OVERLAP_SECONDS = 2;
/** At 44 bytes a frame, 90 MB: five and a half hours. */
const MAX_CACHED_FRAMES = 2_000_000;

export interface AudioChunk {
  readonly recording: Recording;
  readonly channel: string | undefined;
  readonly index: number;
}

/** The audio chunks of one corpus. Their frames are cached, up to `MAX_CACHED_FRAMES`. */
class AudioChunkCache {
  private readonly chunksByRecording = new ResultCache();
  private readonly cachedFrames = new Map<AudioChunk, AudioFrames>();
  private cachedFrameCount = 0;

  /**
   * Returns the same object for every time in a chunk. If `seconds` is NaN, returns a chunk only if
   * the recording has just one.
   */
  findChunk(
    recording: Recording,
    requestedChannel: string | undefined,
    seconds: number,
  ): AudioChunk | undefined {
    if (Number.isNaN(seconds) && getLastChunkIndex(recording) > 0) {
      return undefined;
    }
    const channel = recording.channelCount > 1 ? requestedChannel : undefined;
    const index = Math.min(
      getLastChunkIndex(recording),
      Math.max(0, Math.floor(seconds / CHUNK_SECONDS) || 0),
    );
    const key = channel === undefined ? index : `${index} ${channel}`;
    const chunks = this.chunksByRecording.getOrCompute(recording, () => new ResultCache());
    return chunks.getOrCompute(key, () => ({ recording, channel, index }));
  }

  /** Throws an `InputError` if the audio of `chunk` is corrupt. */
  getFrames(chunk: AudioChunk, cepstrumStride?: number): AudioFrames {
    const cached = this.cachedFrames.get(chunk);
    if (cached && (cached.cepstra || cepstrumStride === undefined)) {
      return cached;
    }
    const frames = analyseChunk(chunk, cepstrumStride);
    // Callers scan all chunks in order, so evicting the oldest would give no cache hits.
    if (this.cachedFrameCount < MAX_CACHED_FRAMES) {
      this.cachedFrameCount += frames.loudness.length;
      this.cachedFrames.set(chunk, frames);
    }
    return frames;
  }
}

export function getAudioChunkCache(context: EvidenceContext): AudioChunkCache {
  return getEvidence(context).getOrLoad(createChunkCache, undefined);
}

function createChunkCache(): AudioChunkCache {
  return new AudioChunkCache();
}

/** Undefined, with a warning, if the file cannot be read. */
export function getRecording(context: EvidenceContext, path: string): Recording | undefined {
  return getEvidence(context).getOrLoad(loadRecording, path);
}

function loadRecording(context: EvidenceContext, path: string): Recording | undefined {
  const evidence = getEvidence(context);
  return evidence.catchAsWarnings(() =>
    evidence.crossEditCache.getOrCompute(
      `audio ${path}`,
      (fileSystem) => [fileSystem.getFileVersion(path)],
      () => openRecording(context.fileSystem, path),
    ),
  );
}

function getLastChunkIndex(recording: Recording): number {
  return Math.max(0, Math.round(getDurationSeconds(recording) / CHUNK_SECONDS) - 1);
}

function analyseChunk(
  { recording, channel, index }: AudioChunk,
  cepstrumStride?: number,
): AudioFrames {
  const begin = index * CHUNK_SECONDS;
  const end =
    index < getLastChunkIndex(recording) ? begin + CHUNK_SECONDS + OVERLAP_SECONDS : Infinity;
  const clip = readAudioClip(recording, begin, end, channel);
  if (!clip.samples.every(Number.isFinite)) {
    throw InputError.fromMessage(recording.path, 'This audio has samples that are not numbers.');
  }
  return computeAudioFrames(clip, cepstrumStride);
}
