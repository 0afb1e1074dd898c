import { Lazy } from '../../base/lazy.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordEntry, type Transcript } from '../../transcript/transcript.ts';
import { getEvidence, type EvidenceContext } from '../evidenceContext.ts';
import { analyzeSources, type ChannelAnalysis } from './analyzeSources.ts';
import { computeWordConditions, SILENT_CONDITIONS } from './attribution.ts';
import { findAudioSources, type AudioSource, type SpokenWord } from './audioSources.ts';
import type { SpeechGap } from './droppedSpeech.ts';

/** A word may begin just after the last step. Nothing is known about a later one. */
const END_TOLERANCE_SECONDS = 0.5;

/** Speech for which the transcript has no words. */
export interface DroppedSpeech extends SpeechGap {
  /** The nearest tokens of the same recording and channel, or `ABSENT`. */
  readonly previousToken: number;
  readonly nextToken: number;
}

export interface RecordingAcoustics extends Omit<ChannelAnalysis, 'words' | 'gaps'> {
  readonly droppedSpeech: readonly DroppedSpeech[];
}

/** The audio of a transcript. Each source is analysed when one of its entries is first needed. */
class TranscriptAudio {
  readonly sources: readonly AudioSource[];
  private readonly sourcesByEntry = new Map<number, AudioSource>();
  private readonly analyses = new Map<AudioSource, readonly ChannelAnalysis[]>();
  /** For the words of analysed sources. */
  readonly conditionsByWord = new Map<number, Lazy<Float32Array | undefined>>();
  private readonly context: EvidenceContext;
  private readonly transcript: Transcript;

  constructor(context: EvidenceContext, transcript: Transcript) {
    this.context = context;
    this.transcript = transcript;
    this.sources = findAudioSources(context, transcript);
    for (const source of this.sources) {
      const entries = [...source.entriesByChannel.values()].flat();
      entries.forEach((entry) => this.sourcesByEntry.set(entry, source));
    }
  }

  analyzeEntries(entries: readonly number[]): ChannelAnalysis[] {
    const sources = [...new Set(entries.flatMap((entry) => this.sourcesByEntry.get(entry) ?? []))];
    const pending = sources.filter((source) => !this.analyses.has(source));
    analyzeSources(this.context, this.transcript, pending).forEach((channels, index) => {
      this.analyses.set(pending[index], channels);
      channels.forEach((channel) => this.indexWords(channel));
    });
    return sources.flatMap((source) => this.analyses.get(source)!);
  }

  /** Consecutive words with the same times, as those of an untimed segment, share their result. */
  private indexWords({ status, tracks, words }: ChannelAnalysis): void {
    let conditions: Lazy<Float32Array | undefined> | undefined;
    words.forEach(({ word, beginSeconds, endSeconds }, index) => {
      const previous = index > 0 ? words[index - 1] : undefined;
      if (previous?.beginSeconds !== beginSeconds || previous.endSeconds !== endSeconds) {
        conditions = new Lazy(() => {
          if (status === 'silent') {
            return SILENT_CONDITIONS;
          }
          const isCovered =
            tracks && beginSeconds <= tracks.durationSeconds + END_TOLERANCE_SECONDS;
          return isCovered ? computeWordConditions(tracks, words, index) : undefined;
        });
      }
      this.conditionsByWord.set(word, conditions!);
    });
  }
}

/** What the audio says about one hypothesis. It costs nothing if there is no audio. */
export class AcousticEvidence {
  private readonly audio: TranscriptAudio;
  private readonly tokenized: TokenizedTranscript;
  private readonly tokensByWord = new Lazy(
    () => new Map(Array.from(this.tokenized.words, (word, token) => [word, token])),
  );

  constructor(audio: TranscriptAudio, tokenized: TokenizedTranscript) {
    this.audio = audio;
    this.tokenized = tokenized;
  }

  /** Whether some recording has an audio file. None is opened. */
  get hasAudio(): boolean {
    return this.audio.sources.length > 0;
  }

  /** The directories in which the audio was found, or the transcripts that name it. */
  get origins(): string[] {
    return [...new Set(this.audio.sources.map(({ file }) => file.origin))];
  }

  /** Returns the recordings of `entries` that have audio, including those without words. */
  getRecordings(entries?: readonly number[]): RecordingAcoustics[] {
    const selected = this.hasAudio
      ? (entries ?? [...this.tokenized.transcript.entries.ids.keys()])
      : [];
    return this.audio.analyzeEntries(selected).map(({ words, gaps, ...recording }) => {
      const findToken = (word: SpokenWord | undefined): number =>
        word ? this.tokensByWord.value.get(word.word)! : ABSENT;
      const scoredWords =
        gaps.length > 0 ? words.filter(({ word }) => this.tokensByWord.value.has(word)) : [];
      const droppedSpeech = gaps.map((gap) => ({
        ...gap,
        previousToken: findToken(
          scoredWords.findLast((word) => word.beginSeconds < gap.beginSeconds),
        ),
        nextToken: findToken(scoredWords.find((word) => word.beginSeconds > gap.beginSeconds)),
      }));
      return { ...recording, droppedSpeech };
    });
  }

  /** Analyses the audio of the tokens from `first` up to `end` together, on every core. */
  analyzeTokens(first: number, end: number): void {
    const { transcript, words } = this.tokenized;
    const pendingWords = this.hasAudio
      ? words.subarray(first, end).filter((word) => !this.audio.conditionsByWord.has(word))
      : [];
    if (pendingWords.length > 0) {
      this.audio.analyzeEntries(Array.from(pendingWords, (word) => getWordEntry(transcript, word)));
    }
  }

  /** Returns a probability for each of `CONDITIONS`; undefined if `token` has no usable audio. */
  getTokenConditions(token: number): Float32Array | undefined {
    if (!this.hasAudio) {
      return undefined;
    }
    this.analyzeTokens(token, token + 1);
    return this.audio.conditionsByWord.get(this.tokenized.words[token])?.value;
  }
}

export function getAcousticEvidence(
  context: EvidenceContext,
  tokenized: TokenizedTranscript,
): AcousticEvidence {
  return getEvidence(context).getOrLoad(createAcousticEvidence, tokenized);
}

function createAcousticEvidence(
  context: EvidenceContext,
  tokenized: TokenizedTranscript,
): AcousticEvidence {
  return new AcousticEvidence(
    getEvidence(context).getOrLoad(createTranscriptAudio, tokenized.transcript),
    tokenized,
  );
}

function createTranscriptAudio(context: EvidenceContext, transcript: Transcript): TranscriptAudio {
  return new TranscriptAudio(context, transcript);
}

/** Dropped speech as commands report it, with times in the recording's audio file. */
export interface DroppedSpan extends SpeechGap {
  readonly id: string;
  readonly channel?: string;
}

export function listDroppedSpans(recordings: readonly RecordingAcoustics[]): DroppedSpan[] {
  return recordings.flatMap(({ id, channel, droppedSpeech }) =>
    droppedSpeech.map(({ beginSeconds, endSeconds, expectedDeletions }) => ({
      id,
      channel,
      beginSeconds,
      endSeconds,
      expectedDeletions,
    })),
  );
}
