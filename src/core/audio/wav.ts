import { bufferToFloat32Channels } from '@echogarden/wave-codec';
import { WaveFormatHeader } from '@echogarden/wave-codec/dist/WaveFormatHeader.js';
import { InputError } from '../base/problem.ts';
import type { ByteReader } from './audioFileSystem.ts';
import {
  readAscii,
  createTruncatedAudioError,
  validateAudioFormat,
  createDataView,
  type Recording,
} from './recording.ts';

const RIFF_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const MAX_FORMAT_BYTES = 64;
const MAX_CHUNKS = 100;
/**
 * A program that writes to a pipe cannot seek back to set the size, and leaves 0 or at least this
 * value.
 */
const MIN_UNKNOWN_SIZE = 0x7fff0000;
const FLOAT_FORMAT = 3;
/** Floating-point audio may exceed full scale, but not by 24 dB. */
const MAX_UNIT_SAMPLE = 16;
const PROBE_COUNT = 64;
const PROBE_LENGTH = 2048;

/**
 * The library decodes only whole files, so this function locates the chunks and the library
 * converts the samples.
 */
export function openWav(readBytes: ByteReader, path: string): Recording {
  let format: WaveFormatHeader | undefined;
  let offset = RIFF_HEADER_BYTES;
  for (let count = 0; count < MAX_CHUNKS; count++) {
    const chunk = readBytes(offset, CHUNK_HEADER_BYTES + MAX_FORMAT_BYTES);
    if (chunk.length < CHUNK_HEADER_BYTES) {
      break;
    }
    const size = createDataView(chunk).getUint32(4, true);
    offset += CHUNK_HEADER_BYTES;
    if (readAscii(chunk, 0, 4) === 'fmt ') {
      format = parseFormat(path, chunk.subarray(CHUNK_HEADER_BYTES));
    } else if (readAscii(chunk, 0, 4) === 'data' && format) {
      const isSizeKnown = size > 0 && size < MIN_UNKNOWN_SIZE;
      // An interrupted copy or recorder leaves less data than the header declares.
      const isComplete = isSizeKnown && readBytes(offset + size - 1, 1).length > 0;
      const dataBytes = isComplete ? size : findFileSize(readBytes) - offset;
      return createRecording(readBytes, path, format, offset, dataBytes);
    }
    offset += size + (size % 2);
  }
  throw createTruncatedAudioError(path);
}

function parseFormat(path: string, body: Uint8Array): WaveFormatHeader {
  try {
    return WaveFormatHeader.deserializeFrom(body);
  } catch (error) {
    throw InputError.fromMessage(path, `Cannot read this WAV file: ${(error as Error).message}.`);
  }
}

function createRecording(
  readBytes: ByteReader,
  path: string,
  { sampleRate, channelCount, bitDepth, sampleFormat }: WaveFormatHeader,
  dataOffset: number,
  dataBytes: number,
): Recording {
  validateAudioFormat(path, sampleRate, channelCount);
  const stride = (channelCount * bitDepth) / 8;
  const readUnscaled = (first: number, end: number): Float32Array[] => {
    const length = (end - first) * stride;
    const bytes = readBytes(dataOffset + first * stride, length);
    if (bytes.length < length) {
      throw createTruncatedAudioError(path);
    }
    return bufferToFloat32Channels(new Uint8Array(bytes), channelCount, bitDepth, sampleFormat);
  };
  const sampleCount = Math.floor(dataBytes / stride);
  const recording = { path, sampleRate, channelCount, sampleCount, read: readUnscaled };
  return Number(sampleFormat) === FLOAT_FORMAT ? withUnitScale(recording) : recording;
}

/** Some programs write floating-point samples on the scale of 16-bit integers. */
function withUnitScale(recording: Recording): Recording {
  const { sampleCount } = recording;
  const hasIntegerScale = Array.from({ length: PROBE_COUNT }).some((_, probe) => {
    const first = Math.floor((probe * sampleCount) / PROBE_COUNT);
    return recording
      .read(first, Math.min(sampleCount, first + PROBE_LENGTH))
      .some((samples) => samples.some((sample) => Math.abs(sample) > MAX_UNIT_SAMPLE));
  });
  const read = (first: number, end: number): Float32Array[] =>
    recording.read(first, end).map((samples) => samples.map((sample) => sample / 2 ** 15));
  return hasIntegerScale ? { ...recording, read } : recording;
}

/** Uses bisection, because `FileSystem` does not report file sizes. */
function findFileSize(readBytes: ByteReader): number {
  let size = 0;
  for (let step = 2 ** 35; step >= 1; step /= 2) {
    size += step * readBytes(size + step - 1, 1).length;
  }
  return size;
}
