import type { TranscriptBuilder } from '../../transcript/transcriptBuilder.ts';
import type { Severity } from '../../base/problem.ts';
import type { Cell } from './cells.ts';

/** A row may lack cells. */
export type Row = readonly (Cell | undefined)[];

/** Records with named fields, from a CSV file, a manifest or the like. */
export interface Grid {
  readonly columnNames: readonly string[];
  readonly rows: readonly Row[];
  readonly problems: readonly GridProblem[];
}

export interface GridProblem {
  readonly start: number;
  readonly end: number;
  readonly severity: Severity;
  readonly message: string;
}

/** Adds the words of a cell of the builder's current source. */
export type CellReader = (builder: TranscriptBuilder, cell: Cell) => void;

export function getColumnValues(rows: readonly Row[], column: number): string[] {
  return rows.map((row) => row[column]?.value ?? '');
}
