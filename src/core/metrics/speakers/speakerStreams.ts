import { getSteps, Operation, type Alignment } from '../../alignment/alignment.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import {
  FIRST_WORD_ID,
  getWordEntry,
  getWordSpeaker,
  type Transcript,
} from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { requireAlignment } from '../errors/requireAlignment.ts';
import type { Requirement } from '../metric.ts';

/** Tokens in spoken order, each with a time interval in seconds. Unknown times are NaN. */
export interface TimedTokens {
  readonly tokens: Int32Array;
  readonly begins: Float64Array;
  readonly ends: Float64Array;
}

/** The tokens of one speaker: all of them, or one segment. */
export interface SpeakerTokens extends TimedTokens {
  /** Empty if the file names none. */
  readonly speaker: string;
}

/** What one side of an alignment says in one recording. */
export interface RecordingSide {
  /** In order of their begin times. */
  listSegments(): SpeakerTokens[];
  /** Each speaker's segments, joined. */
  readonly streams: readonly SpeakerTokens[];
}

export const DEFAULT_WORD_COLLAR_SECONDS = 5;

export function hasSpeakers({ words, entries }: Transcript): boolean {
  return words.speakers !== undefined || (entries.speakers?.some(Boolean) ?? false);
}

function hasTimes({ words, entries }: Transcript): boolean {
  return (words.beginSeconds ?? entries.beginSeconds) !== undefined;
}

/** Returns the requirement that the reference, or each system, has `feature`. */
export function createRequirement(
  feature: 'speakers' | 'times',
  side: 'the reference' | 'every system',
): Requirement {
  const hasFeature = feature === 'speakers' ? hasSpeakers : hasTimes;
  return {
    description: `${feature} in ${side}`,
    isMet: ({ reference, systems }) =>
      (side === 'the reference' ? [reference!] : systems).every(({ transcript }) =>
        hasFeature(transcript),
      ),
  };
}

/** Returns the requirements that both sides have each of `features`. */
export function listRequirements(features: readonly ('speakers' | 'times')[]): Requirement[] {
  return features.flatMap((feature) => [
    createRequirement(feature, 'the reference'),
    createRequirement(feature, 'every system'),
  ]);
}

/**
 * Returns both sides of the recording that consists of `utterances`. With a `collar`, each
 * hypothesis token's interval is that many seconds on either side of its midpoint.
 */
export function collectRecordingSides(
  evaluation: Evaluation,
  systemIndex: number,
  utterances: readonly number[],
  collar = 0,
): { reference: RecordingSide; hypothesis: RecordingSide } {
  const { vocabulary } = evaluation;
  const reference = evaluation.reference!;
  const hypothesis = evaluation.systems[systemIndex].tokenized;
  let referencePositions = listPositions(reference, utterances);
  if (
    reference.marks ||
    referencePositions.some((position) => reference.tokens[position] < FIRST_WORD_ID)
  ) {
    referencePositions = listAlignedPositions(
      requireAlignment(evaluation, systemIndex),
      utterances,
    );
  }
  const hypothesisTokens = splitSegments(
    hypothesis,
    listPositions(hypothesis, utterances),
    vocabulary,
  );
  const { begins, ends } = hypothesisTokens;
  for (let index = 0; index < begins.length; index++) {
    const midpoint = (begins[index] + ends[index]) / 2;
    begins[index] = midpoint - collar;
    ends[index] = midpoint + collar;
  }
  return {
    reference: createSide(splitSegments(reference, referencePositions, vocabulary)),
    hypothesis: createSide(hypothesisTokens),
  };
}

export function joinTokens(parts: readonly TimedTokens[]): TimedTokens {
  const length = parts.reduce((sum, { tokens }) => sum + tokens.length, 0);
  const { tokens, begins, ends } = allocateTokens(length);
  let offset = 0;
  for (const part of parts) {
    tokens.set(part.tokens, offset);
    begins.set(part.begins, offset);
    ends.set(part.ends, offset);
    offset += part.tokens.length;
  }
  return { tokens, begins, ends };
}

/** A run of tokens that have one entry and one speaker. */
interface SegmentRange {
  readonly speaker: string;
  readonly start: number;
  readonly end: number;
}

interface SegmentedTokens extends TimedTokens {
  readonly ranges: SegmentRange[];
}

function createSide(all: SegmentedTokens): RecordingSide {
  const ranges = all.ranges.sort((a, b) => all.begins[a.start] - all.begins[b.start] || 0);
  const rangesBySpeaker = Map.groupBy(ranges, ({ speaker }) => speaker);
  return {
    listSegments: () => ranges.map((range) => copyRanges(all, [range])),
    streams: Array.from(rangesBySpeaker.values(), (ownRanges) => copyRanges(all, ownRanges)),
  };
}

function copyRanges(all: TimedTokens, ranges: readonly SegmentRange[]): SpeakerTokens {
  const copy = allocateTokens(ranges.reduce((sum, { start, end }) => sum + end - start, 0));
  let length = 0;
  for (const { start, end } of ranges) {
    for (let index = start; index < end; index++, length++) {
      copy.tokens[length] = all.tokens[index];
      copy.begins[length] = all.begins[index];
      copy.ends[length] = all.ends[index];
    }
  }
  return { speaker: ranges[0].speaker, ...copy };
}

function allocateTokens(length: number): TimedTokens {
  return {
    tokens: new Int32Array(length),
    begins: new Float64Array(length),
    ends: new Float64Array(length),
  };
}

function listPositions({ offsets }: TokenizedTranscript, utterances: readonly number[]): number[] {
  const positions: number[] = [];
  for (const utterance of utterances) {
    for (let position = offsets[utterance]; position < offsets[utterance + 1]; position++) {
      positions.push(position);
    }
  }
  return positions;
}

/** Of the reference's alternations and optional words, keeps those that the alignment chose. */
function listAlignedPositions(alignment: Alignment, utterances: readonly number[]): number[] {
  return utterances
    .flatMap((utterance) => getSteps(alignment, utterance))
    .filter((step) => step.operation !== Operation.Correct || step.hypothesis !== ABSENT)
    .map((step) => step.reference)
    .filter((position) => position !== ABSENT);
}

/** Returns the tokens at `positions` in their written order. */
function splitSegments(
  tokenized: TokenizedTranscript,
  positions: number[],
  vocabulary: Vocabulary,
): SegmentedTokens {
  const { transcript, words } = tokenized;
  const speakerIds = transcript.words.speakers?.ids;
  // Pairing by time may have interleaved the entries.
  positions.sort((a, b) => words[a] - words[b] || a - b);
  const all: SegmentedTokens = { ...allocateTokens(positions.length), ranges: [] };
  for (let start = 0, end = 0; start < positions.length; start = end) {
    const firstWord = words[positions[start]];
    const entry = getWordEntry(transcript, firstWord);
    const entryEnd = transcript.entries.wordOffsets[entry + 1];
    for (; end < positions.length; end++) {
      const word = words[positions[end]];
      if (word >= entryEnd || speakerIds?.[word] !== speakerIds?.[firstWord]) {
        break;
      }
      all.tokens[end] = tokenized.tokens[positions[end]];
      const { beginSeconds, durationSeconds } = transcript.words;
      all.begins[end] = beginSeconds?.[word] ?? NaN;
      all.ends[end] = all.begins[end] + (durationSeconds?.[word] || 0);
    }
    const range = { speaker: getWordSpeaker(transcript, firstWord), start, end };
    const { beginSeconds, endSeconds } = transcript.entries;
    const span = [beginSeconds?.[entry] ?? NaN, endSeconds?.[entry] ?? NaN] as const;
    interpolateTimes(all, range, span, vocabulary);
    all.ranges.push(range);
  }
  return all;
}

/** Tokens without times of their own share the time of their entry by their characters. */
function interpolateTimes(
  { tokens, begins, ends }: TimedTokens,
  { start, end }: SegmentRange,
  [entryBegin, entryEnd]: readonly [number, number],
  { words }: Vocabulary,
): void {
  let characterCount = 0;
  for (let index = start; index < end; index++) {
    characterCount += words[tokens[index]].length;
  }
  const secondsPerCharacter = (entryEnd - entryBegin) / characterCount;
  let offset = 0;
  for (let index = start; index < end; index++) {
    const nextOffset = offset + words[tokens[index]].length;
    if (Number.isNaN(begins[index])) {
      begins[index] = entryBegin + offset * secondsPerCharacter;
      ends[index] = entryBegin + nextOffset * secondsPerCharacter;
    }
    offset = nextOffset;
  }
}
