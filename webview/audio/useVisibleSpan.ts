import { useLayoutEffect, useState } from 'preact/hooks';
import type { TimeSpan } from '../../src/protocol/report.ts';

/** Wide enough to read the word labels at a normal speaking rate. */
const PX_PER_SECOND = 110;
const MIN_VISIBLE_SECONDS = 4;
/** An utterance that exceeds the available width by at most this factor is scaled to fit. */
const MAX_COMPRESSION_RATIO = 1.6;
/** The fraction of the waveform that precedes the time scrolled to. */
const LEADING_MARGIN_FRACTION = 0.15;

export interface ScrollTargets {
  readonly selected: TimeSpan | null | undefined;
  /** Where the alignment has been scrolled to, away from the selected word. */
  readonly scrolledSeconds: number | undefined;
  readonly playheadSeconds: number | undefined;
}

/**
 * The part of an utterance that the waveform shows. It follows the scroll target that changed last.
 */
export function useVisibleSpan(
  fullSpan: TimeSpan,
  width: number,
  { selected, scrolledSeconds, playheadSeconds }: ScrollTargets,
): [TimeSpan, (beginSeconds: number) => void] {
  const [requestedBeginSeconds, moveTo] = useState(fullSpan.beginSeconds);
  const duration = fullSpan.endSeconds - fullSpan.beginSeconds;
  const availableSeconds = Math.max(MIN_VISIBLE_SECONDS, width / PX_PER_SECOND);
  const visibleSeconds =
    duration <= MAX_COMPRESSION_RATIO * availableSeconds ? duration : availableSeconds;
  const beginSeconds = Math.max(
    fullSpan.beginSeconds,
    Math.min(requestedBeginSeconds, fullSpan.endSeconds - visibleSeconds),
  );
  const endSeconds = Math.min(fullSpan.endSeconds, beginSeconds + visibleSeconds);

  function scrollIntoView(firstSeconds: number | undefined, lastSeconds = firstSeconds): void {
    if (firstSeconds !== undefined && (firstSeconds < beginSeconds || lastSeconds! > endSeconds)) {
      moveTo(firstSeconds - LEADING_MARGIN_FRACTION * visibleSeconds);
    }
  }
  useLayoutEffect(
    () => void (scrolledSeconds !== undefined && moveTo(scrolledSeconds)),
    [scrolledSeconds],
  );
  useLayoutEffect(
    () => scrollIntoView(selected?.beginSeconds, selected?.endSeconds),
    [selected?.beginSeconds, visibleSeconds],
  );
  useLayoutEffect(() => scrollIntoView(playheadSeconds), [playheadSeconds]);
  return [{ beginSeconds, endSeconds }, moveTo];
}

/** Where a time falls in a span, from 0 to 1. */
export function computeSpanFraction(
  { beginSeconds, endSeconds }: TimeSpan,
  seconds: number,
): number {
  return (seconds - beginSeconds) / (endSeconds - beginSeconds);
}

/** The style that positions an element over `span` within `visibleSpan`. */
export function computeSpanStyle(
  visibleSpan: TimeSpan,
  span: TimeSpan,
): { left: string; width: string } {
  const left = Math.max(0, computeSpanFraction(visibleSpan, span.beginSeconds));
  const right = Math.min(1, computeSpanFraction(visibleSpan, span.endSeconds));
  return { left: `${100 * left}%`, width: `${100 * Math.max(0, right - left)}%` };
}
