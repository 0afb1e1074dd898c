import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { Markup, type Transcript } from '../../transcript/transcript.ts';
import { UNSCORED, type UtteranceSet, type UtteranceMapping } from './utteranceSet.ts';
import {
  findOverlapGroups,
  reassignOverlappedWords,
  type TimedSegment,
} from './overlappingSegments.ts';
import { RecordingIndex } from './recordingIndex.ts';

function hasWordTimes({ words, entries }: Transcript): boolean {
  return words.beginSeconds !== undefined && entries.list === undefined;
}

/** Pairs other transcripts with the timed segments of one, such as an STM. */
export class Segmentation {
  readonly utteranceSet: UtteranceSet;
  private readonly recordingIndex: RecordingIndex;
  /** For each recording and channel, its segments in order of time. */
  private readonly segmentsByRow: number[][];
  private readonly utteranceOfSegment: Int32Array;
  private readonly segmentByKey = new Map<string, number>();
  private readonly segmented: Transcript;
  private readonly alignsOverlaps: boolean;

  /** With `alignsOverlaps`, words are divided among overlapping segments by their text. */
  constructor(segmented: Transcript, alignsOverlaps: boolean) {
    this.segmented = segmented;
    this.alignsOverlaps = alignsOverlaps;
    const { ids, channels, ignored, beginSeconds, segmentIds } = segmented.entries;
    this.recordingIndex = new RecordingIndex(channels !== undefined);
    const rows = this.recordingIndex.addTranscript(segmented);
    this.segmentsByRow = this.recordingIndex.recordings.map(() => []);
    rows.forEach((row, segment) => {
      this.segmentsByRow[row].push(segment);
      this.segmentByKey.set(getSegmentKey(segmented, segment, row), segment);
    });
    for (const segments of beginSeconds ? this.segmentsByRow : []) {
      segments.sort((a, b) => (beginSeconds?.[a] ?? 0) - (beginSeconds?.[b] ?? 0));
    }
    const scoredSegments = this.segmentsByRow.flat().filter((segment) => !ignored?.[segment]);
    this.utteranceOfSegment = new Int32Array(ids.length).fill(UNSCORED);
    scoredSegments.forEach((segment, utterance) => (this.utteranceOfSegment[segment] = utterance));
    const names = this.recordingIndex.getDisplayIds();
    const getSegmentId = (segment: number): string =>
      segmentIds?.[segment] ?? `${names[rows[segment]]}@${beginSeconds?.[segment]}`;
    this.utteranceSet = {
      pairingUnit: 'segment',
      utteranceCount: scoredSegments.length,
      utteranceIds: makeIdsUnique(scoredSegments.map(getSegmentId)),
      recordings: scoredSegments.map((segment) => ids[segment]),
      channels: channels && scoredSegments.map((segment) => channels[segment]),
      segmentation: segmented,
    };
  }

  /** Undefined when the transcript has neither these segments nor times for its words. */
  mapTranscript(transcript: Transcript): UtteranceMapping | undefined {
    if (transcript === this.segmented) {
      return { transcript, utterances: this.utteranceOfSegment };
    }
    const rows = this.recordingIndex.findRows(transcript);
    const segmentMapping = this.mapBySegments(transcript, rows);
    return (
      segmentMapping ??
      (hasWordTimes(transcript) ? this.mapByWordTimes(transcript, rows) : undefined)
    );
  }

  private mapBySegments(transcript: Transcript, rows: Int32Array): UtteranceMapping | undefined {
    if (
      transcript.keyType !== 'segment' ||
      this.segmentByKey.size < this.utteranceOfSegment.length
    ) {
      return undefined;
    }
    const utterances = new Int32Array(rows.length).fill(ABSENT);
    for (let entry = 0; entry < rows.length; entry++) {
      const segment = this.segmentByKey.get(getSegmentKey(transcript, entry, rows[entry]));
      if (segment !== undefined) {
        utterances[entry] = this.utteranceOfSegment[segment];
      } else if (rows[entry] !== ABSENT) {
        return undefined;
      }
    }
    return { transcript, utterances };
  }

  /** sclite's rule: words are assigned to a segment while their midpoint is before its end. */
  private mapByWordTimes(transcript: Transcript, rows: Int32Array): UtteranceMapping {
    const { wordOffsets } = transcript.entries;
    const segmentEnds = this.segmented.entries.endSeconds ?? [];
    const wordUtterances = new Int32Array(transcript.words.ids.length).fill(UNSCORED);
    const coveringEntries = new Int32Array(this.utteranceSet.utteranceIds.length).fill(ABSENT);
    rows.forEach((row, entry) => {
      const segments = row === ABSENT ? [] : this.segmentsByRow[row];
      let word = wordOffsets[entry];
      segments.forEach((segment, segmentIndex) => {
        const utterance = this.utteranceOfSegment[segment];
        const end = segmentIndex === segments.length - 1 ? Infinity : segmentEnds[segment];
        const nextWord = findFirstWordFrom(transcript, word, wordOffsets[entry + 1], end);
        wordUtterances.fill(utterance, word, nextWord);
        if (utterance !== UNSCORED && (nextWord > word || coveringEntries[utterance] === ABSENT)) {
          coveringEntries[utterance] = entry;
        }
        word = nextWord;
      });
    });
    const overlapGroups = this.alignsOverlaps ? this.listOverlapGroups() : [];
    if (overlapGroups.length > 0) {
      reassignOverlappedWords(this.segmented, overlapGroups, transcript, wordUtterances);
    }
    const utterances = rows.map((row) => (row === ABSENT ? ABSENT : UNSCORED));
    return { transcript, utterances, wordUtterances, coveringEntries };
  }

  private listOverlapGroups(): TimedSegment[][] {
    const { beginSeconds, endSeconds } = this.segmented.entries;
    return this.segmentsByRow.flatMap((entries) => {
      const segments = entries.map((entry) => ({
        entry,
        utterance: this.utteranceOfSegment[entry],
        beginSeconds: beginSeconds?.[entry] ?? NaN,
        endSeconds: endSeconds?.[entry] ?? NaN,
      }));
      return findOverlapGroups(segments.filter(({ utterance }) => utterance !== UNSCORED));
    });
  }
}

function getSegmentKey({ entries }: Transcript, entry: number, row: number): string {
  return `${row} ${entries.beginSeconds?.[entry]} ${entries.endSeconds?.[entry]}`;
}

function makeIdsUnique(ids: string[]): string[] {
  const countById = new Map<string, number>();
  return ids.map((id) => {
    const count = (countById.get(id) ?? 0) + 1;
    countById.set(id, count);
    return count === 1 ? id : `${id}#${count}`;
  });
}

/** Returns the first word whose midpoint is not before `seconds`. An alternation is never split. */
function findFirstWordFrom(
  { words }: Transcript,
  start: number,
  end: number,
  seconds: number,
): number {
  let depth = 0;
  let boundary = start;
  for (let word = start; word < end; word++) {
    const midpoint = (words.beginSeconds?.[word] ?? NaN) + (words.durationSeconds?.[word] || 0) / 2;
    if (midpoint >= seconds) {
      break;
    }
    depth += Number(words.ids[word] === Markup.Open) - Number(words.ids[word] === Markup.Close);
    boundary = depth === 0 ? word + 1 : boundary;
  }
  return boundary;
}
