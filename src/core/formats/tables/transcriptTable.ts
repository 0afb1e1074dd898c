import type { Source } from '../../base/source.ts';
import { getRecordingId } from '../fileNames.ts';
import type { ColumnSettings, TranscriptParts } from '../format.ts';
import { withoutSpaces } from '../../transcript/characters.ts';
import { getColumnValues, type Grid, type Row } from './grid.ts';
import { inferColumnLayout, type ColumnLayout } from './columnLayout.ts';

const MAX_SYSTEMS = 50;
/** Minimum row count, as a fraction of the transcriber count times the utterance count. */
const MIN_COVERAGE_FRACTION = 0.75;

/** The rows of one or more grids, and the reference and systems that they hold. */
export class TranscriptTable {
  readonly columnNames: readonly string[];
  readonly rows: readonly Row[];
  readonly sourceIndices: readonly number[];
  readonly layout: ColumnLayout;
  /** The id of each row. Empty if its id cell is empty. */
  readonly ids: readonly string[];
  readonly transcribers: readonly string[] | undefined;
  /**
   * The distinct `transcribers`, if there are at most `MAX_SYSTEMS` and they cover most utterances.
   */
  readonly systemNames: readonly string[] | undefined;
  /** Rows with times and no ids are the segments of one recording. */
  readonly isNamedByFile: boolean;
  readonly grids: readonly Grid[];

  constructor(
    sources: readonly Source[],
    grids: readonly Grid[],
    usesStemsAsIds: boolean,
    settings: ColumnSettings,
  ) {
    this.grids = grids;
    this.columnNames = [...new Set(grids.flatMap((grid) => grid.columnNames))];
    this.rows = grids.flatMap((grid) => reorderColumns(this.columnNames, grid));
    this.sourceIndices = grids.flatMap((grid, index) => grid.rows.map(() => index));
    this.layout = inferColumnLayout(this.columnNames, this.rows, settings);
    const { id, parent, transcriber, begin, end } = this.layout;
    this.isNamedByFile = id < 0 && begin >= 0 && end >= 0;
    const stems = sources.map(({ path }) => getRecordingId(path));
    const referenceIds = id < 0 && !this.isNamedByFile ? this.numberReferences() : undefined;
    this.ids = this.isNamedByFile
      ? this.sourceIndices.map((sourceIndex) => stems[sourceIndex])
      : (referenceIds ?? this.computeRowIds(usesStemsAsIds)).map(
          (rowId, row) => withoutSpaces(this.rows[row][parent]?.value ?? '') || rowId,
        );
    this.transcribers =
      transcriber >= 0 && (id >= 0 || referenceIds)
        ? getColumnValues(this.rows, transcriber)
        : undefined;
    this.systemNames = this.transcribers && findSystemNames(this.transcribers, this.ids);
  }

  get parts(): TranscriptParts {
    const { reference, hypotheses, idCandidates, unreadText } = this.layout;
    const textNames = this.getNames(hypotheses);
    const systems = this.systemNames?.flatMap((systemName) =>
      textNames.length > 1 ? textNames.map((name) => `${systemName} ${name}`) : systemName,
    );
    const columns = {
      names: this.columnNames,
      idCandidates: this.getNames(idCandidates),
      unreadText: this.getNames(unreadText),
      description: this.describeColumns(),
    };
    return { hasReference: reference >= 0, systems: systems ?? textNames, columns };
  }

  private getNames(columns: readonly number[]): string[] {
    return columns.filter((column) => column >= 0).map((column) => this.columnNames[column]);
  }

  private describeColumns(): string {
    const { id, parent, chunk, reference, hypotheses, transcriber, rank } = this.layout;
    const { audio, speaker, begin, end } = this.layout;
    const columnsByRole = {
      id: parent >= 0 ? [parent, chunk] : [id],
      reference: [reference],
      words: hypotheses,
      system: [transcriber, rank],
      metadata: [audio, speaker, begin, end].filter((column) => column !== id),
    };
    const usedColumns = Object.values(columnsByRole).flat();
    const unused = [...this.columnNames.keys()].filter((column) => !usedColumns.includes(column));
    return Object.entries({ ...columnsByRole, 'not read': unused })
      .filter(([, columns]) => columns.some((column) => column >= 0))
      .map(([role, columns]) => `${role}: ${this.getNames(columns).join(', ')}`)
      .join('; ');
  }

  /**
   * Without ids, the rows of several systems are one utterance if they have one reference. Returns
   * undefined unless that gives each system most of the utterances.
   */
  private numberReferences(): string[] | undefined {
    const { transcriber, reference } = this.layout;
    if (transcriber < 0 || reference < 0) {
      return undefined;
    }
    const transcribers = getColumnValues(this.rows, transcriber);
    const occurrenceCounts = new Map<string, number>();
    const numbers = new Map<string, number>();
    const ids = getColumnValues(this.rows, reference).map((text, row) => {
      const answerKey = `${transcribers[row]}\n${text}`;
      const occurrence = (occurrenceCounts.get(answerKey) ?? 0) + 1;
      occurrenceCounts.set(answerKey, occurrence);
      const utteranceKey = `${occurrence}\n${text}`;
      numbers.set(utteranceKey, numbers.get(utteranceKey) ?? numbers.size + 1);
      return String(numbers.get(utteranceKey));
    });
    return (findSystemNames(transcribers, ids)?.length ?? 0) > 1 ? ids : undefined;
  }

  private computeRowIds(usesStemsAsIds: boolean): string[] {
    const { id, audio, begin, transcriber, rank } = this.layout;
    if (id < 0) {
      return this.rows.map((_, row) => String(row + 1));
    }
    let ids = getColumnValues(this.rows, id).map(withoutSpaces);
    const distinctCount = new Set(ids).size;
    if (id === audio && usesStemsAsIds) {
      const stems = ids.map(getRecordingId);
      ids = new Set(stems).size === distinctCount ? stems : ids;
    }
    if (distinctCount < ids.length && begin >= 0 && transcriber < 0 && rank < 0) {
      const offsets = getColumnValues(this.rows, begin);
      return ids.map((recording, row) => `${recording}@${Number(offsets[row])}`);
    }
    return ids;
  }
}

function reorderColumns(names: readonly string[], grid: Grid): readonly Row[] {
  if (grid.columnNames.every((name, column) => name === names[column])) {
    return grid.rows;
  }
  const columns = names.map((name) => grid.columnNames.indexOf(name));
  return grid.rows.map((row) => columns.map((column) => row[column]));
}

function findSystemNames(
  transcribers: readonly string[],
  ids: readonly string[],
): string[] | undefined {
  const distinctNames = [...new Set(transcribers)];
  const maxRowCount = distinctNames.length * new Set(ids).size;
  const areSystems =
    distinctNames.length <= MAX_SYSTEMS &&
    transcribers.length >= MIN_COVERAGE_FRACTION * maxRowCount;
  return areSystems && distinctNames.length > 0 ? distinctNames : undefined;
}
