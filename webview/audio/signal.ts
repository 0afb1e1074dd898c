import type { AudioClipInfo, TimeSpan } from '../../src/protocol/report.ts';
import type { ReportSource } from '../data/source.ts';

const FULL_SCALE = 2 ** 15;
const MAX_CACHED_BLOCKS = 24;

/** One channel of an utterance's audio. */
export interface Signal extends TimeSpan {
  readonly sampleRate: number;
  /** From -1 to 1. The span must lie within the signal. */
  read(span: TimeSpan): Promise<Float32Array<ArrayBuffer>>;
}

export function createSignal(
  source: ReportSource,
  utterance: number,
  clipInfo: AudioClipInfo,
): Signal {
  const { sampleRate, beginSeconds, endSeconds, secondsPerBlock } = clipInfo;
  const blockLength = secondsPerBlock * sampleRate;
  const readBlock = createBlockReader(source, utterance);
  const toSampleIndex = (seconds: number): number =>
    Math.round(seconds * sampleRate) - Math.round(beginSeconds * sampleRate);

  async function read(span: TimeSpan): Promise<Float32Array<ArrayBuffer>> {
    const firstSample = toSampleIndex(span.beginSeconds);
    const samples = new Float32Array(toSampleIndex(span.endSeconds) - firstSample);
    const copyBlock = async (blockIndex: number): Promise<void> => {
      const offset = blockIndex * blockLength - firstSample;
      const pcmSamples = await readBlock(blockIndex);
      const end = Math.min(samples.length, offset + pcmSamples.length);
      for (let index = Math.max(0, offset); index < end; index++) {
        samples[index] = pcmSamples[index - offset] / FULL_SCALE;
      }
    };
    const firstBlock = Math.floor(firstSample / blockLength);
    const length = Math.ceil((firstSample + samples.length) / blockLength) - firstBlock;
    await Promise.all(Array.from({ length }, (_, index) => copyBlock(firstBlock + index)));
    return samples;
  }
  return { sampleRate, beginSeconds, endSeconds, read };
}

/** Reads blocks through an LRU cache of `MAX_CACHED_BLOCKS` entries. */
function createBlockReader(
  source: ReportSource,
  utterance: number,
): (blockIndex: number) => Promise<Int16Array> {
  const cache = new Map<number, Promise<Int16Array>>();
  return (blockIndex) => {
    const pcmSamples =
      cache.get(blockIndex) ?? source.query('readSamples', [utterance, blockIndex]);
    cache.delete(blockIndex);
    cache.set(blockIndex, pcmSamples);
    pcmSamples.catch(() => cache.delete(blockIndex));
    if (cache.size > MAX_CACHED_BLOCKS) {
      cache.delete([...cache.keys()][0]);
    }
    return pcmSamples;
  };
}
