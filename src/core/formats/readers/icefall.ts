import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Source } from '../../base/source.ts';
import { computeFraction } from '../fileSample.ts';
import { LineScanner } from '../scanning/lineScanner.ts';
import { addPlainWords } from '../scanning/plainWords.ts';
import type { Cell } from '../tables/cells.ts';
import type { Grid, GridProblem } from '../tables/grid.ts';
import { createGridFormat } from '../tables/gridFormat.ts';

const COLUMN_NAMES = ['id', 'ref', 'hyp'];
const KEY = '(?<name>(?:timestamp_)?(?:ref|hyp))=';
const ID_FIRST = RegExp(`^(?<id>\\S+):\\s+${KEY}(?<value>.*)`, 'ds');
/** With its two columns swapped. */
const ID_LAST = RegExp(`^${KEY}(?<value>.*)\\s(?<id>\\S+):\\s*$`, 'ds');
const PYTHON_STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;

/** icefall's `recogs-*.txt`: `id: ref=['a', 'b']`, then `id: hyp=[...]`. */
export const icefallFormat = createGridFormat({
  name: 'icefall',
  matchesSample: ({ lines }) =>
    computeFraction(lines, ({ text }) => ID_FIRST.test(text) || ID_LAST.test(text)) > 0.5,
  parseGrid,
  addWords,
});

function parseGrid({ text }: Source): Grid {
  const rows = new Map<string, (Cell | undefined)[]>();
  const problems: GridProblem[] = [];
  const line = new LineScanner(text);
  while (line.nextRecord()) {
    const { start, lineEnd: end } = line;
    const lineText = text.slice(start, end);
    const match = ID_FIRST.exec(lineText) ?? ID_LAST.exec(lineText);
    const column = COLUMN_NAMES.indexOf(match?.groups?.name ?? '');
    if (!match) {
      const message = 'Expected "id: ref=..." or "id: hyp=...". The line is left out.';
      problems.push({ start, end, severity: 'warning', message });
    } else if (column > 0) {
      const id = createCell(match, 'id', start);
      const row = rows.get(id.value) ?? [id];
      rows.set(id.value, row);
      if (row[column]) {
        const message = `Duplicate id "${id.value}".`;
        problems.push({ start: id.start, end: id.end, severity: 'error', message });
      }
      row[column] = createCell(match, 'value', start);
    }
  }
  return { columnNames: COLUMN_NAMES, rows: [...rows.values()], problems };
}

function createCell({ groups, indices }: RegExpExecArray, group: string, lineStart: number): Cell {
  const [start, end] = indices!.groups![group];
  return { value: groups![group], start: lineStart + start, end: lineStart + end };
}

function addWords(builder: TranscriptBuilder, { value, start, end }: Cell): void {
  const { words, vocabulary, sources, sourceIndex } = builder;
  const { text } = sources[sourceIndex];
  if (!/^\[\s*['"\]]/.test(value)) {
    addPlainWords(builder, text, start, end);
    return;
  }
  if (!value.trimEnd().endsWith(']')) {
    builder.addWarning(start, end, 'This list of words is cut short.');
  }
  for (const { index, 0: quoted } of value.matchAll(PYTHON_STRING)) {
    const firstWord = words.count;
    addPlainWords(builder, text, start + index + 1, start + index + quoted.length - 1);
    if (quoted.includes('\\')) {
      words.respellFrom(firstWord, vocabulary, (word) => word.replace(/\\(['"\\])/g, '$1'));
    }
  }
}
