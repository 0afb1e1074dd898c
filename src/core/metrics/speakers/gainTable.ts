import type { ErrorCounts } from '../../alignment/errorCounts.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { Counts } from '../metric.ts';
import type { TimedTokens } from './speakerStreams.ts';

// An alignment's errors are the two lengths minus its gain: 2 for each correct token and 1 for each
// substitution. Insertions and deletions gain nothing, so a row of the table never decreases, and
// the cells beyond the tokens that can pair need no update.

/** A gain is stored in this unit, plus the number of correct tokens, which breaks ties. */
export const GAIN_UNIT = 2 ** 24;
const MATCH_GAIN = 2 * GAIN_UNIT + 1;

/** For each reference token, the range of a stream's tokens that it may pair with. */
export interface PairingWindows {
  /** Both never decrease. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** Reference tokens and one hypothesis stream. Without `windows`, any two tokens may pair. */
export interface StreamPair {
  readonly reference: TimedTokens;
  readonly stream: TimedTokens;
  readonly windows?: PairingWindows;
}

/** Two tokens may pair if their intervals overlap. An unknown time overlaps any other. */
export function computeWindows(reference: TimedTokens, stream: TimedTokens): PairingWindows {
  const referenceLength = reference.tokens.length;
  const starts = new Int32Array(referenceLength);
  const ends = new Int32Array(referenceLength);
  // Overlapping speech is not sorted by time, so the windows use running extremes.
  const earliestReferenceBegins = computeSuffixMinima(reference.begins);
  const earliestStreamBegins = computeSuffixMinima(stream.begins);
  let start = 0;
  let end = 0;
  for (let index = 0; index < referenceLength; index++) {
    while (start < stream.ends.length && stream.ends[start] <= earliestReferenceBegins[index]) {
      start++;
    }
    while (end < stream.ends.length && !(earliestStreamBegins[end] >= reference.ends[index])) {
      end++;
    }
    end = Math.max(start, end);
    starts[index] = start;
    ends[index] = end;
  }
  return { starts, ends };
}

/**
 * Aligns the reference tokens from `first` up to `end`. `row[position]` is the best gain with the
 * stream's tokens before `position`; only the cells from `minPosition` to `maxPosition` are used.
 */
export function advanceRow(
  row: Float64Array,
  { reference, stream, windows }: StreamPair,
  { first, end }: { readonly first: number; readonly end: number },
  minPosition: number,
  maxPosition: number,
): void {
  if (!windows) {
    for (let index = first; index < end; index += 2) {
      const nextToken = index + 1 < end ? reference.tokens[index + 1] : ABSENT;
      advanceUntimed(
        row,
        reference.tokens[index],
        nextToken,
        stream.tokens,
        minPosition,
        maxPosition,
      );
    }
    return;
  }
  let updatedEnd = minPosition;
  for (let index = first; index < end; index++) {
    const windowEnd = Math.min(windows.ends[index], maxPosition);
    updatedEnd = propagateGain(row, updatedEnd, windowEnd);
    const token = reference.tokens[index];
    let position = Math.max(windows.starts[index], minPosition);
    for (let diagonal = row[position]; position < windowEnd; position++) {
      const isApart =
        stream.begins[position] >= reference.ends[index] ||
        stream.ends[position] <= reference.begins[index];
      const pairGain = stream.tokens[position] === token ? MATCH_GAIN : GAIN_UNIT;
      const paired = isApart ? 0 : diagonal + pairGain;
      diagonal = row[position + 1];
      row[position + 1] = Math.max(paired, diagonal, row[position]);
    }
  }
  propagateGain(row, updatedEnd, maxPosition);
}

export function computeGain(pair: StreamPair): number {
  const { length } = pair.stream.tokens;
  const row = new Float64Array(length + 1);
  advanceRow(row, pair, { first: 0, end: pair.reference.tokens.length }, 0, length);
  return row[length];
}

export function computeTimedGain(reference: TimedTokens, stream: TimedTokens): number {
  return computeGain({ reference, stream, windows: computeWindows(reference, stream) });
}

export function convertGainToCounts(
  gain: number,
  referenceLength: number,
  hypothesisLength: number,
): Counts {
  const correct = gain % GAIN_UNIT;
  const substitutions = Math.floor(gain / GAIN_UNIT) - 2 * correct;
  const deletions = referenceLength - correct - substitutions;
  const insertions = hypothesisLength - correct - substitutions;
  const errors = substitutions + deletions + insertions;
  return { errors, referenceLength, correct, substitutions, deletions, insertions };
}

export function convertCountsToGain({ correct, substitutions }: ErrorCounts): number {
  return correct * MATCH_GAIN + substitutions * GAIN_UNIT;
}

/** Aligns two tokens in one pass, which is faster than two passes. `nextToken` may be `ABSENT`. */
function advanceUntimed(
  row: Float64Array,
  token: number,
  nextToken: number,
  streamTokens: Int32Array,
  start: number,
  end: number,
): void {
  const nextSubstitutionGain = nextToken === ABSENT ? 0 : GAIN_UNIT;
  let diagonal = row[start];
  let gain = diagonal;
  let nextGain = diagonal;
  for (let position = start; position < end; position++) {
    const streamToken = streamTokens[position];
    const paired = diagonal + (streamToken === token ? MATCH_GAIN : GAIN_UNIT);
    const nextPaired = gain + (streamToken === nextToken ? MATCH_GAIN : nextSubstitutionGain);
    diagonal = row[position + 1];
    const best = paired > diagonal ? paired : diagonal;
    gain = best > gain ? best : gain;
    const nextBest = nextPaired > gain ? nextPaired : gain;
    nextGain = nextBest > nextGain ? nextBest : nextGain;
    row[position + 1] = nextGain;
  }
}

/** Makes `row` non-decreasing from `start` to `end`. Returns the greater of the two. */
function propagateGain(row: Float64Array, start: number, end: number): number {
  for (let position = start; position < end; position++) {
    row[position + 1] = Math.max(row[position + 1], row[position]);
  }
  return Math.max(start, end);
}

function computeSuffixMinima(times: Float64Array): Float64Array {
  const minima = times.map((time) => (Number.isNaN(time) ? -Infinity : time));
  for (let index = minima.length - 2; index >= 0; index--) {
    minima[index] = Math.min(minima[index], minima[index + 1]);
  }
  return minima;
}
