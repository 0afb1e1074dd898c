// The condition mixtures of Ogawa and Nakamura: one Gaussian mixture for each gender, noise and so on.
import * as v from 'valibot';
import { getFrameRange, type AudioFrames } from '../audio/audioFrames.ts';
import { ANALYSIS_RATE } from '../audio/framing.ts';
import { findLastIndexAtMost } from '../base/binarySearch.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import { computeLogLikelihoods, mixtureSchema, trainMixture } from '../numeric/gaussianMixture.ts';
import { roundToPrecision } from '../numeric/vectors.ts';
import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { getAudioChunkCache } from './audioChunks.ts';
import { getEvidence, type EvidenceContext } from './evidenceContext.ts';
import { FEATURE_COUNT, computeFrameFeatures, FRAME_STRIDE, RowSample } from './frameFeatures.ts';
import { groupWordsByChunk, type TimedWord } from './timedWords.ts';

const ALL_FRAMES_OPTIONS = { componentCount: 8, iterations: 4, maxRows: 12_000 };
const PAUSE_OPTIONS = { componentCount: 4, iterations: 4, maxRows: 4000 };
const PAUSE_OUTLIER_QUANTILE = 0.02;
/** Four seconds. */
const MIN_ROWS = 200;
/** A column with more distinct values is a measurement or an identifier, not a condition. */
const MAX_VALUES = 12;

const featureMixtureSchema = v.pipe(
  mixtureSchema,
  v.check(
    ([first]) => first?.means.length === FEATURE_COUNT,
    `A mixture must have ${FEATURE_COUNT} features.`,
  ),
);

const valueSchema = v.object({
  value: v.string(),
  mixture: featureMixtureSchema,
  pauses: featureMixtureSchema,
  /** The `PAUSE_OUTLIER_QUANTILE` quantile of the log-likelihoods of its training pauses. */
  outlierThreshold: v.pipe(v.number(), v.finite()),
});

export const CONDITION_MIXTURES_SCHEMA = v.object({
  /** The sample rates of the training audio, capped at 16 kHz. */
  sampleRates: v.array(v.number()),
  conditions: v.array(
    v.object({ name: v.string(), values: v.pipe(v.array(valueSchema), v.minLength(2)) }),
  ),
});

export type ConditionMixtures = v.InferOutput<typeof CONDITION_MIXTURES_SCHEMA>;
export type ValueMixtures = v.InferOutput<typeof valueSchema>;

/** For each condition, each utterance's value; undefined leaves the utterance out. */
export type ConditionLabels = Readonly<Record<string, readonly (string | undefined)[]>>;

/** The training audio of one value. */
interface ValueSample {
  readonly value: string;
  readonly allFrames: RowSample;
  readonly pauses: RowSample;
}

interface ConditionColumn {
  readonly name: string;
  readonly samples: readonly ValueSample[];
  readonly byUtterance: readonly (ValueSample | undefined)[];
}

/**
 * Fits mixtures to the audio of each value of each condition. Values with under four seconds are
 * left out, and conditions with fewer than two values or more than twelve. Undefined if none is left.
 */
export function trainConditionMixtures(
  context: EvidenceContext,
  tokenized: TokenizedTranscript,
  labels: ConditionLabels,
): ConditionMixtures | undefined {
  const columns = Object.entries(labels).flatMap(
    ([name, values]) => createColumn(name, values) ?? [],
  );
  const sampleRates = columns.length > 0 ? collectSamples(context, tokenized, columns) : [];
  const conditions = columns
    .map(({ name, samples }) => {
      const sufficientSamples = samples.filter(
        ({ allFrames, pauses }) => allFrames.count >= MIN_ROWS && pauses.count > 0,
      );
      return {
        name,
        values: sufficientSamples.map((sample) => fitMixtures(sample, context.progress)),
      };
    })
    .filter(({ values }) => values.length >= 2);
  return conditions.length > 0 ? { sampleRates, conditions } : undefined;
}

export function getEvaluationRate({ sampleRate }: Pick<AudioFrames, 'sampleRate'>): number {
  return Math.min(sampleRate, ANALYSIS_RATE);
}

function createColumn(
  name: string,
  values: readonly (string | undefined)[],
): ConditionColumn | undefined {
  const distinct = [...new Set(values)].filter((value) => value !== undefined).sort();
  if (distinct.length < 2 || distinct.length > MAX_VALUES) {
    return undefined;
  }
  const samples = distinct.map((value) => ({
    value,
    allFrames: new RowSample(ALL_FRAMES_OPTIONS.maxRows),
    pauses: new RowSample(PAUSE_OPTIONS.maxRows),
  }));
  const byUtterance = values.map((value) => samples.find((sample) => sample.value === value));
  return { name, samples, byUtterance };
}

/** Fills the samples of `columns`, and returns the sample rates of the audio. */
function collectSamples(
  context: EvidenceContext,
  tokenized: TokenizedTranscript,
  columns: readonly ConditionColumn[],
): number[] {
  const { wordsByChunk } = groupWordsByChunk(context, [tokenized]);
  const getSamples = (utterance: number): ValueSample[] =>
    columns.flatMap(({ byUtterance }) => byUtterance[utterance] ?? []);
  const sampleRates = new Set<number>();
  let completedCount = 0;
  for (const [chunk, words] of wordsByChunk) {
    context.progress.report('Analysing audio', completedCount++ / wordsByChunk.size);
    const utterances = [...groupWordsByUtterance(tokenized, words)];
    const isLabelled = utterances.some(([utterance]) => getSamples(utterance).length > 0);
    const frames = isLabelled
      ? getEvidence(context).catchAsWarnings(() =>
          getAudioChunkCache(context).getFrames(chunk, FRAME_STRIDE),
        )
      : undefined;
    if (!frames) {
      continue;
    }
    sampleRates.add(getEvaluationRate(frames));
    const { rows, pauses } = computeFrameFeatures(frames);
    for (const [utterance, utteranceWords] of utterances) {
      for (const sample of getSamples(utterance)) {
        sample.allFrames.addRows(
          utterances.length === 1 ? rows : selectRows(frames, rows, utteranceWords),
        );
        sample.pauses.addRows(pauses);
      }
    }
  }
  return [...sampleRates];
}

function groupWordsByUtterance(
  tokenized: TokenizedTranscript,
  words: readonly TimedWord[],
): Map<number, TimedWord[]> {
  const groups = new Map<number, TimedWord[]>();
  for (const timedWord of words) {
    const utterance = findLastIndexAtMost(
      tokenized.offsets,
      timedWord.span.tokenOffsets[timedWord.word],
    );
    const group = groups.get(utterance) ?? [];
    groups.set(utterance, group);
    group.push(timedWord);
  }
  return groups;
}

/**
 * Selects the rows in the time range of `words`, for an utterance that shares its chunk with
 * others.
 */
function selectRows(frames: AudioFrames, rows: Float32Array, words: TimedWord[]): Float32Array {
  const range = getFrameRange(frames, words[0].beginSeconds, words[words.length - 1].endSeconds);
  const getOffset = (frame: number): number => Math.floor(frame / FRAME_STRIDE) * FEATURE_COUNT;
  return rows.subarray(getOffset(range.first), getOffset(range.end));
}

function fitMixtures(sample: ValueSample, progress: ProgressReporter): ValueMixtures {
  const mixture = trainMixture(sample.allFrames.rows, FEATURE_COUNT, {
    ...ALL_FRAMES_OPTIONS,
    progress,
  });
  const pauses = trainMixture(sample.pauses.rows, FEATURE_COUNT, { ...PAUSE_OPTIONS, progress });
  const likelihoods = computeLogLikelihoods(pauses, sample.pauses.rows).sort();
  const outlierThreshold = roundToPrecision(
    likelihoods[Math.floor(PAUSE_OUTLIER_QUANTILE * likelihoods.length)],
  );
  return { value: sample.value, mixture, pauses, outlierThreshold };
}
