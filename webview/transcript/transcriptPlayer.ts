import type { TranscriptParagraph, TranscriptPosition } from '../../src/protocol/report.ts';
import type { ParagraphReader } from './navigation.ts';
import type { TranscriptAudio } from './transcriptAudio.tsx';

/** Playback starts this much before a word, because word times are seldom exact. */
const LEAD_SECONDS = 0.15;
const FOLLOW_INTERVAL_MS = 50;

interface PlayerListener {
  onMove(position: TranscriptPosition): void;
  onPlayingChange(isPlaying: boolean): void;
}

/** The time of a word in its audio file, or else of the nearest earlier word or of its paragraph. */
function findWordSeconds(paragraph: TranscriptParagraph, word: number): number | undefined {
  const { words, beginSeconds, audioOffsetSeconds = 0 } = paragraph;
  const timedWord = words.slice(0, word + 1).findLast((item) => item.beginSeconds !== undefined);
  const seconds = timedWord?.beginSeconds ?? beginSeconds;
  return seconds === undefined ? undefined : seconds + audioOffsetSeconds;
}

/** Plays from a word through the following utterances, and reports the word at the playhead. */
export class TranscriptPlayer {
  private controller = new AbortController();
  private readonly audio: TranscriptAudio;
  private readonly readParagraph: ParagraphReader;
  private readonly listener: PlayerListener;

  constructor(audio: TranscriptAudio, readParagraph: ParagraphReader, listener: PlayerListener) {
    this.audio = audio;
    this.readParagraph = readParagraph;
    this.listener = listener;
  }

  /** Rejects, with the reason, if the utterance at `from` has no playable audio. */
  async play(from: TranscriptPosition): Promise<void> {
    this.stop();
    const { signal } = (this.controller = new AbortController());
    this.listener.onPlayingChange(true);
    try {
      let position: TranscriptPosition | undefined = from;
      while (position && !signal.aborted) {
        position = await this.playClip(position, signal);
      }
    } finally {
      if (!signal.aborted) {
        this.stop();
      }
    }
  }

  stop(): void {
    this.controller.abort();
    this.listener.onPlayingChange(false);
  }

  /** Returns the start of the next clip, if the next paragraph has audio. */
  private async playClip(
    from: TranscriptPosition,
    signal: AbortSignal,
  ): Promise<TranscriptPosition | undefined> {
    const paragraph = (await this.readParagraph(from.paragraph))!;
    const clipKey = this.audio.getClipKey(paragraph);
    const wordSeconds = findWordSeconds(paragraph, from.word) ?? paragraph.audioOffsetSeconds ?? 0;
    const playback = await this.audio.start(paragraph, wordSeconds - LEAD_SECONDS, signal);
    if (signal.aborted) {
      return undefined;
    }
    this.listener.onMove(from);
    let position = from;
    const ended = playback.ended.then(() => true);
    const waitForInterval = (): Promise<boolean> =>
      new Promise((resolve) => setTimeout(resolve, FOLLOW_INTERVAL_MS, false));
    while (!(await Promise.race([ended, waitForInterval()]))) {
      const next = await this.findWordAt(position, clipKey, playback.getPositionSeconds());
      if (next !== position && !signal.aborted) {
        position = next;
        this.listener.onMove(position);
      }
    }
    for (let index = position.paragraph + 1; !signal.aborted; index++) {
      const next = await this.readParagraph(index);
      const nextKey = this.audio.getClipKey(next);
      if (nextKey === undefined || nextKey !== clipKey) {
        return nextKey === undefined ? undefined : { paragraph: index, word: 0 };
      }
    }
    return undefined;
  }

  /** Advances from `from` to the last word that has begun at `seconds`; `from` itself if none has. */
  private async findWordAt(
    from: TranscriptPosition,
    clipKey: unknown,
    seconds: number,
  ): Promise<TranscriptPosition> {
    const { words, audioOffsetSeconds = 0 } = (await this.readParagraph(from.paragraph))!;
    const word = words.findLastIndex(
      ({ beginSeconds = Infinity }) => beginSeconds + audioOffsetSeconds <= seconds,
    );
    if (word > from.word) {
      return { paragraph: from.paragraph, word };
    }
    if (words.slice(from.word + 1).some(({ beginSeconds }) => beginSeconds !== undefined)) {
      return from;
    }
    const next = await this.readParagraph(from.paragraph + 1);
    const hasBegun =
      next &&
      this.audio.getClipKey(next) === clipKey &&
      (findWordSeconds(next, 0) ?? Infinity) <= seconds;
    return hasBegun ? { paragraph: from.paragraph + 1, word: 0 } : from;
  }
}
