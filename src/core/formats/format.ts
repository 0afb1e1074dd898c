import type { Source } from '../base/source.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { TranscriptBuilder } from '../transcript/transcriptBuilder.ts';
import type { FileSample } from './fileSample.ts';

/** The names of a table's columns, by role. A table that lacks one infers that role. */
export interface ColumnSettings {
  readonly idColumn?: string;
  readonly refColumn?: string;
  readonly hypColumns?: readonly string[];
}

/** Settings that resolve ambiguities in a file. */
export interface ReadSettings extends ColumnSettings {
  /**
   * Whether a leading `<...>` in an STM's text is its label column. By default it is inferred per
   * line.
   */
  readonly stmLabels?: boolean;
  /** The weight of `.ac_cost` against `.lm_cost`. By default it is inferred from the ranks. */
  readonly acousticScale?: number;
  /** Whether to keep a CTM's written order where sclite's result depends on it. */
  readonly nist?: boolean;
}

/** What a file holds, where that may be more than one transcript. */
export interface TranscriptParts {
  /** Whether the file holds a reference in addition to the systems. */
  readonly hasReference: boolean;
  /** System names; at least one. */
  readonly systems: readonly string[];
  readonly columns?: TableColumns;
}

/** How the columns of a table or manifest are read, by name. */
interface TableColumns {
  readonly names: readonly string[];
  /** The columns that could identify a row. */
  readonly idCandidates: readonly string[];
  /** The columns that hold sentences and are not read. */
  readonly unreadText: readonly string[];
  /** Each column's role, as a phrase. */
  readonly description: string;
}

/** A system by its index, the reference, or the first system's N-best list. */
export type PartSelector = number | 'reference' | 'alternatives';

export interface ReadRequest extends ReadSettings {
  readonly minLines?: number;
  /** Whether the source offsets of many words will be read, as they are in the editor. */
  readonly needsWordOffsets?: boolean;
  /** A format without this part returns its only transcript. */
  readonly part?: PartSelector;
}

export interface Format {
  readonly name: string;
  readonly matchesSample: (sample: FileSample) => boolean;
  readonly listParts?: (sources: readonly Source[], settings?: ColumnSettings) => TranscriptParts;
  /** Whether the files that `best` was read from may hold the part `alternatives`. */
  readonly hasAlternatives?: (best: Transcript) => boolean;
  /** Reads all the builder's sources. */
  read(builder: TranscriptBuilder, request: ReadRequest): Transcript;
}
