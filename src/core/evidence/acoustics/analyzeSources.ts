import { STEPS_PER_SECOND, type AcousticTracks } from '../../audio/conditions/acousticTracks.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { getEvidence, type EvidenceContext } from '../evidenceContext.ts';
import { isOtherRecording } from './audioMismatch.ts';
import { listSpokenWords, type AudioSource, type SpokenWord } from './audioSources.ts';
import { findSpeechGaps, type SpeechGap } from './droppedSpeech.ts';
import { loadTracks } from './loadTracks.ts';

/** No frame of a silent recording is louder than this, in decibels of full scale. */
const MAX_SILENT_DECIBELS = -80;
const MIN_SPEECH_SECONDS = 0.25;

const STATUS_MESSAGES = {
  silent: 'is silent, or its channels cancel each other.',
  mismatched: 'does not fit the word times, so it is not used. Is it another recording?',
};

/** One channel of an `AudioSource`. Times are in seconds from the start of the file. */
export interface ChannelAnalysis {
  readonly id: string;
  /** The channel that was analysed; undefined for the mix of all. */
  readonly channel: string | undefined;
  readonly path: string;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  /** Every status but `usable` also gives a warning. */
  readonly status: 'usable' | 'silent' | 'mismatched' | 'unreadable';
  /** Undefined if the audio is mismatched or unreadable. */
  readonly tracks: AcousticTracks | undefined;
  readonly entries: readonly number[];
  readonly words: readonly SpokenWord[];
  readonly gaps: readonly SpeechGap[];
}

interface ChannelTracks {
  readonly source: AudioSource;
  readonly entries: readonly number[];
  readonly path: string;
  channel: string | undefined;
  tracks?: AcousticTracks;
}

/** Returns the channels of each of `sources`, whose audio is analysed together. */
export function analyzeSources(
  context: EvidenceContext,
  transcript: Transcript,
  sources: readonly AudioSource[],
): ChannelAnalysis[][] {
  const channelsBySource = sources.map((source) =>
    [...source.entriesByChannel].map(([channel, entries]): ChannelTracks => ({
      source,
      entries,
      path: source.file.path,
      channel,
    })),
  );
  const fillTracks = (channels: readonly ChannelTracks[]): void =>
    loadTracks(context, channels).forEach((tracks, index) => (channels[index].tracks = tracks));
  fillTracks(channelsBySource.flat());
  // A CTM must name a channel, so programs write the first even if the speech is on another.
  const misnamedChannels = channelsBySource
    .filter((channels) => channels.length === 1)
    .flat()
    .filter(({ channel, tracks }) => channel !== undefined && tracks && !hasSpeech(tracks));
  misnamedChannels.forEach((misnamed) => (misnamed.channel = undefined));
  fillTracks(misnamedChannels);
  return channelsBySource.map((channels) => analyzeChannels(context, transcript, channels));
}

function hasSpeech(tracks: AcousticTracks): boolean {
  let speechSteps = 0;
  for (let step = 0; step < tracks.stepCount; step++) {
    speechSteps += Math.round(tracks.getProbability('speech', step));
  }
  return speechSteps >= MIN_SPEECH_SECONDS * STEPS_PER_SECOND;
}

function analyzeChannels(
  context: EvidenceContext,
  transcript: Transcript,
  channels: readonly ChannelTracks[],
): ChannelAnalysis[] {
  const { id, file } = channels[0].source;
  const beginSeconds = file.offsetSeconds;
  const endSeconds = file.endSeconds ?? channels[0].tracks?.durationSeconds ?? beginSeconds;
  const wordsByChannel = channels.map(({ entries }) =>
    listSpokenWords(context, transcript, file, endSeconds, entries),
  );
  // The words of all channels cover each one, since a voice also leaks into the other channels.
  const allWords = wordsByChannel.flat();
  return channels.map(({ path, channel, entries, tracks }, index) => {
    const words = wordsByChannel[index];
    const status = tracks ? getStatus(tracks, beginSeconds, endSeconds, words) : 'unreadable';
    if (status === 'silent' || status === 'mismatched') {
      getEvidence(context).addWarning({
        file: path,
        message: `The audio of "${id}" ${STATUS_MESSAGES[status]}`,
      });
    }
    const gaps =
      status === 'usable' ? findSpeechGaps(tracks!, beginSeconds, endSeconds, allWords) : [];
    const usedTracks = status === 'mismatched' || tracks?.stepCount === 0 ? undefined : tracks;
    return {
      id,
      channel,
      path,
      beginSeconds,
      endSeconds,
      status,
      tracks: usedTracks,
      entries,
      words,
      gaps,
    };
  });
}

function getStatus(
  tracks: AcousticTracks,
  beginSeconds: number,
  endSeconds: number,
  words: readonly SpokenWord[],
): ChannelAnalysis['status'] {
  if (
    tracks.stepCount === 0 ||
    tracks.getMaxDecibels('loudness', beginSeconds, endSeconds) <= MAX_SILENT_DECIBELS
  ) {
    return 'silent';
  }
  return isOtherRecording(tracks, words) ? 'mismatched' : 'usable';
}
