import type { EntryKeys } from '../../transcript/entryColumns.ts';
import { Markup, type Transcript } from '../../transcript/transcript.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { MAX_ROUNDED_CONFIDENCE } from '../../transcript/wordColumns.ts';
import type { Format } from '../format.ts';
import { readInBulk } from '../scanning/bulkLines.ts';
import type { LineScanner } from '../scanning/lineScanner.ts';
import { addNistWord, isNullWord } from '../scanning/nistWords.ts';
import { isNumber } from '../scanning/numbers.ts';
import { sortCtmWords, type CtmRun } from './ctmOrder.ts';
import { hasDecimalPart, hasTimedLines, looksLikeChannel } from './timedLines.ts';

const LESS_THAN = 0x3c;
const NO_CONFIDENCE = /^(<?n\/?a>?|nan|none|null|[*-]|;;.*)$/i;
/** The two columns after the confidence: one of NIST's token types, and the speaker. */
const TYPE_AND_SPEAKER = /^\s*(?:(?:un-|for-|non-)?lex|frag|fp|misc|noscore)\s+(\S+)/i;
const NO_SPEAKER = /^(<?n\/?a>?|null|unknown|;;.*)$/i;
const BLOCK_MARKUP = new Map<string, number>([
  ['<ALT_BEGIN>', Markup.Open],
  ['<ALT>', Markup.Next],
  ['<ALT_END>', Markup.Close],
]);

/** NIST's time-marked words: `recording channel begin duration word [confidence [type speaker]]`. */
export const ctmFormat: Format = {
  name: 'ctm',
  matchesSample: (sample) => hasTimedLines(sample, '.ctm', hasCtmColumns, isLikelyCtmLine),
  read: (builder, { nist = false }) => new CtmReader(builder).read(nist),
};

function hasCtmColumns(fields: readonly string[]): boolean {
  const isTime = (field: string): boolean => field === '*' || isNumber(field);
  return fields.length >= 5 && isTime(fields[2]) && isTime(fields[3]);
}

function isLikelyCtmLine([, channel, begin, duration, word, ...rest]: readonly string[]): boolean {
  if (isNumber(word)) {
    return hasDecimalPart(begin);
  }
  const endsLikeCtm = rest.length === 0 || isNumber(rest[0]) || NO_CONFIDENCE.test(rest[0]);
  return (
    hasDecimalPart(begin) || hasDecimalPart(duration) || (looksLikeChannel(channel) && endsLikeCtm)
  );
}

class CtmReader {
  private readonly channels: string[] = [];
  private readonly runs: CtmRun[] = [];
  /** In the current source, by channel and then by id. */
  private readonly entriesByChannel = new Map<string, Map<string, number>>();
  private runId = '';
  private runChannel = '';
  /** The speaker of the words from `speakerFirstWord` on. */
  private speaker = '';
  private speakerFirstWord = 0;
  private hasOutOfRangeConfidence = false;
  private readonly builder: TranscriptBuilder;

  constructor(builder: TranscriptBuilder) {
    this.builder = builder;
  }

  read(keepsNearlySortedOrder: boolean): Transcript {
    const { builder } = this;
    builder.forEachSource(({ text }) => {
      this.entriesByChannel.clear();
      this.runId = '';
      readInBulk(builder, text, {
        scan: 'scanCtmLines',
        addKeys: (keys) => this.addRuns(text, keys),
        readLine: (line) => this.readLine(line),
      });
    });
    this.changeSpeaker('', builder.words.count);
    // Within one file, a repeated key continues its entry.
    if (builder.sources.length > 1) {
      builder.validateUniqueKeys(builder.ids.map((id, entry) => `${id} ${this.channels[entry]}`));
    }
    if (this.hasOutOfRangeConfidence) {
      builder.words.confidences.fill(NaN);
    }
    sortCtmWords(builder, this.runs, keepsNearlySortedOrder);
    return builder.finish(ctmFormat.name, 'id', { channels: this.channels });
  }

  private readLine(line: LineScanner): void {
    if (!line.openRecord()) {
      return;
    }
    const { builder } = this;
    const idStart = line.start;
    const id = line.getField();
    line.nextField();
    const channel = line.getField();
    const begin = readTime(line);
    const duration = readTime(line);
    if (!line.nextField() || begin === undefined || duration === undefined) {
      const expected = 'Expected "id channel begin duration word", with times in seconds.';
      builder.addWarning(idStart, line.lineEnd, `${expected} The line is left out.`);
      return;
    }
    if (duration < 0) {
      builder.addWarning(idStart, line.lineEnd, 'The duration is negative. It is read as 0.');
    }
    const firstWord = builder.words.count;
    this.continueRun(id, channel, idStart, firstWord);
    this.addWord(line);
    builder.words.setLastTiming(begin, Math.max(duration, 0), this.readConfidence(line));
    this.changeSpeaker(
      line.nextField() ? line.text.slice(line.start, line.lineEnd) : '',
      firstWord,
    );
  }

  /** The keys come in threes: the id, the channel, and the type with the speaker. */
  private addRuns(text: string, { starts, ends, firstWords }: EntryKeys): void {
    for (let index = 0; index < starts.length; index += 3) {
      const id = text.slice(starts[index], ends[index]);
      const channel = text.slice(starts[index + 1], ends[index + 1]);
      this.continueRun(id, channel, starts[index], firstWords[index]);
      this.changeSpeaker(text.slice(starts[index + 2], ends[index + 2]), firstWords[index]);
    }
  }

  /** Labels the words before `firstWord`, and takes the next speaker from `trailingColumns`. */
  private changeSpeaker(trailingColumns: string, firstWord: number): void {
    this.builder.words.speakers.fill(this.speaker, this.speakerFirstWord, firstWord);
    const speaker = trailingColumns && TYPE_AND_SPEAKER.exec(trailingColumns)?.[1];
    this.speaker = speaker && !NO_SPEAKER.test(speaker) ? speaker : '';
    this.speakerFirstWord = firstWord;
  }

  /** Starts a run if the id or channel has changed. */
  private continueRun(id: string, channel: string, idStart: number, firstWord: number): void {
    if (id === this.runId && channel === this.runChannel) {
      return;
    }
    this.runId = id;
    this.runChannel = channel;
    const entryById = this.entriesByChannel.get(channel) ?? new Map<string, number>();
    this.entriesByChannel.set(channel, entryById);
    let entry = entryById.get(id);
    if (entry === undefined) {
      entry = this.builder.addEntry(id, idStart, idStart + id.length, firstWord);
      entryById.set(id, entry);
      this.channels.push(channel);
    }
    this.runs.push({ entry, sourceIndex: this.builder.sourceIndex, firstWord });
  }

  private addWord(line: LineScanner): void {
    const { text, start, end } = line;
    let markup: number | undefined;
    if (isNullWord(text, start, end)) {
      markup = Markup.Null;
    } else if (text.charCodeAt(start) === LESS_THAN) {
      markup = BLOCK_MARKUP.get(line.getField().toUpperCase());
    }
    if (markup === undefined) {
      addNistWord(this.builder, text, start, end);
      return;
    }
    const { words } = this.builder;
    const lastWordId = words.ids[words.count - 1];
    const endsBranch = markup === Markup.Next || markup === Markup.Close;
    if (endsBranch && (lastWordId === Markup.Open || lastWordId === Markup.Next)) {
      // sclite reads an empty branch of an ALT block as the null word, but drops one between
      // braces.
      words.add(Markup.Null, start, end);
      words.setLastTiming(NaN, NaN, NaN);
    }
    words.add(markup, start, end);
  }

  private readConfidence(line: LineScanner): number {
    if (!line.nextField()) {
      return NaN;
    }
    const value = line.parseNumber();
    if (value >= 0 && value <= MAX_ROUNDED_CONFIDENCE) {
      return Math.min(value, 1);
    }
    if (Number.isNaN(value)) {
      if (!NO_CONFIDENCE.test(line.getField())) {
        const message = `Expected a confidence, not "${line.getField()}". A CTM has one word a line.`;
        this.builder.addWarning(line.start, line.end, message);
      }
    } else if (value !== -1 && !this.hasOutOfRangeConfidence) {
      // In a column of percentages or log scores, the values from 0 to 1 are not probabilities
      // either.
      this.hasOutOfRangeConfidence = true;
      const message = `The confidence ${line.getField()} is not from 0 to 1, so the column is not used.`;
      this.builder.addWarning(line.start, line.end, message);
    }
    return NaN;
  }
}

/** Returns NaN for `*`, which marks a missing time, and undefined for an invalid field. */
function readTime(line: LineScanner): number | undefined {
  line.nextField();
  const seconds = line.parseNumber();
  return Number.isNaN(seconds) && line.getField() !== '*' ? undefined : seconds;
}
