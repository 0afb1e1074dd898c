import type { OPERATION_NAMES } from '../../alignment/alignment.ts';
import type { ErrorCounts } from '../../alignment/errorCounts.ts';

export interface Column {
  /** `system:NAME`, `fusion` and so on. It is stable when other systems are added or removed. */
  readonly key: string;
  readonly title: string;
  readonly description: string;
  /** If set, the column is shown only while the view selects this metric. */
  readonly metric?: string;
  readonly kind: 'count' | 'errorRate' | 'fraction' | 'expectation';
}

/** Selects the utterances, and the words in them, that one of the report's numbers counts. */
export type Filter =
  | {
      readonly type: 'group';
      readonly breakdown: string;
      readonly value: string | null;
      readonly metric: string;
    }
  /** `measure` is `errors`, or the key of one of the metric's error components. */
  | { readonly type: 'errors'; readonly column: string; readonly measure: string }
  | { readonly type: 'changed'; readonly better: string; readonly worse: string }
  | {
      readonly type: 'event';
      readonly columns: readonly string[];
      readonly kind: string;
      readonly reference?: string;
      readonly hypothesis?: string;
    }
  /** The first system's words from `low` up to `high`, which is included only if it is 1. */
  | {
      readonly type: 'confidence';
      readonly low: number;
      readonly high: number;
      readonly cause?: string;
    };

export interface SearchCriteria {
  /** Each term must be part of the id or of a word, in the reference or in any system. */
  readonly search: string;
  readonly filter: Filter | null;
}

/** Which utterances the table shows, and in what order. */
export interface TableView extends SearchCriteria {
  /**
   * `key` is a column's key or `id`. Null, or the key of a removed column, gives file order;
   * null under an `event` filter gives the most occurrences first.
   */
  readonly sort: { readonly key: string; readonly descending: boolean } | null;
  /** The name of a metric whose columns are shown besides those of the word error rate. */
  readonly metric?: string;
}

/** A 'quick' result omits voting and prediction, which may need the whole corpus. */
export type DetailLevel = 'quick' | 'full';

export interface UtteranceRow {
  readonly id: string;
  /** The first words of the reference, or of the first system if there is no reference. */
  readonly preview: string;
  /** One for each column; null where undefined. */
  readonly values: readonly (number | null)[];
}

export interface UtterancePage {
  readonly columns: readonly Column[];
  /** How many utterances the view has in all. */
  readonly total: number;
  readonly start: number;
  readonly rows: readonly UtteranceRow[];
}

/** One row of an alignment. An `entry` is a hypothesis from an N-best list. */
export interface AlignmentRowLabel {
  /** `reference`, or the key of its column in the table. An entry has none. */
  readonly key?: string;
  readonly name: string;
  readonly role: 'reference' | 'system' | 'entry' | 'fusion';
  /** The display name of its word confidences, if it has any. */
  readonly confidenceName?: string;
}

export interface AlignmentRowHeader extends AlignmentRowLabel {
  readonly counts: ErrorCounts | null;
  /**
   * For each bin of the error map, the number of errors; without a reference, of low-confidence
   * words.
   */
  readonly markCounts: readonly number[];
}

export interface AlignedWord {
  /** The normalised token, or its source spelling if that does not contain the token. */
  readonly text: string;
  /** The source spelling, if it differs from `text`. */
  readonly written?: string;
  /** The normalised token, if it differs from `text`. */
  readonly compared?: string;
  /** The token index within its row. */
  readonly position: number;
  /** From the row's pairwise alignment with the reference, not from the other words in the slot. */
  readonly operation?: (typeof OPERATION_NAMES)[number];
  /** The reference word that it was substituted for. */
  readonly referenceText?: string;
  readonly confidence?: number;
  /** The likeliest error cause, predicted without the reference. */
  readonly cause?: string;
}

export interface AlignedCell {
  readonly word?: AlignedWord;
  /** The slot's reference word, if the row's pairwise alignment counts it as deleted. */
  readonly deleted?: string;
  /** The token index of `deleted` within the reference row. */
  readonly deletedPosition?: number;
  /** The word is an error, but the pairwise alignment pairs it differently from this slot. */
  readonly isShifted?: boolean;
  /** Without a reference: the vote selected another candidate. */
  readonly isOutvoted?: boolean;
  /** Without a reference: its confidence is below 0.5. */
  readonly isLowConfidence?: boolean;
  /** This cell matches the filter or the search. */
  readonly isHighlighted?: boolean;
  /** The label of the error's observed kind. */
  readonly kind?: string;
}

/** An alignment without its cells, which are fetched one page at a time. */
export interface AlignmentOutline {
  readonly id: string;
  readonly utterance: number;
  readonly rows: readonly AlignmentRowHeader[];
  /** The number of N-best entries that vote but are ranked too low to be shown. */
  readonly hiddenVoterCount: number;
  readonly slotCount: number;
  readonly slotsPerPage: number;
  readonly slotsPerBin: number;
  readonly isRightToLeft: boolean;
  /** In order: the highlighted cells if `hasHighlights`, or else the first system's marks. */
  readonly navigationTargets: readonly CellPosition[];
  readonly hasHighlights: boolean;
}

export interface CellPosition {
  readonly slot: number;
  readonly row: number;
}

/** For each slot, one cell per row. */
export type Slots = readonly (readonly AlignedCell[])[];

/** Identifies a word by the key of its row, which is stable when the systems change. */
export interface KeyedWordAddress {
  readonly id: string;
  readonly key: string;
  readonly position: number;
}

export interface ReviewQueueWord extends KeyedWordAddress {
  readonly before: string;
  readonly word: string;
  readonly after: string;
  readonly confidence: number;
  readonly cause: string | null;
  /** Observed; null without a reference. */
  readonly isWrong: boolean | null;
}

/** A word of an alignment. */
export interface WordAddress {
  readonly utterance: number;
  readonly row: number;
  readonly position: number;
}

/** Lines and columns count from 1. */
export interface WordLocation {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
}
