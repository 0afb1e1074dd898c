import { InputError } from '../base/problem.ts';

const MIN_SAMPLE_RATE = 4000;
const MAX_SAMPLE_RATE = 384_000;
const MAX_CHANNELS = 64;

/** An audio file of which only the header has been read. */
export interface Recording {
  readonly path: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Per channel. */
  readonly sampleCount: number;
  /**
   * Reads the samples from `first` up to `end` of each channel, scaled from -1 to 1. Both indices
   * must be within the recording. Throws an `InputError` if that range is corrupt or truncated.
   */
  read(first: number, end: number): Float32Array[];
}

export function validateAudioFormat(path: string, sampleRate: number, channelCount: number): void {
  const isSupportedRate = sampleRate >= MIN_SAMPLE_RATE && sampleRate <= MAX_SAMPLE_RATE;
  if (!isSupportedRate || channelCount < 1 || channelCount > MAX_CHANNELS) {
    const message = `Cannot use audio of ${channelCount} channels at ${sampleRate} Hz.`;
    throw InputError.fromMessage(path, message);
  }
}

export function createTruncatedAudioError(path: string): InputError {
  return InputError.fromMessage(path, 'This audio file is cut short or damaged.');
}

export function readAscii(bytes: Uint8Array, start: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(start, start + length));
}

export function createDataView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
