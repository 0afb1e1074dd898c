import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { encodeWaveFromFloat32Channels } from '@echogarden/wave-codec';
import { detectAudioFormat, InputError, type ByteReader } from '../../core/index.ts';
import { loadBundle } from '../assets.ts';
import type * as decoders from './decoders.ts';

const CHUNK_BYTES = 1 << 15;
const FULL_SCALE = 2 ** 15;
/** Playlists and other formats that make ffmpeg open further files or addresses are not listed. */
const FFMPEG_FORMATS =
  'wav,w64,flac,mp3,ogg,aac,mov,matroska,nistsphere,aiff,amr,asf,caf,au,avi,mpeg,mpegts,ac3,wv,ape';

/**
 * Writes the audio of `path` to the file `descriptor` as 16-bit WAV whose header has no size. Throws
 * an `InputError` that names the format if it cannot be decoded.
 */
export async function decodeToWav(
  path: string,
  readBytes: ByteReader,
  descriptor: number,
): Promise<void> {
  const { name, tagBytes } = detectAudioFormat(readBytes);
  const decode = name && loadBundle<typeof decoders>('audioDecoders').DECODERS[name];
  if (!decode) {
    runFfmpeg(path, name, descriptor);
    return;
  }
  let hasHeader = false;
  for await (const block of decode(readChunks(readBytes, tagBytes))) {
    if (block.samplesDecoded > 0) {
      if (!hasHeader) {
        writeFileSync(descriptor, createWavHeader(block));
        hasHeader = true;
      }
      writeFileSync(descriptor, interleave(block));
    }
  }
  if (!hasHeader) {
    throw InputError.fromMessage(path, `This ${name} file is damaged: it has no audio frames.`);
  }
}

function* readChunks(readBytes: ByteReader, start: number): Generator<Uint8Array> {
  for (let offset = start; ; offset += CHUNK_BYTES) {
    const chunk = readBytes(offset, CHUNK_BYTES);
    if (chunk.length === 0) {
      return;
    }
    yield chunk;
  }
}

function createWavHeader({ channelData, sampleRate }: decoders.DecodedBlock): Uint8Array {
  const emptyChannels = channelData.map(() => new Float32Array());
  return encodeWaveFromFloat32Channels(emptyChannels, sampleRate);
}

function interleave({ channelData, samplesDecoded }: decoders.DecodedBlock): Int16Array {
  const pcmSamples = new Int16Array(samplesDecoded * channelData.length);
  channelData.forEach((samples, channel) => {
    for (let index = 0; index < samplesDecoded; index++) {
      const pcmValue = Math.floor(samples[index] * FULL_SCALE + 0.5);
      pcmSamples[index * channelData.length + channel] = Math.max(
        -FULL_SCALE,
        Math.min(FULL_SCALE - 1, pcmValue),
      );
    }
  });
  return pcmSamples;
}

function runFfmpeg(path: string, formatName: string | undefined, descriptor: number): void {
  const { error, status, stderr } = spawnSync(
    'ffmpeg',
    [
      ...['-nostdin', '-v', 'error', '-protocol_whitelist', 'file'],
      ...['-format_whitelist', FFMPEG_FORMATS, '-i', `file:${resolve(path)}`],
      ...['-vn', '-c:a', 'pcm_s16le', '-f', 'wav', 'pipe:1'],
    ],
    // Windows looks for a program in the working directory first, which may be untrusted.
    {
      cwd: import.meta.dirname,
      stdio: ['ignore', descriptor, 'pipe'],
      encoding: 'utf8',
      windowsHide: true,
    },
  );
  const description =
    formatName === 'WAV' ? 'compressed or damaged WAV' : (formatName ?? 'of an unknown format');
  if (error) {
    const remedy = 'Install ffmpeg, or convert it to WAV, FLAC, MP3, Opus or Vorbis.';
    throw InputError.fromMessage(
      path,
      `This audio is ${description}, which needs ffmpeg. ${remedy}`,
    );
  }
  if (status !== 0) {
    const cause = stderr
      .trim()
      .split('\n')
      .at(-1)!
      .replace(/^file:.*: /, '');
    throw InputError.fromMessage(
      path,
      `This audio is ${description}, and ffmpeg cannot decode it: ${cause}`,
    );
  }
}
