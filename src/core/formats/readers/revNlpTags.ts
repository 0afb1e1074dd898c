import { getWordSpan, type Transcript } from '../../transcript/transcript.ts';
import { readHeader } from './revNlp.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import type { Source } from '../../base/source.ts';

const TAG = /(\d+)(?::(\w+))?/g;

/** An entity of one file. Only the column `tags` names its class. */
export interface NlpTag {
  readonly id: string;
  readonly className: string | undefined;
}

/** Returns a function that reads a word's cell of `columnName`, such as `['0:YEAR']`. */
export function createTagReader(
  transcript: Transcript,
  columnName: 'tags' | 'wer_tags',
): (word: number) => NlpTag[] {
  const readCell = createCellReader(transcript, columnName);
  return (word) => {
    const cell = readCell(word) ?? '[]';
    return cell === '[]'
      ? []
      : Array.from(cell.matchAll(TAG), ([, id, className]) => ({ id, className }));
  };
}

/** Returns a function that reads the marks after a word, which are not part of its spelling. */
export function createPunctuationReader(transcript: Transcript): (word: number) => string {
  const readCell = createCellReader(transcript, 'punctuation');
  return (word) => {
    const { source, end } = getWordSpan(transcript, word);
    const isLastOfCell = source.text.slice(end, source.text.indexOf('|', end)).trim() === '';
    return isLastOfCell ? (readCell(word) ?? '') : '';
  };
}

function createCellReader(
  transcript: Transcript,
  columnName: string,
): (word: number) => string | undefined {
  const columnsBySource = new Map<Source, number>(
    transcript.sources.map((source) => [
      source,
      readHeader(new LineScanner(source.text))?.indexOf(columnName) ?? -1,
    ]),
  );
  const linePattern = /.*/y;
  return (word) => {
    const { source, start } = getWordSpan(transcript, word);
    // A word is in the first cell of its line.
    linePattern.lastIndex = start;
    const cells = linePattern.exec(source.text)![0].split('|');
    return cells[columnsBySource.get(source)!];
  };
}
