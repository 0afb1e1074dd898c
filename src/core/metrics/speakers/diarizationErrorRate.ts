import { InputError } from '../../base/problem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import type { TimeSpan } from '../../formats/json/wordItems.ts';
import { parseUem } from '../../formats/uem.ts';
import type { UtteranceMapping } from '../../inputs/pairing/utteranceSet.ts';
import { maximizeGain } from '../../numeric/assignment.ts';
import { getWordSpeaker } from '../../transcript/transcript.ts';
import type { Units, Counts, Metric } from '../metric.ts';
import { factorize } from '../units.ts';
import { listRequirements } from './speakerStreams.ts';

/** NIST's rule for joining words into turns. */
const MAX_PAUSE_SECONDS = 0.3;

export interface SpeakerTurn {
  readonly speaker: string;
  readonly beginSeconds: number;
  readonly endSeconds: number;
}

/** A change in the number of turns that are open for one speaker, or of open collars or scored spans. */
interface Boundary {
  readonly seconds: number;
  readonly openCounts: Int32Array;
  readonly index: number;
  readonly change: 1 | -1;
}

/** Returns the turns of each recording. */
export function listSpeakerTurns(mapping: UtteranceMapping, units: Units): SpeakerTurn[][] {
  const { transcript, utterances, wordUtterances } = mapping;
  const { entries, words } = transcript;
  const turnsByUnit = units.ids.map((): SpeakerTurn[] => []);
  for (let entry = 0; entry < utterances.length; entry++) {
    if (!words.speakers && !wordUtterances && entries.beginSeconds && entries.endSeconds) {
      const turn = {
        speaker: entries.speakers?.[entry] ?? '',
        beginSeconds: entries.beginSeconds[entry],
        endSeconds: entries.endSeconds[entry],
      };
      if (utterances[entry] >= 0) {
        turnsByUnit[units.getUnit(utterances[entry])].push(turn);
      }
      continue;
    }
    // Consecutive words of one speaker form a turn, unless a pause separates them.
    let turn: { speaker: string; beginSeconds: number; endSeconds: number } | undefined;
    for (let word = entries.wordOffsets[entry]; word < entries.wordOffsets[entry + 1]; word++) {
      const utterance = wordUtterances?.[word] ?? utterances[entry];
      const speaker = getWordSpeaker(transcript, word);
      const beginSeconds = words.beginSeconds?.[word] ?? NaN;
      const endSeconds = beginSeconds + (words.durationSeconds?.[word] || 0);
      if (turn?.speaker === speaker && beginSeconds - turn.endSeconds <= MAX_PAUSE_SECONDS) {
        turn.endSeconds = Math.max(turn.endSeconds, endSeconds);
      } else if (utterance >= 0 && !Number.isNaN(beginSeconds)) {
        turn = { speaker, beginSeconds, endSeconds };
        turnsByUnit[units.getUnit(utterance)].push(turn);
      }
    }
  }
  return turnsByUnit;
}

/**
 * `collar` seconds on each side of every reference boundary are not scored, as in md-eval.
 * Nor is any time outside `scoredSpans`, if they are given.
 */
function compareTurns(
  referenceTurns: readonly SpeakerTurn[],
  hypothesisTurns: readonly SpeakerTurn[],
  collar: number,
  scoredSpans?: readonly TimeSpan[],
): { counts: Counts; mapping: Int32Array | readonly number[] } {
  const boundaries: Boundary[] = [];
  const addSpan = (openCounts: Int32Array, index: number, begin: number, end: number): void => {
    if (begin < end && Number.isFinite(end)) {
      boundaries.push({ seconds: begin, openCounts, index, change: 1 });
      boundaries.push({ seconds: end, openCounts, index, change: -1 });
    }
  };
  const [reference, hypothesis] = [referenceTurns, hypothesisTurns].map((turns) => {
    const { distinct, codes } = factorize(turns.map(({ speaker }) => speaker));
    const openCounts = new Int32Array(distinct.length);
    turns.forEach((turn, index) =>
      addSpan(openCounts, codes[index], turn.beginSeconds, turn.endSeconds),
    );
    return openCounts;
  });
  const openCollars = new Int32Array(1);
  for (const seconds of referenceTurns.flatMap((turn) => [turn.beginSeconds, turn.endSeconds])) {
    addSpan(openCollars, 0, seconds - collar, seconds + collar);
  }
  const openScoredSpans = Int32Array.of(scoredSpans ? 0 : 1);
  scoredSpans?.forEach((span) => addSpan(openScoredSpans, 0, span.beginSeconds, span.endSeconds));
  boundaries.sort((a, b) => a.seconds - b.seconds);

  const overlaps = Array.from(reference, () => new Float64Array(hypothesis.length));
  let referenceLength = 0;
  let hypothesisLength = 0;
  let pairedSeconds = 0;
  boundaries.forEach(({ seconds, openCounts, index, change }, boundaryIndex) => {
    openCounts[index] += change;
    const duration = (boundaries[boundaryIndex + 1]?.seconds ?? seconds) - seconds;
    if (duration === 0 || openCollars[0] > 0 || openScoredSpans[0] === 0) {
      return;
    }
    const [rows, columns] = [listOpen(reference), listOpen(hypothesis)];
    referenceLength += duration * rows.length;
    hypothesisLength += duration * columns.length;
    pairedSeconds += duration * Math.min(rows.length, columns.length);
    for (const row of rows) {
      columns.forEach((column) => (overlaps[row][column] += duration));
    }
  });
  const mapping = maximizeGain(
    reference.length,
    hypothesis.length,
    (row, column) => overlaps[row][column],
  );
  const correctSeconds = overlaps.reduce((sum, row, index) => sum + (row[mapping[index]] ?? 0), 0);
  const missed = referenceLength - pairedSeconds;
  const falseAlarm = hypothesisLength - pairedSeconds;
  const confusion = Math.max(0, pairedSeconds - correctSeconds);
  const errors = missed + falseAlarm + confusion;
  return { counts: { errors, referenceLength, missed, falseAlarm, confusion }, mapping };
}

/** Returns the hypothesis speaker of each reference speaker, such that most time is shared. */
export function mapSpeakersByTime(
  referenceTurns: readonly SpeakerTurn[],
  hypothesisTurns: readonly SpeakerTurn[],
): Map<string, string | undefined> {
  const { mapping } = compareTurns(referenceTurns, hypothesisTurns, 0);
  const [references, hypotheses] = [referenceTurns, hypothesisTurns].map(
    (turns) => factorize(turns.map(({ speaker }) => speaker)).distinct,
  );
  return new Map(references.map((speaker, index) => [speaker, hypotheses[mapping[index]]]));
}

function listOpen(openCounts: Int32Array): number[] {
  const speakers: number[] = [];
  for (let speaker = 0; speaker < openCounts.length; speaker++) {
    if (openCounts[speaker] > 0) {
      speakers.push(speaker);
    }
  }
  return speakers;
}

/** Returns the spans of each recording in the UEM file, if the settings name one. */
function readScoredSpans(
  { settings, fileSystem }: Evaluation,
  units: Units,
): TimeSpan[][] | undefined {
  const { uem: path, encoding } = settings;
  if (path === undefined) {
    return undefined;
  }
  const spansByRecording = parseUem({ path, text: fileSystem.readText(path, encoding) });
  return units.ids.map((id) => {
    const spans = spansByRecording.get(id.toLowerCase());
    if (!spans) {
      throw InputError.fromMessage(
        path,
        `has no span for "${id}". Add one, or pass --exclude ${id}.`,
      );
    }
    return spans;
  });
}

/** Diarization error rate. Its counts are seconds of speaker time, overlap included. */
export const DER: Metric = {
  name: 'der',
  unit: 'recording',
  requirements: listRequirements(['speakers', 'times']),
  counts: [
    { key: 'missed', heading: 'Missed', isErrorComponent: true },
    { key: 'falseAlarm', heading: 'False alarm', isErrorComponent: true },
    { key: 'confusion', heading: 'Confusion', isErrorComponent: true },
  ],
  rates: [],
  getHeadings: () => ({ errorRate: 'DER', referenceLength: 'Seconds' }),
  createCounter(evaluation, systemIndex, units) {
    const { plan, settings } = evaluation;
    const scoredSpans = readScoredSpans(evaluation, units);
    const { mappings } = plan.pairing;
    const referenceTurns = listSpeakerTurns(mappings[0], units);
    const hypothesisTurns = listSpeakerTurns(mappings[plan.references.length + systemIndex], units);
    return {
      countUnit: (unit) =>
        compareTurns(
          referenceTurns[unit],
          hypothesisTurns[unit],
          settings.collar ?? 0,
          scoredSpans?.[unit],
        ).counts,
    };
  },
};
