import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import type { Json } from './jsonDocuments.ts';
import type { TimeSpan, WordItem } from './wordItems.ts';

export interface VendorSegment extends TimeSpan {
  readonly value: Json;
  readonly channel: string;
  readonly speaker: string;
  /** Best first; at least one. */
  readonly hypotheses: readonly Json[];
  readonly bestItems: readonly WordItem[];
}

function haveChannels(segments: readonly { channel: string }[]): boolean {
  return new Set(segments.map(({ channel }) => channel).filter(Boolean)).size > 1;
}

/** Gives each segment one channel, and makes the order of the list that of the begin times. */
export function orderSegments(segments: readonly VendorSegment[]): readonly VendorSegment[] {
  const channelSegments = segments.flatMap(splitByWordChannel);
  return haveChannels(channelSegments)
    ? interleaveChannels(channelSegments)
    : makeTimesMonotonic(channelSegments);
}

function splitByWordChannel(segment: VendorSegment): VendorSegment[] {
  let channel = segment.bestItems.find((item) => item.channel !== '')?.channel;
  if (channel === undefined) {
    return [segment];
  }
  // Punctuation has no channel.
  const bestItems = segment.bestItems.map((item) => {
    channel = item.channel || channel;
    return { ...item, channel: channel ?? '' };
  });
  const runs = splitSegment(
    { ...segment, bestItems },
    (item, next) => item.channel !== next.channel,
  );
  return runs.map((run) => ({ ...run, channel: run.bestItems[0].channel }));
}

/** A segment with alternatives stays whole, because they cannot be divided. */
function splitSegment(
  segment: VendorSegment,
  isBoundary: (item: WordItem, next: WordItem) => boolean,
): VendorSegment[] {
  const runs: WordItem[][] = [];
  segment.bestItems.forEach((item, index, items) => {
    if (index === 0 || isBoundary(items[index - 1], item)) {
      runs.push([]);
    }
    runs[runs.length - 1].push(item);
  });
  if (runs.length < 2 || segment.hypotheses.length > 1) {
    return [segment];
  }
  return runs.map((bestItems) => ({
    ...segment,
    bestItems,
    beginSeconds: bestItems[0].beginSeconds,
    endSeconds: bestItems[bestItems.length - 1].endSeconds,
  }));
}

/**
 * Services list one channel after another, where a transcript alternates turns. A turn ends at a
 * pause in which a word begins on another channel.
 */
function interleaveChannels(segments: readonly VendorSegment[]): readonly VendorSegment[] {
  if (!segments.every(({ beginSeconds }) => beginSeconds >= 0)) {
    return segments;
  }
  const wordBegins = Float64Array.from(
    segments.flatMap(({ bestItems }) => bestItems.map(({ beginSeconds }) => beginSeconds)),
  )
    .filter(Number.isFinite)
    .sort();
  const isInterrupted = (item: WordItem, next: WordItem): boolean => {
    let index = findLastIndexAtMost(wordBegins, next.beginSeconds);
    while (wordBegins[index] === next.beginSeconds) {
      index--;
    }
    return wordBegins[index] >= item.endSeconds && wordBegins[index] > item.beginSeconds;
  };
  return segments
    .flatMap((segment) => splitSegment(segment, isInterrupted))
    .sort((first, second) => first.beginSeconds - second.beginSeconds);
}

/**
 * Where audio was decoded in chunks, times restart at each chunk, which is then offset by the end
 * of the one before. A small step backwards is only an imprecise time.
 */
function makeTimesMonotonic(segments: readonly VendorSegment[]): VendorSegment[] {
  const speakers = new Set<string>();
  let offsetSeconds = 0;
  let previous: VendorSegment | undefined;
  let minBeginSeconds = 0;
  return segments.map((segment) => {
    const { beginSeconds, speaker } = segment;
    // In a list that is grouped by speaker, each new speaker's times begin again.
    if (!speakers.has(speaker)) {
      speakers.add(speaker);
      minBeginSeconds = 0;
    } else if (previous && isRestart(previous, segment)) {
      offsetSeconds += Math.max(previous.beginSeconds, previous.endSeconds || 0);
    }
    if (!(beginSeconds >= 0)) {
      return segment;
    }
    previous = segment;
    const shifted = offsetSeconds > 0 ? shiftSegment(segment, offsetSeconds) : segment;
    minBeginSeconds = Math.max(minBeginSeconds, shifted.beginSeconds);
    const endSeconds = Math.max(minBeginSeconds, shifted.endSeconds);
    return { ...shifted, beginSeconds: minBeginSeconds, endSeconds };
  });
}

/** Whether `segment` begins at zero, or nearer to zero than to the begin of `previous`. */
function isRestart(previous: VendorSegment, segment: VendorSegment): boolean {
  return segment.beginSeconds === 0
    ? previous.beginSeconds > 0 || previous.speaker === segment.speaker
    : 2 * segment.beginSeconds < previous.beginSeconds;
}

function shiftSegment(segment: VendorSegment, offsetSeconds: number): VendorSegment {
  const shiftSpan = <Span extends TimeSpan>(span: Span): Span => ({
    ...span,
    beginSeconds: span.beginSeconds + offsetSeconds,
    endSeconds: span.endSeconds + offsetSeconds,
  });
  return { ...shiftSpan(segment), bestItems: segment.bestItems.map(shiftSpan) };
}
