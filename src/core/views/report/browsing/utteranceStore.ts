import type { Column, DetailLevel, AlignmentRowLabel } from '../reportViews.ts';

/** Below this confidence, a word is more likely wrong than right. */
export const LOW_CONFIDENCE_THRESHOLD = 0.5;

export const createSystemKey = (name: string): string => `system:${name}`;

export type UtterancePredicate = (utterance: number) => boolean;

/** `errors`, and each of its components by key. */
export type ErrorComponents = Readonly<Record<string, number>>;

/** A column of the utterance table and the function that computes its values. */
export interface ColumnSource {
  readonly column: Column;
  getValue(utterance: number): number | null;
  /** Only a column of error rates has it. */
  findErrorCounts?(utterance: number): ErrorComponents | undefined;
}

/** One error event. Its positions are relative to the start of the utterance. */
export interface StoredEvent {
  readonly kind: string;
  readonly reference: string;
  readonly hypothesis: string;
  readonly positions: readonly number[];
  /** In the reference. */
  readonly deletions: readonly number[];
}

/** The tokens of one utterance in the reference, a hypothesis or the fusion. */
export interface StoredAlignmentRow extends AlignmentRowLabel {
  readonly tokens: readonly string[];
  /** The source spelling of each token; empty if it equals the token. */
  readonly spellings: readonly string[];
  /** The positions of tokens that are displayed in their source spelling. */
  readonly writtenFormPositions: readonly number[];
  /**
   * For each slot, 0 if it is empty; else how far its token is from the previous slot's. That is more
   * than 1 after a branch of an alternation that is not shown.
   */
  readonly occupancy: readonly number[];
  /** The row's pairwise alignment with the reference. */
  readonly operations?: readonly number[];
  readonly confidences?: readonly (number | null)[];
  readonly causes?: readonly (string | null)[];
}

export interface AlignmentLayout {
  readonly rows: readonly StoredAlignmentRow[];
  readonly hiddenVoterCount: number;
}

/**
 * Plain data about each utterance: computed on demand in the editor, and read from a snapshot in an
 * exported file. Sorting, filtering and the alignment depend only on this interface.
 */
export interface UtteranceStore {
  readonly ids: readonly string[];
  getColumns(detailLevel: DetailLevel): readonly ColumnSource[];
  getPreview(utterance: number): string;
  /** Accepts utterances in which the reference or a system has a word that satisfies `matches`. */
  createWordPredicate(matches: (word: string) => boolean): UtterancePredicate;
  /** Under a recording-level `metric`, a group consists of whole recordings. */
  getGroupMembers(breakdown: string, value: string | null, metric: string): readonly number[];
  getEvents(column: string, utterance: number): readonly StoredEvent[];
  /** `getConfidences` and `findCause` refer to the first system's words. */
  getConfidences(utterance: number): ArrayLike<number | null>;
  findCause(utterance: number, position: number): string | null;
  /** Undefined if an exported file omits the alignment. */
  getLayout(utterance: number, detailLevel: DetailLevel): AlignmentLayout | undefined;
}

/** Computes the 'full' columns only if `key` is not among the 'quick' ones. */
export function findColumn(store: UtteranceStore, key: string): ColumnSource | undefined {
  const hasKey = ({ column }: ColumnSource): boolean => column.key === key;
  return store.getColumns('quick').find(hasKey) ?? store.getColumns('full').find(hasKey);
}
