import { InvalidFrameError, BitReader } from './bitReader.ts';
import { readSubframe } from './subframe.ts';

export interface StreamInfo {
  readonly blockSize: number;
  readonly channelCount: number;
  readonly bitDepth: number;
}

export interface Frame {
  readonly firstSample: number;
  readonly channels: readonly Float64Array[];
  /** Where the next frame starts. */
  readonly endOffset: number;
}

const SYNC_CODE = 0x7ffc;
const Stereo = { LeftSide: 8, SideRight: 9, MidSide: 10 } as const;
/** The number of extra header bits for each block size code and each sample rate code. */
const BLOCK_SIZE_BITS: Partial<Record<number, number>> = { 6: 8, 7: 16 };
const SAMPLE_RATE_BITS: Partial<Record<number, number>> = { 12: 8, 13: 16, 14: 16 };
const HEADER_POLYNOMIAL = 0x107;
const FRAME_POLYNOMIAL = 0x18005;

/**
 * Reads the frame at `offset` (RFC 9639, 9). Returns undefined unless it is complete and its
 * checksums are valid.
 */
export function tryReadFrame(
  bytes: Uint8Array,
  offset: number,
  info: StreamInfo,
): Frame | undefined {
  if (((bytes[offset] << 7) | (bytes[offset + 1] >> 1)) !== SYNC_CODE) {
    return undefined;
  }
  try {
    return readFrame(bytes, offset, info);
  } catch (error) {
    if (error instanceof InvalidFrameError) {
      return undefined;
    }
    throw error;
  }
}

function readFrame(bytes: Uint8Array, offset: number, info: StreamInfo): Frame {
  const bits = new BitReader(bytes, offset);
  const hasVariableBlockSize = bits.readUnsigned(16) & 1;
  const sizeCode = bits.readUnsigned(4);
  const rateCode = bits.readUnsigned(4);
  const channelAssignment = bits.readUnsigned(4);
  // The bit depth and the sample rate repeat those of the stream.
  bits.readUnsigned(4);
  const codedNumber = readCodedNumber(bits);
  const length = readBlockSize(bits, sizeCode);
  bits.readUnsigned(SAMPLE_RATE_BITS[rateCode] ?? 0);
  verifyCrc(bytes.subarray(offset, bits.byteOffset + 1), HEADER_POLYNOMIAL);
  bits.readUnsigned(8);
  if ((channelAssignment < Stereo.LeftSide ? channelAssignment + 1 : 2) !== info.channelCount) {
    throw new InvalidFrameError();
  }

  const sideChannel =
    channelAssignment < Stereo.LeftSide ? -1 : Number(channelAssignment !== Stereo.SideRight);
  const channels = Array.from({ length: info.channelCount }, (_, channel) =>
    readSubframe(bits, length, info.bitDepth + Number(channel === sideChannel)),
  );
  const endOffset = bits.byteOffset + 2;
  verifyCrc(bytes.subarray(offset, endOffset), FRAME_POLYNOMIAL);
  if (sideChannel >= 0) {
    restoreStereo(channels[0], channels[1], channelAssignment);
  }
  return {
    firstSample: hasVariableBlockSize ? codedNumber : codedNumber * info.blockSize,
    channels,
    endOffset,
  };
}

/** The number is encoded like a UTF-8 code point. */
function readCodedNumber(bits: BitReader): number {
  const first = bits.readUnsigned(8);
  const leadingOnes = Math.clz32(~(first << 24));
  let value = first & (0x7f >> leadingOnes);
  for (let count = 1; count < leadingOnes; count++) {
    value = value * 64 + (bits.readUnsigned(8) & 0x3f);
  }
  return value;
}

function readBlockSize(bits: BitReader, code: number): number {
  const extraBits = BLOCK_SIZE_BITS[code];
  if (extraBits) {
    return bits.readUnsigned(extraBits) + 1;
  }
  if (code < 2) {
    return 192;
  }
  return code < 6 ? 144 << code : 1 << code;
}

function restoreStereo(left: Float64Array, right: Float64Array, channelAssignment: number): void {
  for (let index = 0; index < left.length; index++) {
    if (channelAssignment === Stereo.LeftSide) {
      right[index] = left[index] - right[index];
    } else if (channelAssignment === Stereo.SideRight) {
      left[index] += right[index];
    } else {
      left[index] += Math.ceil(right[index] / 2);
      right[index] = left[index] - right[index];
    }
  }
}

/** `bytes` ends with its CRC, so a valid checksum gives a remainder of 0. */
function verifyCrc(bytes: Uint8Array, polynomial: number): void {
  const width = 31 - Math.clz32(polynomial);
  let remainder = 0;
  for (const byte of bytes) {
    remainder ^= byte << (width - 8);
    for (let bit = 0; bit < 8; bit++) {
      remainder = (remainder << 1) ^ (-(remainder >> (width - 1)) & polynomial);
    }
  }
  if (remainder !== 0) {
    throw new InvalidFrameError();
  }
}
