import { readAudioClip, openRecording, getDurationSeconds } from '../../audio/readAudio.ts';
import type { Recording } from '../../audio/recording.ts';
import { catchInputError } from '../../base/catchInputError.ts';
import { InputError } from '../../base/problem.ts';
import { Evaluation } from '../../corpus/evaluation.ts';
import type { CellPosition } from '../report/reportViews.ts';
import type { AudioUnavailable, AudioClipInfo, TimeSpan } from './audioViews.ts';
import { findUtteranceAudioFile } from './utteranceAudioFile.ts';
import { UtteranceTimeline } from './utteranceTimeline.ts';

const SECONDS_PER_BLOCK = 5;
const FULL_SCALE = 2 ** 15;

const NO_AUDIO_MESSAGE =
  'No audio found. Put audio files named by id in an “audio” directory beside this file, or name their directory in misheard.json.';

interface OpenAudioClip extends TimeSpan {
  readonly path: string;
  readonly recording: Recording;
  readonly channel: string | undefined;
  readonly timeline: UtteranceTimeline;
}

/**
 * The clips of `evaluation` are its utterances, followed by those of its corpus, which include the
 * ones that the reference lacks. `owner` is either of the two.
 */
export function getClipIndex(evaluation: Evaluation, owner: Evaluation, utterance: number): number {
  return owner === evaluation ? utterance : evaluation.utteranceSet.utteranceCount + utterance;
}

/**
 * Serves audio to the report. Queries take indices, not paths, so only an utterance's audio is
 * accessible.
 */
export class PlaybackService {
  private cached: { readonly utterance: number; readonly clip: OpenAudioClip } | undefined;
  private readonly evaluation: Evaluation;

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
  }

  getAudioClipInfo(utterance: number): AudioClipInfo | AudioUnavailable {
    const clip = catchInputError(() => this.getOpenClip(utterance));
    if (!(clip instanceof InputError)) {
      return toAudioClipInfo(clip);
    }
    const [{ file, message }] = clip.problems;
    return { hint: file ? `${this.evaluation.fileSystem.getBaseName(file)}: ${message}` : message };
  }

  /** Null when no word of the utterance has times. */
  findTimeSpan(utterance: number, cellPosition: CellPosition): TimeSpan | null {
    return this.getOpenClip(utterance).timeline.findTimeSpan(cellPosition) ?? null;
  }

  /**
   * Returns one channel, reading only block `blockIndex` from the file. Empty past the end of the
   * utterance.
   */
  readSamples(utterance: number, blockIndex: number): Int16Array {
    const { recording, channel, beginSeconds, endSeconds } = this.getOpenClip(utterance);
    const begin = beginSeconds + blockIndex * SECONDS_PER_BLOCK;
    if (begin >= endSeconds) {
      return new Int16Array();
    }
    const end = Math.min(endSeconds, begin + SECONDS_PER_BLOCK);
    const { samples } = readAudioClip(recording, begin, end, channel);
    const pcmSamples = new Int16Array(samples.length);
    for (let index = 0; index < samples.length; index++) {
      const pcmValue = Math.round(samples[index] * FULL_SCALE);
      pcmSamples[index] = Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, pcmValue));
    }
    return pcmSamples;
  }

  private getOpenClip(utterance: number): OpenAudioClip {
    if (this.cached?.utterance !== utterance) {
      const { evaluation } = this;
      const corpusUtterance = utterance - evaluation.utteranceSet.utteranceCount;
      const clip =
        corpusUtterance >= 0 && evaluation.corpus instanceof Evaluation
          ? openAudioClip(evaluation.corpus, corpusUtterance)
          : openAudioClip(evaluation, utterance);
      this.cached = { utterance, clip };
    }
    return this.cached.clip;
  }
}

function openAudioClip(evaluation: Evaluation, utterance: number): OpenAudioClip {
  const { fileSystem, utteranceSet } = evaluation;
  const file =
    utterance < utteranceSet.utteranceIds.length && findUtteranceAudioFile(evaluation, utterance);
  if (!file) {
    throw InputError.fromMessage(undefined, NO_AUDIO_MESSAGE);
  }
  const { path } = file;
  const recording = openRecording(fileSystem, path);
  const timeline = new UtteranceTimeline(evaluation, utterance, file);
  if (timeline.spansMultipleFiles) {
    throw InputError.fromMessage(
      undefined,
      'No playback: this utterance is joined from several audio files.',
    );
  }
  const { beginSeconds, endSeconds: declaredEndSeconds } = timeline.extent;
  const endSeconds = Math.min(declaredEndSeconds, getDurationSeconds(recording));
  if (beginSeconds >= endSeconds) {
    throw InputError.fromMessage(path, 'This audio ends before the utterance begins.');
  }
  const channel = utteranceSet.channels?.[utterance];
  return { path, recording, channel, timeline, beginSeconds, endSeconds };
}

function toAudioClipInfo({
  path,
  recording,
  timeline,
  beginSeconds,
  endSeconds,
}: OpenAudioClip): AudioClipInfo {
  return {
    path,
    beginSeconds,
    endSeconds,
    sampleRate: recording.sampleRate,
    secondsPerBlock: SECONDS_PER_BLOCK,
    slotBegins: Float64Array.from(timeline.spans, (span) => span?.beginSeconds ?? NaN),
    slotEnds: Float64Array.from(timeline.spans, (span) => span?.endSeconds ?? NaN),
  };
}
