import type { ByteReader } from './audioFileSystem.ts';
import { readAscii } from './recording.ts';

const HEADER_BYTES = 64;
const ID3_HEADER_BYTES = 10;
const ID3_FOOTER_FLAG = 0x10;

/** Patterns of a file's first bytes, read as Latin-1. */
const SIGNATURES = {
  WAV: /^(RIFF|RF64)....WAVE/s,
  FLAC: /^fLaC/,
  Opus: /^OggS.*OpusHead/s,
  Vorbis: /^OggS.*vorbis/s,
  Ogg: /^OggS/,
  AAC: /^\xff[\xf0\xf1\xf8\xf9]/,
  MP3: /^\xff[\xe0-\xff]/,
  'MP4 or M4A': /^....ftyp/s,
  'WebM or Matroska': /^.E\xdf\xa3/s,
  SPHERE: /^NIST_1A/,
  AIFF: /^FORM....AIF/s,
  AMR: /^#!AMR/,
  WMA: /^0&\xb2u/,
};

export interface AudioFormat {
  /** Undefined if the content is not recognised. */
  readonly name: keyof typeof SIGNATURES | undefined;
  /** The size of the ID3 tag that precedes the audio, or 0. */
  readonly tagBytes: number;
}

/** Identifies audio by its content, because converted files often keep their old extension. */
export function detectAudioFormat(readBytes: ByteReader): AudioFormat {
  const tagBytes = getId3TagBytes(readBytes(0, ID3_HEADER_BYTES));
  const header = readAscii(readBytes(tagBytes, HEADER_BYTES), 0, HEADER_BYTES);
  const names = Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[];
  const name = names.find((candidate) => SIGNATURES[candidate].test(header));
  // Padding may lie between an MP3 file's tag and its first frame.
  return { name: name ?? (tagBytes > 0 ? 'MP3' : undefined), tagBytes };
}

function getId3TagBytes(header: Uint8Array): number {
  if (readAscii(header, 0, 3) !== 'ID3') {
    return 0;
  }
  const bodyBytes = header.subarray(6).reduce((size, byte) => (size << 7) | byte, 0);
  return bodyBytes + (header[5] & ID3_FOOTER_FLAG ? 2 : 1) * ID3_HEADER_BYTES;
}
