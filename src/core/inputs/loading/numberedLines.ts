import type { Transcript } from '../../transcript/transcript.ts';

const LINE_NUMBER = /^(0|[1-9]\d*)[.)]?$/;

/**
 * Whether `ids` are increasing line numbers up to `lineCount`, as in the fusion output for plain
 * lines.
 */
export function areLineNumbers(ids: readonly string[], lineCount: number): boolean {
  return ids.every(
    (id, entry) =>
      LINE_NUMBER.test(id) &&
      parseInt(id) > parseInt(ids[entry - 1] ?? '-1') &&
      parseInt(id) <= lineCount,
  );
}

/** A transcript whose ids are line numbers, as plain lines. A skipped number is a blank line. */
export function toPlainLines(transcript: Transcript): Transcript {
  const { entries } = transcript;
  // For each line, its entry; for a blank one, the next entry.
  const entryByLine: number[] = [];
  entries.ids.forEach((id, entry) => {
    do {
      entryByLine.push(entry);
    } while (entryByLine.length < parseInt(id));
  });
  const reindexByLine = (column: Int32Array): Int32Array =>
    Int32Array.from(entryByLine, (entry) => column[entry]);
  return {
    ...transcript,
    keyType: 'line',
    entries: {
      ids: entryByLine.map((_, line) => String(line + 1)),
      wordOffsets: Int32Array.from(
        [...entryByLine, entries.ids.length],
        (entry) => entries.wordOffsets[entry],
      ),
      sources: reindexByLine(entries.sources),
      starts: reindexByLine(entries.starts),
      ends: reindexByLine(entries.ends),
    },
  };
}
