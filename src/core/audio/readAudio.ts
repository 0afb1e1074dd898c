import { InputError } from '../base/problem.ts';
import type { FileSystem } from '../base/fileSystem.ts';
import { catchInputError } from '../base/catchInputError.ts';
import { isAudioFileSystem, type ByteReader } from './audioFileSystem.ts';
import { detectAudioFormat } from './audioFormat.ts';
import { FlacRecording } from './flac/flac.ts';
import type { Recording } from './recording.ts';
import { openWav } from './wav.ts';

/** A time range of one channel, with samples from -1 to 1. */
export interface AudioClip {
  readonly samples: Float32Array;
  readonly sampleRate: number;
  /** The clip's start time in the recording. */
  readonly beginSeconds: number;
}

/**
 * Reads only the header of a WAV or FLAC file; the host decodes any other format in full. Throws an
 * `InputError` if the file cannot be decoded.
 */
export function openRecording(fileSystem: FileSystem, path: string): Recording {
  const recording = openSeekableRecording(fileSystem, path);
  if (recording) {
    return recording;
  }
  if (!isAudioFileSystem(fileSystem)) {
    throw InputError.fromMessage(path, 'This is neither WAV nor FLAC.');
  }
  return openWav(fileSystem.decodeAudio(path), path);
}

/** Returns undefined unless the file is FLAC, or WAV in an encoding that the core reads. */
export function openSeekableRecording(fileSystem: FileSystem, path: string): Recording | undefined {
  const { name, tagBytes } = detectAudioFormat((start, length) =>
    fileSystem.readBytes(path, start, length),
  );
  const readBytes: ByteReader = (start, length) =>
    fileSystem.readBytes(path, tagBytes + start, length);
  if (name === 'FLAC') {
    return new FlacRecording(readBytes, path);
  }
  const recording = name === 'WAV' ? catchInputError(() => openWav(readBytes, path)) : undefined;
  // A WAV file can hold a codec, such as GSM or ADPCM, that only ffmpeg decodes.
  if (recording instanceof InputError && !isAudioFileSystem(fileSystem)) {
    throw recording;
  }
  return recording instanceof InputError ? undefined : recording;
}

export function getDurationSeconds({ sampleCount, sampleRate }: Recording): number {
  return sampleCount / sampleRate;
}

/**
 * Reads the requested time range, clamped to the recording. `channel` is as in a CTM or STM file:
 * `A` or `1` is the first. If `channel` is absent or not in the recording, all channels are mixed.
 */
export function readAudioClip(
  recording: Recording,
  beginSeconds: number,
  endSeconds: number,
  channel?: string,
): AudioClip {
  const { sampleRate, sampleCount } = recording;
  const toSampleIndex = (seconds: number): number =>
    Math.max(0, Math.min(sampleCount, Math.round(seconds * sampleRate) || 0));
  const first = toSampleIndex(beginSeconds);
  const channels = recording.read(first, Math.max(first, toSampleIndex(endSeconds)));
  const samples = channels[parseChannelIndex(channel ?? '')] ?? mixChannels(channels);
  return { samples, sampleRate, beginSeconds: first / sampleRate };
}

/** Returns -1 if `channel` is not a valid channel name. */
function parseChannelIndex(channel: string): number {
  if (/^[a-h]$/i.test(channel)) {
    return channel.toUpperCase().charCodeAt(0) - 'A'.charCodeAt(0);
  }
  return /^\d+$/.test(channel) ? Math.max(0, Number(channel) - 1) : -1;
}

function mixChannels(channels: readonly Float32Array[]): Float32Array {
  if (channels.length === 1) {
    return channels[0];
  }
  const mix = new Float32Array(channels[0].length);
  for (const samples of channels) {
    for (let index = 0; index < mix.length; index++) {
      mix[index] += samples[index] / channels.length;
    }
  }
  return mix;
}
