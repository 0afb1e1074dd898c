import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Source } from '../../base/source.ts';
import { getFileName, getRecordingId } from '../fileNames.ts';
import type { Format } from '../format.ts';
import { createListFromRepeatedIds } from '../nbest/nbestRanks.ts';
import { computeFraction } from '../fileSample.ts';
import { withoutSpaces } from '../../transcript/characters.ts';
import { LineScanner } from '../scanning/lineScanner.ts';

const HEADER = '#!MLF!#';
const TICKS_PER_SECOND = 1e7;
const MAX_FIELDS = 8;
const LABEL_FILE_PATTERN = /^"([^"]*[./*][^"]*)"\s*([-=]>.*)?$/;

/** HTK's master label file, and its label files of one recording: `[start [end]] word [score]`. */
export const mlfFormat: Format = {
  name: 'mlf',
  matchesSample: ({ lines, extension }) =>
    lines[0]?.text === HEADER ||
    (/^\.(lab|rec)$/.test(extension) &&
      computeFraction(lines, ({ text }) => /^\d+\s+\d+\s+\S/.test(text)) > 0.8),
  read(builder) {
    const keys: string[] = [];
    builder.forEachSource((source) => readLabels(builder, source, keys));
    builder.validateUniqueKeys(keys);
    const { ids, sources } = builder;
    const list = new Set(ids).size < ids.length ? createListFromRepeatedIds(ids) : undefined;
    const isNamedByFile = !sources.some(({ text }) => text.includes(HEADER));
    return {
      ...builder.finish(mlfFormat.name, 'id', list && { list }),
      ...(isNamedByFile && { isNamedByFile }),
    };
  },
};

interface Field {
  readonly text: string;
  readonly start: number;
}

/** Appends each entry's id and rank to `keys`. */
function readLabels(builder: TranscriptBuilder, { path, text }: Source, keys: string[]): void {
  const isMaster = text.includes(HEADER);
  let id: string | undefined;
  let rank = 0;
  let labels: Field[][] = [];
  const startEntry = (
    name: string | undefined,
    nextRank: number,
    start: number,
    end: number,
  ): void => {
    addLabels(builder, labels);
    [id, rank, labels] = [name, nextRank, []];
    if (name !== undefined) {
      builder.addEntry(name, start, end);
      keys.push(`${name} ${rank}`);
    }
  };
  startEntry(isMaster ? undefined : getRecordingId(path), 0, 0, 0);
  const line = new LineScanner(text);
  while (line.nextRecord()) {
    const { start, lineEnd } = line;
    const lineText = text.slice(start, lineEnd).trimEnd();
    const [, pattern, search] = LABEL_FILE_PATTERN.exec(lineText) ?? [];
    if (pattern !== undefined && !search && (id === undefined || /\.(lab|rec)$/.test(pattern))) {
      startEntry(
        withoutSpaces(getFileName(pattern).replace(/^\*|\.\w+$/g, '')),
        0,
        start + 1,
        start + 1 + pattern.length,
      );
    } else if (lineText === '.' || lineText === HEADER) {
      startEntry(undefined, 0, start, start);
    } else if (id === undefined) {
      builder.addWarning(
        start,
        lineEnd,
        'Expected a label file\'s name, as in "*/id.lab". The line is left out.',
      );
    } else if (lineText === '///') {
      startEntry(id, rank + 1, start, start);
    } else {
      labels.push(readFields(line));
    }
  }
  startEntry(undefined, 0, 0, 0);
}

function readFields(line: LineScanner): Field[] {
  const fields: Field[] = [];
  do {
    fields.push({ text: line.getField(), start: line.start });
  } while (fields.length < MAX_FIELDS && line.nextField());
  return fields;
}

/**
 * With several levels, as from `HVite -m`, the last level is the words, each on the line of its
 * first phone.
 */
function addLabels(builder: TranscriptBuilder, labels: readonly Field[][]): void {
  const rows = labels.map((fields) => {
    const times: number[] = [];
    while (
      times.length < Math.min(2, fields.length - 1) &&
      /^\d+$/.test(fields[times.length].text)
    ) {
      times.push(Number(fields[times.length].text) / TICKS_PER_SECOND);
    }
    const [name, ...rest] = fields.slice(times.length);
    return { times, names: [name, ...rest.filter(({ text }) => !/^-?\d[\d.e+-]*$/.test(text))] };
  });
  const levelCount = rows.reduce((max, { names }) => Math.max(max, names.length), 1);
  const { words, vocabulary } = builder;
  let begin = NaN;
  const firstWord = words.count;
  for (const { times, names } of rows) {
    if (names.length === levelCount) {
      const { text, start } = names[levelCount - 1];
      const quoteLength = Number(/^(["']).+\1$/.test(text));
      const word = unescapeHtkString(text.slice(quoteLength, text.length - quoteLength));
      words.add(vocabulary.intern(word), start + quoteLength, start + text.length - quoteLength);
      begin = times[0] ?? NaN;
    }
    if (words.count > firstWord) {
      words.distributeTiming(words.count - 1, begin, times[1] ?? NaN, NaN);
    }
  }
}

/** HTK writes a backslash before a quote, and bytes outside ASCII in octal. */
export function unescapeHtkString(name: string): string {
  return name.replace(/(?:\\[0-3][0-7]{2})+|\\(.)/g, (escape, character?: string) => {
    const bytes = escape.split('\\').slice(1);
    try {
      return (
        character ??
        decodeURIComponent(
          bytes.map((octal) => `%${parseInt(octal, 8).toString(16).padStart(2, '0')}`).join(''),
        )
      );
    } catch {
      return escape;
    }
  });
}
