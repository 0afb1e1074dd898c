import { InputError } from '../../base/problem.ts';
import type { Source } from '../../base/source.ts';
import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import { getRecordingId } from '../fileNames.ts';
import type { Format } from '../format.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { parseNumber } from '../scanning/numbers.ts';
import { addPlainWords } from '../scanning/plainWords.ts';

const HEADER = /^token\s*\|\s*speaker\s*\|/i;
const SPEAKER_COLUMN = 1;

/**
 * Rev's NLP, as fstalign reads it: `token|speaker|ts|endTs|punctuation|...`, one recording per
 * file.
 */
export const revNlpFormat: Format = {
  name: 'nlp',
  matchesSample: ({ lines }) => lines.slice(0, 5).some(({ text }) => HEADER.test(text)),
  read(builder) {
    builder.forEachSource((source) => readRecording(builder, source));
    builder.validateUniqueKeys();
    return { ...builder.finish(revNlpFormat.name, 'id'), isNamedByFile: true };
  },
};

function readRecording(builder: TranscriptBuilder, { path, text }: Source): void {
  builder.addEntry(getRecordingId(path), 0, 0);
  const line = new LineScanner(text);
  const columnNames = readHeader(line);
  if (!columnNames) {
    if (text.trim() !== '') {
      throw InputError.fromMessage(path, 'Expected the header "token|speaker|ts|endTs|...".');
    }
    return;
  }
  const [beginColumn, endColumn, punctuationColumn, confidenceColumn] = [
    'ts',
    'endts',
    'punctuation',
    'confidence',
  ].map((name) => columnNames.indexOf(name));
  const { words, vocabulary } = builder;
  while (line.nextLine()) {
    if (!line.nextField()) {
      continue;
    }
    const cells = text.slice(line.start, line.lineEnd).split('|');
    if (cells.length < 2) {
      builder.addWarning(
        line.start,
        line.lineEnd,
        'Expected "token|speaker|...". The line is left out.',
      );
      continue;
    }
    if (cells[beginColumn] === 'ts') {
      continue;
    }
    const firstWord = words.count;
    addPlainWords(builder, text, line.start, line.start + cells[0].length);
    // Of the punctuation column, only a per cent sign is spoken.
    if (words.count > firstWord && cells[punctuationColumn]?.startsWith('%')) {
      words.respellFrom(words.count - 1, vocabulary, (word) => `${word}%`);
    }
    words.speakers.fill(cells[SPEAKER_COLUMN].trim(), firstWord, words.count);
    const parseNumberCell = (column: number): number => parseNumber(cells[column]?.trim());
    words.distributeTiming(
      firstWord,
      parseNumberCell(beginColumn),
      parseNumberCell(endColumn),
      parseNumberCell(confidenceColumn),
    );
  }
}

export function readHeader(line: LineScanner): string[] | undefined {
  while (line.nextRecord()) {
    const lineText = line.text.slice(line.start, line.lineEnd);
    if (HEADER.test(lineText)) {
      return lineText.split('|').map((name) => name.trim().toLowerCase());
    }
  }
  return undefined;
}
