import { sigmoid } from '../../numeric/vectors.ts';

/** In the order of the network's outputs. */
export const CONDITIONS = [
  'noise',
  'music',
  'overlappingSpeech',
  'reverberation',
  'lowBandwidth',
  'clipping',
  'packetLoss',
  'fastSpeech',
  'noSpeech',
] as const;
export type Condition = (typeof CONDITIONS)[number];

export const CONDITION_LABELS: Readonly<Record<Condition, string>> = {
  noise: 'noise',
  music: 'music',
  overlappingSpeech: 'overlapping speech',
  reverberation: 'reverberation',
  lowBandwidth: 'low bandwidth',
  clipping: 'clipping',
  packetLoss: 'packet loss',
  fastSpeech: 'fast speech',
  noSpeech: 'no speech',
};

/** Returns the label of a condition's name, and any other cause as it is. */
export function formatCause(cause: string): string {
  return Object.hasOwn(CONDITION_LABELS, cause) ? CONDITION_LABELS[cause as Condition] : cause;
}

/** Increment it when the same audio and model give other tracks, to invalidate cached ones. */
export const TRACK_FORMAT_VERSION = 1;
export const STEPS_PER_SECOND = 12.5;

/** The network's outputs, in tenths of log-odds. `speech` is speech activity. */
export const PROBABILITY_TRACKS = [...CONDITIONS, 'speech'] as const;
export const LOGIT_SCALE = 10;
/** In decibels: of full scale, and of the power above 4 kHz over the power below 2 kHz. */
const LEVEL_TRACKS = ['loudness', 'sibilance'] as const;
export const TRACK_COUNT = PROBABILITY_TRACKS.length + LEVEL_TRACKS.length;

type ProbabilityTrack = (typeof PROBABILITY_TRACKS)[number];
type LevelTrack = (typeof LEVEL_TRACKS)[number];

/** Indexed by the stored byte. */
const PROBABILITIES = Float32Array.from({ length: 256 }, (_, byte) =>
  sigmoid(((byte << 24) >> 24) / LOGIT_SCALE),
);

/** What one channel of a recording sounds like, in steps of 80 ms. */
export class AcousticTracks {
  readonly stepCount: number;
  private readonly values: Int8Array;

  /** `values` has {@link TRACK_COUNT} bytes for each step. */
  constructor(values: Int8Array) {
    this.values = values;
    this.stepCount = values.length / TRACK_COUNT;
  }

  get durationSeconds(): number {
    return this.stepCount / STEPS_PER_SECOND;
  }

  /** The steps from `first` up to `end` that are nearest to a time range: at least one. */
  getStepRange(beginSeconds: number, endSeconds: number): { first: number; end: number } {
    const clamp = (seconds: number, min: number, max: number): number =>
      Math.max(min, Math.min(max, Math.round(seconds * STEPS_PER_SECOND)));
    const first = clamp(beginSeconds, 0, this.stepCount - 1);
    return { first, end: clamp(endSeconds, first + 1, this.stepCount) };
  }

  getMeanProbability(track: ProbabilityTrack, beginSeconds: number, endSeconds: number): number {
    const { first, end } = this.getStepRange(beginSeconds, endSeconds);
    const column = PROBABILITY_TRACKS.indexOf(track);
    let sum = 0;
    for (let step = first; step < end; step++) {
      sum += PROBABILITIES[this.values[step * TRACK_COUNT + column] & 0xff];
    }
    return sum / (end - first);
  }

  getProbability(track: ProbabilityTrack, step: number): number {
    const column = PROBABILITY_TRACKS.indexOf(track);
    return PROBABILITIES[this.values[step * TRACK_COUNT + column] & 0xff];
  }

  getMaxDecibels(track: LevelTrack, beginSeconds: number, endSeconds: number): number {
    const { first, end } = this.getStepRange(beginSeconds, endSeconds);
    const column = PROBABILITY_TRACKS.length + LEVEL_TRACKS.indexOf(track);
    let maxDecibels = -Infinity;
    for (let step = first; step < end; step++) {
      maxDecibels = Math.max(maxDecibels, this.values[step * TRACK_COUNT + column]);
    }
    return maxDecibels;
  }
}
