import type { ProgressReporter } from '../../base/progressReporter.ts';
import { advanceRow, GAIN_UNIT, type StreamPair } from './gainTable.ts';

/** The most table cells that the exact search of one recording may update, and hold at once. */
const MAX_CELL_UPDATES = 4e9;
const MAX_STATES = 2 ** 23;

/** Reference segments, to be assigned whole and in order to the streams. */
export interface OrcProblem {
  /** For each stream: that stream and all the reference tokens. */
  readonly pairs: readonly StreamPair[];
  /** Segment `s` has the reference tokens from `offsets[s]` up to `offsets[s + 1]`. */
  readonly offsets: readonly number[];
}

/** For each stream, the range of positions that a table covers, both ends included. */
interface Box {
  readonly mins: readonly number[];
  readonly maxes: readonly number[];
}

/** The best gain for each combination of stream positions. The last stream varies fastest. */
interface StateTable extends Box {
  readonly gains: Float64Array;
}

/**
 * Returns the greatest gain of any assignment, or undefined if the search would exceed its limits.
 * With time constraints the tables cover only the positions near each segment's time. Without, they
 * cover those from which `maxErrors`, the errors of some assignment, can still be reached.
 */
export function searchExactly(
  problem: OrcProblem,
  maxErrors: number,
  progress: ProgressReporter,
): number | undefined {
  const { pairs, offsets } = problem;
  const origin = pairs.map(() => 0);
  const rows = pairs.map(({ stream }) => new Float64Array(stream.tokens.length + 1));
  let table: StateTable = { mins: origin, maxes: origin, gains: new Float64Array(1) };
  let reach = maxErrors;
  let cellUpdates = 0;
  for (let segment = 0; segment + 1 < offsets.length; segment++) {
    progress.report('Assigning segments', segment / offsets.length);
    const range = { first: offsets[segment], end: offsets[segment + 1] };
    const box = findNextBox(problem, table, range.end, reach + range.end - range.first);
    const stateCount = countStates(box);
    const streams = listCandidateStreams(pairs, range);
    cellUpdates += stateCount * streams.length * (pairs[0].windows ? 1 : range.end - range.first);
    if (stateCount > MAX_STATES || cellUpdates > MAX_CELL_UPDATES) {
      return undefined;
    }
    const next = { ...box, gains: new Float64Array(stateCount) };
    streams.forEach((stream) => {
      const pair = pairs[stream];
      assignSegment(
        table,
        next,
        stream,
        (row) => advanceRow(row, pair, range, table.mins[stream], box.maxes[stream]),
        rows[stream],
      );
    });
    table = pairs[0].windows ? next : pruneStates(next, problem, range.end, maxErrors);
    reach = 0;
  }
  return table.gains.at(-1);
}

/** A stream with no token near the segment's time gains nothing, so any other is as good. */
function listCandidateStreams(
  pairs: readonly StreamPair[],
  { first, end }: { readonly first: number; readonly end: number },
): number[] {
  const streams = pairs.flatMap(({ windows }, stream) =>
    !windows || windows.starts[first] < windows.ends[end - 1] ? stream : [],
  );
  return streams.length > 0 ? streams : [0];
}

function findNextBox({ pairs }: OrcProblem, table: Box, referenceEnd: number, reach: number): Box {
  const maxes = pairs.map(({ stream, windows }, index) =>
    windows
      ? windows.ends[referenceEnd - 1]
      : Math.min(stream.tokens.length, table.maxes[index] + reach),
  );
  const mins = pairs.map(({ windows }, index) =>
    windows ? Math.min(windows.starts[referenceEnd] ?? Infinity, maxes[index]) : table.mins[index],
  );
  return { mins, maxes };
}

function countStates({ mins, maxes }: Box): number {
  return maxes.reduce((product, max, stream) => product * (max - mins[stream] + 1), 1);
}

/** A position beyond the table has the gain of its edge, since the rest are insertions. */
function getStateIndex({ mins, maxes }: Box, positions: readonly number[]): number {
  let index = 0;
  for (let stream = 0; stream < mins.length; stream++) {
    const size = maxes[stream] - mins[stream] + 1;
    index = index * size + Math.min(positions[stream] - mins[stream], size - 1);
  }
  return index;
}

function getStride({ mins, maxes }: Box, stream: number): number {
  return countStates({ mins: mins.slice(stream + 1), maxes: maxes.slice(stream + 1) });
}

/** Calls `visit` with the first state of each line of `box` along `stream`. */
function forEachLine(box: Box, stream: number, visit: (positions: number[]) => void): void {
  const positions = [...box.mins];
  for (let carry = 0; carry >= 0;) {
    visit(positions);
    carry = positions.length - 1;
    while (carry >= 0 && (carry === stream || positions[carry] === box.maxes[carry])) {
      positions[carry] = box.mins[carry];
      carry--;
    }
    if (carry >= 0) {
      positions[carry]++;
    }
  }
}

/** Raises the gains of `next` to those of giving the segment to `stream`. */
function assignSegment(
  table: StateTable,
  next: StateTable,
  stream: number,
  alignSegment: (row: Float64Array) => void,
  row: Float64Array,
): void {
  const [min, max] = [table.mins[stream], table.maxes[stream]];
  const [nextMin, nextMax] = [next.mins[stream], next.maxes[stream]];
  const [stride, nextStride] = [getStride(table, stream), getStride(next, stream)];
  const { gains } = next;
  let previousSource = -1;
  forEachLine(next, stream, (positions) => {
    const target = getStateIndex(next, positions);
    const source = getStateIndex(table, positions) - (Math.min(nextMin, max) - min) * stride;
    if (source !== previousSource) {
      for (let position = min; position <= nextMax; position++) {
        row[position] = table.gains[source + (Math.min(position, max) - min) * stride];
      }
      alignSegment(row);
      previousSource = source;
    }
    for (let position = nextMin; position <= nextMax; position++) {
      const index = target + (position - nextMin) * nextStride;
      if (row[position] > gains[index]) {
        gains[index] = row[position];
      }
    }
  });
}

/** The errors still to come are at least the difference between the lengths that remain. */
function pruneStates(
  table: StateTable,
  { pairs }: OrcProblem,
  referencePosition: number,
  maxErrors: number,
): StateTable {
  const lastStream = pairs.length - 1;
  const hypothesisLength = pairs.reduce((sum, { stream }) => sum + stream.tokens.length, 0);
  const surplus = hypothesisLength - (pairs[0].reference.tokens.length - referencePosition);
  const mins = [...table.maxes];
  const maxes = [...table.mins];
  const lineLength = table.maxes[lastStream] - table.mins[lastStream] + 1;
  forEachLine(table, lastStream, (positions) => {
    const start = getStateIndex(table, positions);
    const firstConsumed = positions.reduce((sum, position) => sum + position, 0);
    const isViable = (gain: number, offset: number): boolean => {
      const consumed = firstConsumed + offset;
      const errors = referencePosition + consumed - Math.floor(gain / GAIN_UNIT);
      return errors + Math.abs(surplus - consumed) <= maxErrors;
    };
    const line = table.gains.subarray(start, start + lineLength);
    const firstOffset = line.findIndex(isViable);
    const lastOffset = firstOffset < 0 ? -1 : line.findLastIndex(isViable);
    for (let stream = 0; firstOffset >= 0 && stream <= lastStream; stream++) {
      const isAlongLine = stream === lastStream;
      mins[stream] = Math.min(mins[stream], positions[stream] + (isAlongLine ? firstOffset : 0));
      maxes[stream] = Math.max(maxes[stream], positions[stream] + (isAlongLine ? lastOffset : 0));
    }
  });
  const pruned = { mins, maxes, gains: new Float64Array(countStates({ mins, maxes })) };
  forEachLine(pruned, lastStream, (positions) => {
    const start = getStateIndex(table, positions);
    const line = table.gains.subarray(start, start + maxes[lastStream] - mins[lastStream] + 1);
    pruned.gains.set(line, getStateIndex(pruned, positions));
  });
  return pruned;
}
