import { InputError } from '../../base/problem.ts';
import { ANALYSIS_RATE } from '../framing.ts';
import { getDurationSeconds, readAudioClip } from '../readAudio.ts';
import type { Recording } from '../recording.ts';
import { resample } from '../resample.ts';
import {
  LOGIT_SCALE,
  PROBABILITY_TRACKS,
  STEPS_PER_SECOND,
  TRACK_COUNT,
} from './acousticTracks.ts';
import type { ConditionNetwork } from './conditionNetwork.ts';
import {
  BAND_COUNT,
  computeSpectralFeatures,
  FEATURE_COUNT,
  FRAMES_PER_STEP,
  HOP_LENGTH,
  LOUDNESS_COLUMN,
  type SpectralFeatures,
} from './spectralFeatures.ts';

/** A chunk of 80 s is analysed with 4.8 s of context on each side, which bounds the memory. */
const CHUNK_STEPS = 1000;
const MARGIN_STEPS = 60;
const STEP_LENGTH = FRAMES_PER_STEP * HOP_LENGTH;
/** The mel bands from 4 kHz up, and those from 200 Hz to 2 kHz. */
const SIBILANT_BANDS = [43, BAND_COUNT];
const VOWEL_BANDS = [4, 29];

/** One of `count` consecutive parts of a recording, for dividing it among threads. */
export interface RecordingPart {
  readonly index: number;
  readonly count: number;
}

/**
 * Computes the values of `AcousticTracks` for `channel`, or else for the mix of all channels. The
 * results of all parts, joined, equal the result for the whole.
 */
export function analyzeRecording(
  recording: Recording,
  channel: string | undefined,
  network: ConditionNetwork,
  part: RecordingPart = { index: 0, count: 1 },
): Int8Array {
  const stepCount = Math.floor(getDurationSeconds(recording) * STEPS_PER_SECOND);
  const chunkCount = Math.ceil(stepCount / CHUNK_STEPS);
  const getPartStart = (index: number): number =>
    Math.min(stepCount, CHUNK_STEPS * Math.floor((chunkCount * index) / part.count));
  const [partStart, partEnd] = [getPartStart(part.index), getPartStart(part.index + 1)];
  const values = new Int8Array((partEnd - partStart) * TRACK_COUNT);
  for (let first = partStart; first < partEnd; first += CHUNK_STEPS) {
    const end = Math.min(partEnd, first + CHUNK_STEPS);
    const readFirst = Math.max(0, first - MARGIN_STEPS);
    const readEnd = Math.min(stepCount, end + MARGIN_STEPS);
    const features = computeSpectralFeatures(readSteps(recording, channel, readFirst, readEnd));
    if (features.values.includes(NaN)) {
      throw InputError.fromMessage(recording.path, 'This audio has samples that are not numbers.');
    }
    const logits = network.computeLogits(features.values);
    for (let step = first; step < end; step++) {
      values.set(
        getStepValues(features, logits, step - readFirst),
        (step - partStart) * TRACK_COUNT,
      );
    }
  }
  return values;
}

function readSteps(
  recording: Recording,
  channel: string | undefined,
  first: number,
  end: number,
): Float32Array {
  const clip = readAudioClip(recording, first / STEPS_PER_SECOND, end / STEPS_PER_SECOND, channel);
  const resampled = resample(clip.samples, clip.sampleRate, ANALYSIS_RATE);
  const length = (end - first) * STEP_LENGTH;
  if (resampled.length >= length) {
    return resampled.subarray(0, length);
  }
  // Rounding in the resampler can lose the last sample.
  const padded = new Float32Array(length);
  padded.set(resampled);
  return padded;
}

function getStepValues(features: SpectralFeatures, logits: Float32Array, step: number): number[] {
  const computeMeanBels = ([firstColumn, endColumn]: number[]): number => {
    let sum = 0;
    for (let frame = step * FRAMES_PER_STEP; frame < (step + 1) * FRAMES_PER_STEP; frame++) {
      for (let column = firstColumn; column < endColumn; column++) {
        sum += features.values[frame * FEATURE_COUNT + column];
      }
    }
    return sum / FRAMES_PER_STEP / (endColumn - firstColumn);
  };
  const values: number[] = [];
  for (let track = 0; track < PROBABILITY_TRACKS.length; track++) {
    values.push(toInt8(LOGIT_SCALE * logits[step * PROBABILITY_TRACKS.length + track]));
  }
  const loudness = features.referenceBels + computeMeanBels([LOUDNESS_COLUMN, LOUDNESS_COLUMN + 1]);
  const sibilance = computeMeanBels(SIBILANT_BANDS) - computeMeanBels(VOWEL_BANDS);
  values.push(toInt8(10 * loudness), toInt8(10 * sibilance));
  return values;
}

function toInt8(value: number): number {
  return Math.max(-127, Math.min(127, Math.round(value)));
}
