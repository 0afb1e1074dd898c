// A bundle of its own, so that users can replace the LGPL libraries in it.
import { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import CodecParser, { type OggPage, type OpusHeader } from 'codec-parser';
import { MPEGDecoder } from 'mpg123-decoder';
import { OpusDecoder } from 'opus-decoder';

export interface DecodedBlock {
  readonly channelData: readonly Float32Array[];
  readonly samplesDecoded: number;
  readonly sampleRate: number;
}

type Decoder = (chunks: Iterable<Uint8Array>) => AsyncGenerator<DecodedBlock>;

async function* decodeMp3(chunks: Iterable<Uint8Array>): AsyncGenerator<DecodedBlock> {
  const decoder = new MPEGDecoder({ enableGapless: true });
  await decoder.ready;
  for (const chunk of chunks) {
    yield decoder.decode(chunk);
  }
  decoder.free();
}

async function* decodeVorbis(chunks: Iterable<Uint8Array>): AsyncGenerator<DecodedBlock> {
  const decoder = new OggVorbisDecoder();
  await decoder.ready;
  for (const chunk of chunks) {
    yield await decoder.decode(chunk);
  }
  yield await decoder.flush();
  decoder.free();
}

async function* decodeOpus(chunks: Iterable<Uint8Array>): AsyncGenerator<DecodedBlock> {
  let decoder: OpusDecoder<16000 | 48000> | undefined;
  for (const { codecFrames } of parseOggPages(chunks)) {
    if (codecFrames.length === 0) {
      continue;
    }
    if (!decoder) {
      const header = codecFrames[0].header as OpusHeader;
      // Opus can be decoded at any rate, and its pre-skip is counted at 48 kHz.
      const sampleRate =
        header.inputSampleRate > 0 && header.inputSampleRate <= 16000 ? 16000 : 48000;
      const preSkip = Math.round((header.preSkip * sampleRate) / 48000);
      const { channels, streamCount, coupledStreamCount, channelMappingTable } = header;
      const layout = { channels, streamCount, coupledStreamCount, channelMappingTable };
      decoder = new OpusDecoder({ ...layout, sampleRate, preSkip });
      await decoder.ready;
    }
    yield decoder.decodeFrames(codecFrames.map((frame) => frame.data));
  }
  decoder?.free();
}

function* parseOggPages(chunks: Iterable<Uint8Array>): Generator<OggPage> {
  const parser = new CodecParser<OggPage>('audio/ogg', { enableFrameCRC32: false });
  for (const chunk of chunks) {
    yield* Iterator.from(parser.parseChunk(chunk));
  }
  yield* Iterator.from(parser.flush());
}

/** By the name that `detectAudioFormat` gives. */
export const DECODERS: Readonly<Record<string, Decoder | undefined>> = {
  MP3: decodeMp3,
  Vorbis: decodeVorbis,
  Opus: decodeOpus,
};
