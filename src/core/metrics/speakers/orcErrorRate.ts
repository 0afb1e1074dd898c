import { Lazy } from '../../base/lazy.ts';
import type { ProgressReporter } from '../../base/progressReporter.ts';
import { EDIT_COUNTS, type Counts, type Metric } from '../metric.ts';
import {
  advanceRow,
  computeWindows,
  convertGainToCounts,
  computeGain,
  computeTimedGain,
  type StreamPair,
} from './gainTable.ts';
import { searchExactly, type OrcProblem } from './orcSearch.ts';
import {
  collectRecordingSides,
  joinTokens,
  createRequirement,
  listRequirements,
  DEFAULT_WORD_COLLAR_SECONDS,
  type TimedTokens,
} from './speakerStreams.ts';

const MAX_GREEDY_SWEEPS = 10;

/**
 * Improves `assignment`, the stream of each segment, by moving one segment at a time to the stream
 * where it gains most (von Neumann et al., 2023). Returns the gain of the result.
 */
function searchGreedily(
  problem: OrcProblem,
  assignment: number[],
  progress: ProgressReporter,
): number {
  let gain = -1;
  for (let sweep = 0; sweep < MAX_GREEDY_SWEEPS; sweep++) {
    progress.report('Assigning segments', sweep / MAX_GREEDY_SWEEPS);
    const previousGain = gain;
    gain = reassignSegments(problem, assignment);
    if (gain <= previousGain) {
      break;
    }
  }
  return gain;
}

function reassignSegments({ pairs, offsets }: OrcProblem, assignment: number[]): number {
  const referenceLength = offsets.at(-1)!;
  const createRows = (): Float64Array[] =>
    pairs.map(({ stream }) => new Float64Array(stream.tokens.length + 1));
  const advanceCopy = (
    row: Float64Array,
    pair: StreamPair,
    first: number,
    end: number,
  ): Float64Array => {
    const copy = row.slice();
    advanceRow(copy, pair, { first, end }, 0, row.length - 1);
    return copy;
  };
  // The gains of the later segments are those of the reversed problem. A row is shared until it changes.
  const reversedPairs = pairs.map(reversePair);
  const suffixRows: Float64Array[][] = [];
  for (let segment = assignment.length - 1, rows = createRows(); segment >= 0; segment--) {
    suffixRows[segment] = rows;
    const stream = assignment[segment];
    const [first, end] = [
      referenceLength - offsets[segment + 1],
      referenceLength - offsets[segment],
    ];
    rows = rows.with(stream, advanceCopy(rows[stream], reversedPairs[stream], first, end));
  }
  const prefixRows = createRows();
  suffixRows.forEach((suffixes, segment) => {
    const advancedRows = pairs.map((pair, stream) =>
      advanceCopy(prefixRows[stream], pair, offsets[segment], offsets[segment + 1]),
    );
    const increases = advancedRows.map(
      (row, stream) =>
        joinRows(row, suffixes[stream]) - joinRows(prefixRows[stream], suffixes[stream]),
    );
    const bestIncrease = Math.max(...increases);
    if (increases[assignment[segment]] < bestIncrease) {
      assignment[segment] = increases.indexOf(bestIncrease);
    }
    prefixRows[assignment[segment]] = advancedRows[assignment[segment]];
  });
  return prefixRows.reduce((sum, row) => sum + row.at(-1)!, 0);
}

/** Returns the stream that matches `segment` best at its time, regardless of the other segments. */
function findBestStream(segment: TimedTokens, streams: readonly TimedTokens[]): number {
  const gains = streams.map((stream) => computeTimedGain(segment, stream));
  return gains.indexOf(Math.max(...gains));
}

function joinRows(prefixRow: Float64Array, suffixRow: Float64Array): number {
  let best = 0;
  for (let position = 0; position < prefixRow.length; position++) {
    best = Math.max(best, prefixRow[position] + suffixRow[prefixRow.length - 1 - position]);
  }
  return best;
}

function reversePair(pair: StreamPair): StreamPair {
  const [reference, stream] = [pair.reference, pair.stream].map(({ tokens, begins, ends }) => ({
    tokens: tokens.toReversed(),
    begins: ends.toReversed().map((time) => -time),
    ends: begins.toReversed().map((time) => -time),
  }));
  return { reference, stream, windows: pair.windows && computeWindows(reference, stream) };
}

function scoreRecording(
  { reference, hypothesis }: ReturnType<typeof collectRecordingSides>,
  isTimed: boolean,
  progress: ProgressReporter,
): Counts {
  const segments = reference.listSegments();
  const referenceTokens = joinTokens(segments);
  const offsets = [0];
  segments.forEach(({ tokens }) => offsets.push(offsets.at(-1)! + tokens.length));
  const pairs = hypothesis.streams.map((stream) => ({
    reference: referenceTokens,
    stream,
    windows: isTimed ? computeWindows(referenceTokens, stream) : undefined,
  }));
  const hypothesisLength = pairs.reduce((sum, { stream }) => sum + stream.tokens.length, 0);
  const createCounts = (gain: number): Counts =>
    convertGainToCounts(gain, referenceTokens.tokens.length, hypothesisLength);
  if (pairs.length < 2 || offsets.length < 2) {
    return { ...createCounts(pairs.length === 1 ? computeGain(pairs[0]) : 0), greedyRecordings: 0 };
  }
  const problem = { pairs, offsets };
  const greedyGain = new Lazy(() => {
    const assignment = segments.map((segment) => findBestStream(segment, hypothesis.streams));
    return searchGreedily(problem, assignment, progress);
  });
  const maxErrors = isTimed ? Infinity : createCounts(greedyGain.value).errors;
  const exactGain = searchExactly(problem, maxErrors, progress);
  return {
    ...createCounts(exactGain ?? greedyGain.value),
    greedyRecordings: Number(exactGain === undefined),
  };
}

function createOrcMetric(name: string, heading: string, isTimed: boolean): Metric {
  return {
    name,
    unit: 'recording',
    isCostly: true,
    requirements: [
      {
        description: 'a reference of timed segments',
        isMet: ({ reference }) => reference!.transcript.keyType === 'segment',
      },
      createRequirement('speakers', 'every system'),
      ...(isTimed ? listRequirements(['times']) : []),
    ],
    counts: [...EDIT_COUNTS, { key: 'greedyRecordings', heading: 'Recordings searched greedily' }],
    rates: [],
    getHeadings: () => ({ errorRate: heading, referenceLength: 'Words' }),
    createCounter: (evaluation, systemIndex, units) => ({
      countUnit(unit) {
        const collar = evaluation.settings.collar ?? DEFAULT_WORD_COLLAR_SECONDS;
        const sides = collectRecordingSides(
          evaluation,
          systemIndex,
          units.getUtterances(unit),
          collar,
        );
        return scoreRecording(sides, isTimed, evaluation.progress);
      },
    }),
  };
}

/** Optimal reference combination WER (Sklyar et al., 2022), which ignores who spoke. */
export const ORC_WER = createOrcMetric('orcwer', 'ORC WER', false);

/** ORC WER in which only words that overlap in time may pair. */
export const TCORC_WER = createOrcMetric('tcorcwer', 'tcORC WER', true);
