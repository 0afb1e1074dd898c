import type { AudioFrames } from '../audio/audioFrames.ts';
import { SILENT_DECIBELS } from '../audio/loudness.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import type { EvidenceContext } from './evidenceContext.ts';
import { getCachedTables, type EvidenceTable } from './evidenceTable.ts';
import { extractAudioFeatures } from './timedWords.ts';

/** The prosodic features of Audhkhasi et al., IV-B. */
export const PAPER_AUDIO_FEATURES = [
  ...['loudnessMean', 'loudnessDeviation', 'loudnessMinimum', 'loudnessMaximum'],
  ...['voicingMean', 'voicingDeviation', 'voicingMinimum', 'voicingMaximum'],
  ...['pitchMean', 'pitchDeviation', 'pitchMinimum', 'pitchMaximum'],
] as const;

export const AUDIO_FEATURES = [
  ...PAPER_AUDIO_FEATURES,
  ...['relativeLoudnessMean', 'relativeLoudnessMinimum', 'relativeLoudnessMaximum'],
  ...['relativePitchMean', 'relativePitchMinimum', 'relativePitchMaximum'],
  ...['relativeVoicing', 'voicedShare', 'loudnessBefore', 'loudnessAfter', 'wordSnr'],
  ...['utteranceSnr', 'utterancePitch', 'utteranceVoicing'],
] as const;

const NOISE_QUANTILE = 0.05;
const SPEECH_QUANTILE = 0.95;
/** Speech just outside a word's time range indicates a wrong boundary. */
const NEIGHBOUR_FRAMES = 5;

/** The levels of a whole audio chunk. */
export interface AudioLevels {
  readonly noiseDecibels: number;
  readonly speechDecibels: number;
  /** The median, in hertz; NaN if nothing is voiced. */
  readonly pitch: number;
}

/**
 * Computes {@link AUDIO_FEATURES} for each hypothesis. Words without times get only the
 * utterance-level features.
 */
export function computeAudioFeatures(
  context: EvidenceContext,
  hypotheses: readonly TokenizedTranscript[],
): (EvidenceTable | undefined)[] {
  return getCachedTables(context, AUDIO_FEATURES, hypotheses, (uncached) =>
    extractAudioFeatures(context, uncached, {
      kind: 'prosody',
      names: AUDIO_FEATURES,
      createRowFunction,
    }),
  );
}

export function computeLevels({ loudness, pitch }: AudioFrames): AudioLevels {
  // Digital silence is padding, and is excluded from the noise estimate.
  const audible = loudness.filter((decibels) => decibels > SILENT_DECIBELS).sort();
  const voiced = pitch.filter((hertz) => hertz > 0).sort();
  const getQuantile = (fraction: number): number =>
    audible[Math.floor(fraction * audible.length)] ?? SILENT_DECIBELS;
  return {
    noiseDecibels: getQuantile(NOISE_QUANTILE),
    speechDecibels: getQuantile(SPEECH_QUANTILE),
    pitch: voiced[voiced.length >> 1] ?? NaN,
  };
}

function createRowFunction(frames: AudioFrames): (first: number, end: number) => number[] {
  const { noiseDecibels, speechDecibels, pitch: medianPitch } = computeLevels(frames);
  const speechThreshold = (noiseDecibels + speechDecibels) / 2;
  const speechVoicing = frames.voicing.filter(
    (_, frame) => frames.loudness[frame] > speechThreshold,
  );
  const meanVoicing = computeSummary(speechVoicing, 0, speechVoicing.length).mean;
  const toRelativeLoudness = (decibels: number): number => decibels - speechDecibels;
  const toSemitones = (hertz: number): number => 12 * Math.log2(hertz / medianPitch);

  return (first, end) => {
    const loudness = computeSummary(frames.loudness, first, end);
    const voicing = computeSummary(frames.voicing, first, end);
    const pitch = computeSummary(frames.pitch, first, end);
    const computeNeighbourLoudness = (start: number): number =>
      end > first ? computeSummary(frames.loudness, start, start + NEIGHBOUR_FRAMES).mean : NaN;
    return [
      ...[loudness, voicing, pitch].flatMap((summary) => [
        summary.mean,
        summary.deviation,
        summary.minimum,
        summary.maximum,
      ]),
      ...[loudness.mean, loudness.minimum, loudness.maximum].map(toRelativeLoudness),
      ...[pitch.mean, pitch.minimum, pitch.maximum].map(toSemitones),
      voicing.mean - meanVoicing,
      pitch.count / (end - first),
      toRelativeLoudness(computeNeighbourLoudness(first - NEIGHBOUR_FRAMES)),
      toRelativeLoudness(computeNeighbourLoudness(end)),
      loudness.mean - noiseDecibels,
      speechDecibels - noiseDecibels,
      medianPitch,
      meanVoicing,
    ];
  };
}

type SummaryStatistics = Record<'count' | 'mean' | 'deviation' | 'minimum' | 'maximum', number>;

/** Summarises `values` from `first` up to `end`, ignoring NaN and indices that are out of range. */
function computeSummary(values: Float32Array, first: number, end: number): SummaryStatistics {
  let count = 0;
  let sum = 0;
  let sumOfSquares = 0;
  let minimum = Infinity;
  let maximum = -Infinity;
  for (let index = Math.max(0, first); index < Math.min(end, values.length); index++) {
    const value = values[index];
    if (!Number.isNaN(value)) {
      count++;
      sum += value;
      sumOfSquares += value * value;
      minimum = Math.min(minimum, value);
      maximum = Math.max(maximum, value);
    }
  }
  if (count === 0) {
    return { count, mean: NaN, deviation: NaN, minimum: NaN, maximum: NaN };
  }
  const mean = sum / count;
  const deviation = Math.sqrt(Math.max(0, sumOfSquares / count - mean * mean));
  return { count, mean, deviation, minimum, maximum };
}
