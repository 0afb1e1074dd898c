import type { AudioFrames } from '../audio/audioFrames.ts';
import { CEPSTRUM_LENGTH } from '../audio/cepstra.ts';
import { SILENT_DECIBELS } from '../audio/loudness.ts';
import { computeLevels } from './audioFeatures.ts';

/**
 * The cepstra, loudness relative to the chunk's speech, voicing, and pitch. None depends on the
 * gain.
 */
export const FEATURE_COUNT = CEPSTRUM_LENGTH + 3;
/** Windows overlap, so skipping every other frame loses little information. */
export const FRAME_STRIDE = 2;

const DEFAULT_PITCH_HERTZ = 150;
const PAUSE_FRACTION = 0.07;

/** Row-major. */
export interface FrameFeatures {
  /** A row for every {@link FRAME_STRIDE}th frame. */
  readonly rows: Float32Array;
  /** The quietest rows, which contain only background noise. They have no pitch. */
  readonly pauses: Float32Array;
}

/** The frames must have cepstra at the {@link FRAME_STRIDE}. */
export function computeFrameFeatures(frames: AudioFrames): FrameFeatures {
  const { loudness, voicing, pitch, cepstra } = frames;
  const levels = computeLevels(frames);
  const rowCount = Math.ceil(loudness.length / FRAME_STRIDE);
  const rows = new Float32Array(rowCount * FEATURE_COUNT);
  let offset = 0;
  for (let frame = 0; frame < loudness.length; frame += FRAME_STRIDE) {
    for (let order = 0; order < CEPSTRUM_LENGTH; order++) {
      rows[offset++] = cepstra![(frame / FRAME_STRIDE) * CEPSTRUM_LENGTH + order];
    }
    rows[offset++] = loudness[frame] - levels.speechDecibels;
    rows[offset++] = voicing[frame];
    rows[offset++] = Math.log2(pitch[frame] || levels.pitch || DEFAULT_PITCH_HERTZ);
  }

  const getLoudness = (row: number): number => loudness[row * FRAME_STRIDE];
  const audible = [...Array(rowCount).keys()].filter((row) => getLoudness(row) > SILENT_DECIBELS);
  audible.sort((first, second) => getLoudness(first) - getLoudness(second));
  const quietest = audible.slice(0, Math.ceil(PAUSE_FRACTION * audible.length));
  const pauses = new Float32Array(quietest.length * FEATURE_COUNT);
  quietest.forEach((row, index) => {
    const start = row * FEATURE_COUNT;
    pauses.set(rows.subarray(start, start + FEATURE_COUNT - 1), index * FEATURE_COUNT);
  });
  return { rows, pauses };
}

/** An evenly spaced sample of the added rows. At `capacity`, it drops every other row. */
export class RowSample {
  count = 0;
  private readonly values: Float32Array;
  private stride = 1;
  private seenCount = 0;
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
    this.values = new Float32Array(capacity * FEATURE_COUNT);
  }

  get rows(): Float32Array {
    return this.values.subarray(0, this.count * FEATURE_COUNT);
  }

  addRows(rows: Float32Array): void {
    for (let offset = 0; offset < rows.length; offset += FEATURE_COUNT) {
      if (this.seenCount++ % this.stride !== 0) {
        continue;
      }
      this.values.set(rows.subarray(offset, offset + FEATURE_COUNT), this.count * FEATURE_COUNT);
      if (++this.count === this.capacity) {
        this.downsample();
      }
    }
  }

  private downsample(): void {
    this.count = Math.ceil(this.count / 2);
    this.stride *= 2;
    for (let row = 1; row < this.count; row++) {
      const sourceOffset = 2 * row * FEATURE_COUNT;
      this.values.copyWithin(row * FEATURE_COUNT, sourceOffset, sourceOffset + FEATURE_COUNT);
    }
  }
}
