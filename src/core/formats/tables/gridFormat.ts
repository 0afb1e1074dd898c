import { InputError } from '../../base/problem.ts';
import { getSourceCache, type Source } from '../../base/source.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import type { EntryDetails, TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { ColumnSettings, Format, PartSelector } from '../format.ts';
import { createRankedList } from '../nbest/nbestRanks.ts';
import { parseSeconds } from '../scanning/times.ts';
import { getColumnValues, type CellReader, type Grid } from './grid.ts';
import { TranscriptTable } from './transcriptTable.ts';

/** A syntax for records with named fields. The fields have the same meaning in every syntax. */
export interface GridSyntax extends Pick<Format, 'name' | 'matchesSample'> {
  parseGrid(source: Source, textColumns: readonly string[]): Grid;
  readonly addWords: CellReader;
  /** Whether an audio file's stem is the id, in place of its path. */
  readonly usesStemsAsIds?: boolean;
}

export function listNamedTextColumns({ refColumn, hypColumns = [] }: ColumnSettings): string[] {
  return refColumn === undefined ? [...hypColumns] : [refColumn, ...hypColumns];
}

export function createGridFormat(syntax: GridSyntax): Format {
  // Each system of a file is read separately, from one cached parse.
  const getTable = (sources: readonly Source[], settings: ColumnSettings = {}): TranscriptTable => {
    const cache = getSourceCache(sources[0]);
    const textColumns = listNamedTextColumns(settings);
    const grids = cache.getOrCompute(`${syntax.name} grids`, [sources, ...textColumns], () =>
      sources.map((source) => syntax.parseGrid(source, textColumns)),
    );
    const cacheKeys = [grids, settings.idColumn, settings.refColumn, settings.hypColumns?.join()];
    const table = cache.getOrCompute(
      `${syntax.name} table`,
      cacheKeys,
      () => new TranscriptTable(sources, grids, syntax.usesStemsAsIds ?? false, settings),
    );
    if (table.layout.hypotheses.length === 0) {
      const expected = 'Name one "text", "reference" or "hypothesis", or pass --hyp-columns.';
      const message = `No column of this table holds words (${table.columnNames.join(', ')}). ${expected}`;
      throw InputError.fromMessage(sources[0].path, message);
    }
    return table;
  };
  return {
    name: syntax.name,
    matchesSample: syntax.matchesSample,
    listParts: (sources, settings) => getTable(sources, settings).parts,
    read: (builder, request) =>
      readPart(builder, syntax, getTable(builder.sources, request), request.part ?? 0),
  };
}

function readPart(
  builder: TranscriptBuilder,
  syntax: GridSyntax,
  table: TranscriptTable,
  part: PartSelector,
): Transcript {
  const { layout, parts, systemNames, transcribers } = table;
  const systemIndex = typeof part === 'number' ? part : 0;
  const isReference = part === 'reference' && parts.hasReference;
  const isNbestList =
    !isReference && ((transcribers !== undefined && !systemNames) || layout.rank >= 0);
  if (part === 'reference' && !isReference && (isNbestList || parts.systems.length > 1)) {
    const message =
      'This holds several hypotheses, and no column named "reference". Pass --ref-column.';
    throw InputError.fromMessage(builder.path, message);
  }
  const { length } = layout.hypotheses;
  const column = isReference ? layout.reference : layout.hypotheses[systemIndex % length];
  const transcriber = isReference ? undefined : systemNames?.[Math.floor(systemIndex / length)];
  let rows = [...table.rows.keys()].filter(
    (row) => transcriber === undefined || transcribers?.[row] === transcriber,
  );
  if (layout.parent >= 0) {
    rows = selectChunks(table, rows, isReference);
  }
  if (isReference && (transcribers || layout.rank >= 0)) {
    rows = removeRepeatedReferences(table, rows);
  }
  if (table.isNamedByFile) {
    const beginTimes = parseSecondsColumn(table, layout.begin);
    rows.sort(
      (a, b) => table.sourceIndices[a] - table.sourceIndices[b] || beginTimes[a] - beginTimes[b],
    );
  }

  reportProblems(builder, table);
  rows = rows.filter((row) => addRow(builder, syntax, table, row, column));
  const selectRows = <T>(values: readonly T[]): T[] => rows.map((row) => values[row]);
  const getColumnTexts = (columnIndex: number): string[] | undefined =>
    columnIndex < 0 ? undefined : selectRows(getColumnValues(table.rows, columnIndex));
  const hasOffsets = layout.audio >= 0 && layout.begin >= 0 && !table.isNamedByFile;
  const details: EntryDetails = {
    ...(layout.speaker >= 0 && { speakers: getColumnTexts(layout.speaker) }),
    ...(layout.audio >= 0 && { audioPaths: getColumnTexts(layout.audio) }),
    ...(hasOffsets && { audioOffsets: selectRows(parseSecondsColumn(table, layout.begin)) }),
  };
  const { ids } = builder;
  let transcript: Transcript;
  if (table.isNamedByFile) {
    const beginSeconds = Float64Array.from(selectRows(parseSecondsColumn(table, layout.begin)));
    const endSeconds = Float64Array.from(selectRows(parseSecondsColumn(table, layout.end)));
    transcript = builder.finishNamedByFile(syntax.name, { ...details, beginSeconds, endSeconds });
  } else if (isNbestList) {
    const ranks = getColumnTexts(layout.rank);
    const rowTranscribers = systemNames ? undefined : getColumnTexts(layout.transcriber);
    builder.validateUniqueKeys(
      ids.map((id, entry) => `${id} ${rowTranscribers?.[entry]} ${ranks?.[entry]}`),
      'answer for',
    );
    const list = createRankedList(ids, (entry) => Number(ranks?.[entry] ?? entry));
    transcript = builder.finish(syntax.name, 'id', {
      ...details,
      list: { ...list, transcribers: rowTranscribers },
    });
  } else {
    builder.validateUniqueKeys();
    transcript = builder.finish(
      syntax.name,
      layout.id < 0 && layout.parent < 0 && !systemNames ? 'line' : 'id',
      details,
    );
  }
  const hasMultipleParts = parts.hasReference || parts.systems.length > 1;
  const name = isReference ? table.columnNames[column] : parts.systems[systemIndex];
  return hasMultipleParts ? { ...transcript, part: name } : transcript;
}

/**
 * Makes the rows of each utterance adjacent, in the order of their chunk indices. A reference that
 * every chunk repeats is that of the whole utterance.
 */
function selectChunks(table: TranscriptTable, rows: number[], isReference: boolean): number[] {
  const { chunk, reference } = table.layout;
  const getChunkIndex = (row: number): number => Number(table.rows[row][chunk]?.value);
  return [...Map.groupBy(rows, (row) => table.ids[row]).values()].flatMap((chunkRows) => {
    chunkRows.sort((first, second) => getChunkIndex(first) - getChunkIndex(second));
    const references = new Set(chunkRows.map((row) => table.rows[row][reference]?.value));
    return isReference && references.size === 1 ? chunkRows[0] : chunkRows;
  });
}

/**
 * Each hypothesis row repeats the reference. Repeats that differ are retained, to be reported as
 * duplicates.
 */
function removeRepeatedReferences(table: TranscriptTable, rows: readonly number[]): number[] {
  const texts = getColumnValues(table.rows, table.layout.reference);
  const textById = new Map<string, string>();
  const idsWithText = new Set(table.ids.filter((_, row) => texts[row] !== ''));
  return rows.filter((row) => {
    const id = table.ids[row];
    if (textById.get(id) === texts[row] || (texts[row] === '' && idsWithText.has(id))) {
      return false;
    }
    textById.set(id, texts[row]);
    return true;
  });
}

function reportProblems(builder: TranscriptBuilder, { grids }: TranscriptTable): void {
  builder.forEachSource((source) => {
    for (const { start, end, severity, message } of grids[builder.sourceIndex].problems) {
      builder.problems.add({ source, start, end }, severity, message);
    }
  });
}

/** Returns whether the row began an entry. A later chunk continues its utterance's entry. */
function addRow(
  builder: TranscriptBuilder,
  syntax: GridSyntax,
  table: TranscriptTable,
  row: number,
  column: number,
): boolean {
  const cells = table.rows[row];
  const rowStart = cells.find(Boolean)?.start ?? 0;
  const { start, end } = cells[table.layout.id] ?? { start: rowStart, end: rowStart };
  builder.sourceIndex = table.sourceIndices[row];
  const cell = cells[column];
  if (table.ids[row] === '' || !cell) {
    const missingField = cell ? 'id' : `"${table.columnNames[column]}"`;
    builder.addWarning(start, end, `This has no ${missingField}, and is left out.`);
    return false;
  }
  const isLaterChunk = table.layout.parent >= 0 && builder.ids.at(-1) === table.ids[row];
  if (!isLaterChunk) {
    builder.addEntry(table.ids[row], start, end);
  }
  syntax.addWords(builder, cell);
  return !isLaterChunk;
}

/** Whisper's TSV and whisper.cpp's CSV, `start end [speaker] text`, are in integer milliseconds. */
function parseSecondsColumn(
  { rows, columnNames, layout }: TranscriptTable,
  column: number,
): number[] {
  const areMilliseconds =
    /^start,end,(speaker,)?text$/i.test(columnNames.join()) &&
    getColumnValues(rows, layout.end).every((value) => /^\d+$/.test(value));
  return getColumnValues(rows, column).map((value) =>
    parseSeconds(value, areMilliseconds ? 1000 : 1),
  );
}
