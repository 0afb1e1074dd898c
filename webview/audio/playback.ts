// Web Audio plays samples that are already in memory, so the content security policy needs no media
// source.
import type { TimeSpan } from '../../src/protocol/report.ts';
import type { Signal } from './signal.ts';

/** A long span is read in chunks, each while the previous one plays. */
const CHUNK_SECONDS = 10;
/** `resume()` never settles if the browser requires a user gesture first. */
const RESUME_TIMEOUT_MS = 700;
const SCHEDULE_AHEAD_SECONDS = 0.03;

let sharedContext: AudioContext | undefined;

/** Uses the signal's `sampleRate`, so that chunks join without an audible click. */
function getAudioContext(sampleRate: number): AudioContext {
  if (sharedContext?.sampleRate !== sampleRate) {
    void sharedContext?.close();
    sharedContext = new AudioContext({ sampleRate });
  }
  return sharedContext;
}

/** One span of a signal, played once. */
export class Playback {
  private readonly context: AudioContext;
  private readonly nodes = new Set<AudioBufferSourceNode>();
  /** The time in the file minus `context.currentTime`. */
  private clockOffsetSeconds: number | undefined;
  private isStopped = false;
  private readonly signal: Signal;
  private readonly span: TimeSpan;

  constructor(signal: Signal, span: TimeSpan) {
    this.signal = signal;
    this.span = span;
    this.context = getAudioContext(signal.sampleRate);
  }

  /** The current playback position in the file. */
  get positionSeconds(): number {
    const { beginSeconds, endSeconds } = this.span;
    const currentSeconds = this.context.currentTime + (this.clockOffsetSeconds ?? -Infinity);
    return Math.max(beginSeconds, Math.min(endSeconds, currentSeconds));
  }

  /**
   * Resolves when playback ends or is stopped. False if the browser's autoplay policy blocked it.
   */
  async play(): Promise<boolean> {
    const timeout = new Promise((resolve) => setTimeout(resolve, RESUME_TIMEOUT_MS));
    await Promise.race([this.context.resume(), timeout]);
    // After a user gesture playback is not blocked, only slow to start, as with a wireless headset.
    if (this.context.state !== 'running' && !navigator.userActivation.hasBeenActive) {
      return false;
    }
    const { span } = this;
    let previousChunkEnded: Promise<unknown> = Promise.resolve();
    for (let begin = span.beginSeconds; begin < span.endSeconds; begin += CHUNK_SECONDS) {
      const endSeconds = Math.min(span.endSeconds, begin + CHUNK_SECONDS);
      const samples = await this.signal.read({ beginSeconds: begin, endSeconds });
      if (this.isStopped || samples.length === 0) {
        break;
      }
      const chunkEnded = this.scheduleChunk(samples, begin);
      await previousChunkEnded;
      previousChunkEnded = chunkEnded;
    }
    await previousChunkEnded;
    return true;
  }

  stop(): void {
    this.isStopped = true;
    this.nodes.forEach((node) => node.stop());
  }

  private scheduleChunk(
    samples: Float32Array<ArrayBuffer>,
    beginSeconds: number,
  ): Promise<unknown> {
    const { context } = this;
    const { sampleRate, currentTime } = context;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    const node = new AudioBufferSourceNode(context, { buffer });
    node.connect(context.destination);
    // A late chunk delays all later chunks.
    const earliestStart =
      Math.ceil((currentTime + SCHEDULE_AHEAD_SECONDS) * sampleRate) / sampleRate;
    this.clockOffsetSeconds = Math.min(
      this.clockOffsetSeconds ?? Infinity,
      beginSeconds - earliestStart,
    );
    node.start(beginSeconds - this.clockOffsetSeconds);
    this.nodes.add(node);
    return new Promise((resolve) => (node.onended = () => resolve(this.nodes.delete(node))));
  }
}
