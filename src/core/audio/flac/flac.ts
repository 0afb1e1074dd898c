// No library decodes a sample range of a FLAC file synchronously and without Node, so it is
// implemented here.
import type { ByteReader } from '../audioFileSystem.ts';
import { createTruncatedAudioError, validateAudioFormat, type Recording } from '../recording.ts';
import { BitReader } from './bitReader.ts';
import { tryReadFrame, type Frame, type StreamInfo } from './frame.ts';

const MARKER_BYTES = 4;
const BLOCK_HEADER_BYTES = 4;
const STREAM_INFO_BYTES = 34;
const COUNT_BITS = 36;
const MAX_METADATA_BLOCKS = 1000;
/** An upper bound on the size of a frame's headers and checksums. */
const FRAME_OVERHEAD_BYTES = 64;
const FRAMES_PER_READ = 16;

export class FlacRecording implements Recording, StreamInfo {
  readonly blockSize: number;
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bitDepth: number;
  readonly sampleCount: number;
  private readonly firstFrameOffset: number;
  private readonly maxFrameBytes: number;
  private readonly readBytes: ByteReader;
  readonly path: string;

  constructor(readBytes: ByteReader, path: string) {
    this.readBytes = readBytes;
    this.path = path;
    const info = readBytes(MARKER_BYTES + BLOCK_HEADER_BYTES, STREAM_INFO_BYTES);
    if (info.length < STREAM_INFO_BYTES) {
      throw createTruncatedAudioError(path);
    }
    this.blockSize = new BitReader(info, 2).readUnsigned(16);
    const bits = new BitReader(info, 10);
    this.sampleRate = bits.readUnsigned(20);
    this.channelCount = bits.readUnsigned(3) + 1;
    this.bitDepth = bits.readUnsigned(5) + 1;
    const declaredSampleCount = bits.readUnsigned(COUNT_BITS);
    validateAudioFormat(path, this.sampleRate, this.channelCount);
    const verbatimBytes = Math.ceil((this.blockSize * this.channelCount * (this.bitDepth + 1)) / 8);
    const declaredMaxBytes = new BitReader(info, 7).readUnsigned(24);
    this.maxFrameBytes = Math.max(verbatimBytes, declaredMaxBytes) + FRAME_OVERHEAD_BYTES;
    this.firstFrameOffset = this.skipMetadata();
    this.sampleCount = declaredSampleCount || this.countSamples();
  }

  read(first: number, end: number): Float32Array[] {
    const channels = Array.from({ length: this.channelCount }, () => new Float32Array(end - first));
    const scale = 2 ** (1 - this.bitDepth);
    let nextSample = first;
    for (const frame of this.readFrames(this.findOffsetBefore(first))) {
      if (nextSample >= end || frame.firstSample > nextSample) {
        break;
      }
      const endSample = Math.min(end, frame.firstSample + frame.channels[0].length);
      frame.channels.forEach((samples, channel) => {
        for (let sample = nextSample; sample < endSample; sample++) {
          channels[channel][sample - first] = scale * samples[sample - frame.firstSample];
        }
      });
      nextSample = Math.max(nextSample, endSample);
    }
    if (nextSample < end) {
      throw createTruncatedAudioError(this.path);
    }
    return channels;
  }

  /**
   * Needed when the header has no sample count: an encoder that writes to a pipe cannot seek back
   * to set it.
   */
  private countSamples(): number {
    const lastFrame = [...this.readFrames(this.findOffsetBefore(2 ** COUNT_BITS))].at(-1);
    return lastFrame ? lastFrame.firstSample + lastFrame.channels[0].length : 0;
  }

  private skipMetadata(): number {
    let offset = MARKER_BYTES;
    for (let count = 0; count < MAX_METADATA_BLOCKS; count++) {
      const header = this.readBytes(offset, BLOCK_HEADER_BYTES);
      if (header.length < BLOCK_HEADER_BYTES) {
        break;
      }
      offset += BLOCK_HEADER_BYTES + new BitReader(header, 1).readUnsigned(24);
      const isLast = header[0] >= 0x80;
      if (isLast) {
        return offset;
      }
    }
    throw createTruncatedAudioError(this.path);
  }

  /**
   * Finds a byte offset shortly before `sample` by bisection. Each frame header identifies its
   * first sample.
   */
  private findOffsetBefore(sample: number): number {
    let low = this.firstFrameOffset;
    let high = low + this.maxFrameBytes * Math.ceil(sample / Math.max(1, this.blockSize));
    while (high - low > this.maxFrameBytes) {
      const middle = Math.floor((low + high) / 2);
      const [frame] = this.readFrames(middle);
      if (frame && frame.firstSample <= sample) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Yields the valid frames at or after `start`, and stops after a read window that contains none.
   */
  private *readFrames(start: number): Generator<Frame, void> {
    const scanLength = FRAMES_PER_READ * this.maxFrameBytes;
    let windowStart = start;
    let hasFoundFrame = true;
    while (hasFoundFrame) {
      const bytes = this.readBytes(windowStart, scanLength + this.maxFrameBytes);
      let offset = 0;
      hasFoundFrame = false;
      while (offset < Math.min(scanLength, bytes.length)) {
        const frame = tryReadFrame(bytes, offset, this);
        offset = frame?.endOffset ?? offset + 1;
        if (frame) {
          hasFoundFrame = true;
          yield frame;
        }
      }
      windowStart += offset;
    }
  }
}
