import { cachePerOwner } from '../../../base/resultCache.ts';
import type { Evaluation } from '../../../corpus/evaluation.ts';
import { requireAlignment } from '../../../metrics/errors/requireAlignment.ts';
import { listSupportedMetrics } from '../../../metrics/metricRegistry.ts';
import {
  DER,
  listSpeakerTurns,
  mapSpeakersByTime,
  type SpeakerTurn,
} from '../../../metrics/speakers/diarizationErrorRate.ts';
import {
  attributeSpeakers,
  groupIntoRuns,
  type AttributedToken,
} from '../../../metrics/speakers/wordDiarizationErrorRate.ts';
import { getUnits } from '../../../metrics/units.ts';
import { getWordEntry, type Transcript } from '../../../transcript/transcript.ts';
import { findLastIndexAtMost } from '../../../base/binarySearch.ts';
import { createSystemKey } from '../browsing/utteranceStore.ts';
import type { KeyedWordAddress } from '../reportViews.ts';

const MAX_QUOTED_TOKENS = 12;

type TimeSpan = readonly [beginSeconds: number, endSeconds: number];

export interface SpeakerLane {
  readonly speaker: string;
  readonly turns: readonly TimeSpan[];
}

/** A reference speaker and the system's speaker that is mapped to it. Either may be absent. */
interface LanePair {
  readonly reference: SpeakerLane | null;
  readonly hypothesis: SpeakerLane | null;
}

/** Consecutive words of one speaker that the system gives to one wrong speaker. */
export interface MisattributedRun extends Pick<
  AttributedToken,
  'referenceSpeaker' | 'hypothesisSpeaker'
> {
  readonly span: TimeSpan;
  readonly wordCount: number;
  /** Its first words. */
  readonly text: string;
  readonly address: KeyedWordAddress;
}

export interface RecordingLanes {
  readonly pairs: readonly LanePair[];
  readonly runs: readonly MisattributedRun[];
  /** The number of correct and substituted words. */
  readonly pairedWordCount: number;
}

/** The turns of the reference and of each system, by recording. */
const getTurns = cachePerOwner((evaluation: Evaluation) => {
  const { pairing, references } = evaluation.plan;
  const units = getUnits(evaluation, 'recording');
  return [pairing.mappings[0], ...pairing.mappings.slice(references.length)].map((mapping) =>
    listSpeakerTurns(mapping, units),
  );
});

/** Empty unless both sides have speakers and times. */
export function listLaneRecordings(evaluation: Evaluation): readonly string[] {
  return listSupportedMetrics(evaluation).includes(DER)
    ? getUnits(evaluation, 'recording').ids
    : [];
}

/** Null if an edit has removed the recording `id`. */
export function computeRecordingLanes(
  evaluation: Evaluation,
  systemIndex: number,
  id: string,
): RecordingLanes | null {
  const unit = listLaneRecordings(evaluation).indexOf(id);
  if (unit < 0) {
    return null;
  }
  const referenceTurns = getTurns(evaluation)[0][unit];
  const hypothesisTurns = getTurns(evaluation)[systemIndex + 1][unit];
  const utterances = getUnits(evaluation, 'recording').getUtterances(unit);
  const alignment = requireAlignment(evaluation, systemIndex);
  const attribution = attributeSpeakers(alignment, utterances);
  const pairedWordCount = attribution.tokens.length;
  const mapping =
    pairedWordCount > 0 ? attribution.mapping : mapSpeakersByTime(referenceTurns, hypothesisTurns);
  const hypothesisLanes = createLanes(hypothesisTurns);
  const pairs: LanePair[] = createLanes(referenceTurns).map((reference) => ({
    reference,
    hypothesis:
      hypothesisLanes.find(({ speaker }) => speaker === mapping.get(reference.speaker)) ?? null,
  }));
  const unmappedLanes = hypothesisLanes.filter(
    (lane) => !pairs.some(({ hypothesis }) => hypothesis === lane),
  );
  return {
    pairs: [...pairs, ...unmappedLanes.map((hypothesis) => ({ reference: null, hypothesis }))],
    runs: groupIntoRuns(attribution, alignment.hypothesis).map((tokens) =>
      describeRun(evaluation, systemIndex, tokens),
    ),
    pairedWordCount,
  };
}

function createLanes(turns: readonly SpeakerTurn[]): SpeakerLane[] {
  const timedTurns = turns.filter(({ beginSeconds, endSeconds }) =>
    Number.isFinite(beginSeconds + endSeconds),
  );
  return Array.from(
    Map.groupBy(timedTurns, ({ speaker }) => speaker),
    ([speaker, speakerTurns]) => ({
      speaker,
      turns: speakerTurns.map(({ beginSeconds, endSeconds }) =>
        createSpan(beginSeconds, endSeconds),
      ),
    }),
  );
}

function describeRun(
  evaluation: Evaluation,
  systemIndex: number,
  run: readonly AttributedToken[],
): MisattributedRun {
  const { transcript, tokens, words, offsets } = requireAlignment(
    evaluation,
    systemIndex,
  ).hypothesis;
  const [{ referenceSpeaker, hypothesisSpeaker, hypothesisPosition: first }] = run;
  const last = run.at(-1)!.hypothesisPosition;
  const quotedWords = run
    .slice(0, MAX_QUOTED_TOKENS)
    .map(({ hypothesisPosition }) => evaluation.vocabulary.words[tokens[hypothesisPosition]]);
  const utterance = findLastIndexAtMost(offsets, first);
  return {
    referenceSpeaker,
    hypothesisSpeaker,
    span: createSpan(
      estimateWordSpan(transcript, words[first])[0],
      estimateWordSpan(transcript, words[last])[1],
    ),
    wordCount: run.length,
    text: quotedWords.join(' ') + (run.length > MAX_QUOTED_TOKENS ? ' …' : ''),
    address: {
      id: evaluation.utteranceIds[utterance],
      key: createSystemKey(evaluation.systems[systemIndex].name),
      position: first - offsets[utterance],
    },
  };
}

/** Words without times of their own divide the time of their entry equally. */
function estimateWordSpan(transcript: Transcript, word: number): TimeSpan {
  const { words, entries } = transcript;
  const wordBegin = words.beginSeconds?.[word] ?? NaN;
  if (!Number.isNaN(wordBegin)) {
    return [wordBegin, wordBegin + (words.durationSeconds?.[word] || 0)];
  }
  const entry = getWordEntry(transcript, word);
  const entryBegin = entries.beginSeconds?.[entry] ?? NaN;
  const wordCount = entries.wordOffsets[entry + 1] - entries.wordOffsets[entry];
  const duration = ((entries.endSeconds?.[entry] ?? NaN) - entryBegin) / wordCount;
  const begin = entryBegin + (word - entries.wordOffsets[entry]) * duration;
  return [begin, begin + duration];
}

/** Rounds to hundredths, which keeps an exported report small. An unknown time becomes 0. */
function createSpan(beginSeconds: number, endSeconds: number): TimeSpan {
  return [Math.round(100 * beginSeconds) / 100 || 0, Math.round(100 * endSeconds) / 100 || 0];
}
