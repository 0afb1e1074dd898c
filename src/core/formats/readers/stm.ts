import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import type { Format, ReadSettings } from '../format.ts';
import { addWordsWithMarkup } from '../scanning/alternations.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { isNumber, parseNumber } from '../scanning/numbers.ts';
import { createLabelParser } from './stmLabels.ts';
import { hasDecimalPart, hasTimedLines, looksLikeChannel } from './timedLines.ts';

const IGNORED_SEGMENT_MARKER = /IGNORE_?TIME_?SEGMENT_?IN_?SCORING/i;

/** NIST's segments: `recording channel speaker begin end [<labels>] words`. */
export const stmFormat: Format = {
  name: 'stm',
  matchesSample: (sample) => hasTimedLines(sample, '.stm', hasStmColumns, isLikelyStmLine),
  read: readStm,
};

function hasStmColumns(fields: readonly string[]): boolean {
  return parseNumber(fields[3]) <= parseNumber(fields[4]);
}

function isLikelyStmLine([, channel, speaker, begin, end]: readonly string[]): boolean {
  if (hasDecimalPart(begin) || hasDecimalPart(end)) {
    return !(isNumber(speaker) && hasDecimalPart(speaker));
  }
  return looksLikeChannel(channel) && !isNumber(speaker);
}

interface StmSegment {
  readonly sourceIndex: number;
  readonly id: string;
  readonly idStart: number;
  readonly channel: string;
  readonly speaker: string;
  readonly beginSeconds: number;
  readonly endSeconds: number;
  readonly labels: readonly string[];
  readonly textStart: number;
  readonly textEnd: number;
}

function readStm(builder: TranscriptBuilder, settings: ReadSettings): Transcript {
  const segments = sortSegmentsByTime(parseSegments(builder, settings));
  const ignored = new Uint8Array(segments.length);
  const keys: string[] = [];
  for (const segment of segments) {
    const { id, idStart, textStart, textEnd } = segment;
    const { text } = builder.sources[segment.sourceIndex];
    builder.sourceIndex = segment.sourceIndex;
    const entry = builder.addEntry(id, idStart, idStart + id.length);
    keys.push(text.slice(idStart, textEnd));
    if (IGNORED_SEGMENT_MARKER.test(text.slice(textStart, textEnd))) {
      ignored[entry] = 1;
    } else {
      addWordsWithMarkup(builder, text, textStart, textEnd);
    }
  }
  builder.validateUniqueKeys(keys, 'segment of');
  return builder.finish(stmFormat.name, 'segment', {
    channels: segments.map((segment) => segment.channel),
    speakers: segments.map((segment) => segment.speaker),
    labels: segments.map((segment) => segment.labels),
    beginSeconds: Float64Array.from(segments, (segment) => segment.beginSeconds),
    endSeconds: Float64Array.from(segments, (segment) => segment.endSeconds),
    ignored,
  });
}

function parseSegments(builder: TranscriptBuilder, settings: ReadSettings): StmSegment[] {
  const segments: StmSegment[] = [];
  builder.forEachSource((source) => {
    const parseLabels = createLabelParser(builder, source, settings.stmLabels);
    const line = new LineScanner(source.text);
    const readNextField = (): string => (line.nextField() ? line.getField() : '');
    while (line.nextRecord()) {
      const id = line.getField();
      const idStart = line.start;
      const channel = readNextField();
      const speaker = readNextField();
      const beginSeconds = parseNumber(readNextField());
      const endSeconds = parseNumber(readNextField());
      if (Number.isNaN(beginSeconds) || Number.isNaN(endSeconds)) {
        const expected = 'Expected "id channel speaker begin end words", with times in seconds.';
        builder.addWarning(idStart, line.lineEnd, `${expected} The line is left out.`);
        continue;
      }
      if (endSeconds < beginSeconds) {
        builder.addWarning(line.start, line.end, 'This segment ends before it begins.');
      }
      line.nextField();
      const labels = parseLabels(line);
      segments.push({
        sourceIndex: builder.sourceIndex,
        id,
        idStart,
        channel,
        speaker,
        beginSeconds,
        endSeconds,
        labels: labels ?? [],
        textStart: labels ? line.end : line.start,
        textEnd: line.lineEnd,
      });
    }
  });
  return segments;
}

/** Channels stay in the order of their first lines. */
function sortSegmentsByTime(segments: readonly StmSegment[]): StmSegment[] {
  const byChannel = new Map<string, StmSegment[]>();
  for (const segment of segments) {
    const key = `${segment.id} ${segment.channel}`;
    const group = byChannel.get(key) ?? [];
    group.push(segment);
    byChannel.set(key, group);
  }
  return [...byChannel.values()].flatMap((group) =>
    group.sort((first, second) => first.beginSeconds - second.beginSeconds),
  );
}
