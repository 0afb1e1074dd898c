import { UNDECODABLE_CHARACTER } from '../../base/source.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Format } from '../format.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { INVALID_UTF8_MESSAGE } from '../fileValidation.ts';

/** A line of the `.jsonl` that `writeTranscript` writes. */
export interface UtteranceRecord {
  readonly utterance: string;
  readonly channel?: string;
  /** Of an N-best entry. Only `annotate` writes it. */
  readonly rank?: number;
  readonly text?: string;
  readonly words: readonly {
    readonly word: string;
    readonly begin?: number;
    readonly duration?: number;
    readonly confidence?: number;
  }[];
}

const FIRST_LINE = /^\{\s*"utterance"\s*:.*("words"\s*:\s*\[|"word"\s*:\s*")/s;
const STRING_MEMBER = /"(utterance|word)"\s*:\s*"((?:[^"\\]|\\.)*)"/dgs;

/** Misheard's own JSON Lines: a line per utterance or, from `annotate`, a line per word. */
export const jsonLinesFormat: Format = {
  name: 'jsonl',
  matchesSample: ({ lines }) => lines.length > 0 && FIRST_LINE.test(lines[0].text),
  read(builder) {
    const channels: string[] = [];
    builder.forEachSource((source) => {
      const { text } = source;
      const start = text.indexOf(UNDECODABLE_CHARACTER);
      if (start >= 0) {
        builder.problems.add({ source, start, end: start + 1 }, 'error', INVALID_UTF8_MESSAGE);
      }
      const line = new LineScanner(text);
      while (line.nextRecord()) {
        const json = text.slice(line.start, line.findLastField().end);
        const record = parseRecord(json);
        const channel = record?.channel ?? '';
        const continuesEntry =
          record?.isWord === true &&
          record.utterance === builder.ids.at(-1) &&
          channel === channels.at(-1);
        if (record && addRecord(builder, record, json, line.start, continuesEntry)) {
          channels[builder.ids.length - 1] = channel;
        } else {
          const expected = 'Expected {"utterance": "...", "words": [{"word": "..."}]}.';
          builder.addWarning(line.start, line.lineEnd, `${expected} The line is left out.`);
        }
      }
    });
    builder.validateUniqueKeys(builder.ids.map((id, entry) => `${id} ${channels[entry]}`));
    return builder.finish(jsonLinesFormat.name, 'id', channels.some(Boolean) ? { channels } : {});
  },
};

function parseRecord(json: string): (UtteranceRecord & { isWord: boolean }) | undefined {
  try {
    const fields = JSON.parse(json) as UtteranceRecord & UtteranceRecord['words'][number];
    const isWord = !('words' in (fields as object));
    const record = isWord ? { ...fields, words: [fields] } : fields;
    const hasStrings =
      typeof record.utterance === 'string' &&
      typeof (record.channel ?? '') === 'string' &&
      record.words.every(({ word }) => typeof word === 'string' && word !== '');
    const utterance = record.utterance + (record.rank === undefined ? '' : `-${record.rank}`);
    return hasStrings ? { ...record, utterance, isWord } : undefined;
  } catch {
    return undefined;
  }
}

/** `JSON.parse` returns no offsets, so the id and the words are located with `STRING_MEMBER`. */
function addRecord(
  builder: TranscriptBuilder,
  record: UtteranceRecord,
  json: string,
  offset: number,
  continuesEntry: boolean,
): boolean {
  const spans: Record<string, [number, number][]> = { utterance: [], word: [] };
  for (const member of json.matchAll(STRING_MEMBER)) {
    const [start, end] = member.indices?.[2] ?? [0, 0];
    spans[member[1]].push([offset + start, offset + end]);
  }
  if (spans.utterance.length !== 1 || spans.word.length !== record.words.length) {
    return false;
  }
  if (!continuesEntry) {
    builder.addEntry(record.utterance, ...spans.utterance[0]);
  }
  record.words.forEach(({ word, begin, duration, confidence }, index) => {
    builder.words.add(builder.vocabulary.intern(word), ...spans.word[index]);
    builder.words.setLastTiming(
      toBoundedNumber(begin, Infinity),
      toBoundedNumber(duration, Infinity),
      toBoundedNumber(confidence, 1),
    );
  });
  return true;
}

function toBoundedNumber(value: unknown, maxValue: number): number {
  return typeof value === 'number' && value >= 0 && value <= maxValue ? value : NaN;
}
