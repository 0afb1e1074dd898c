import type { Evaluation } from '../corpus/evaluation.ts';
import type { Settings } from '../settings/settings.ts';

export type MetricUnit = 'utterance' | 'recording';

/** The utterances or recordings of an evaluation. A recording has all its channels. */
export interface Units {
  readonly count: number;
  /** They may be created on first access. */
  readonly ids: readonly string[];
  /** Returns the utterance indices of `unit`, ascending. */
  getUtterances(unit: number): readonly number[];
  getUnit(utterance: number): number;
}

/** Counts that add up over units. They may be fractional, such as seconds. */
export type Counts = Readonly<Record<string, number>> & {
  readonly errors: number;
  readonly referenceLength: number;
};

/** The keys that the score of every metric has. */
export interface BaseScore {
  readonly errors: number;
  readonly referenceLength: number;
  /** `errors` over `referenceLength`; null if that is 0. */
  readonly errorRate: number | null;
}

/** The counts of a metric and the rates derived from them, by JSON key. */
export type MetricScore = BaseScore & Readonly<Record<string, number | null>>;

interface CountDefinition {
  readonly key: string;
  /** Its column heading. A count without one is only in the JSON. */
  readonly heading?: string;
  /** The counts that set this sum to `errors`. The report draws them as a stacked bar. */
  readonly isErrorComponent?: boolean;
}

export interface RateDefinition {
  readonly key: string;
  readonly heading: string;
  /** `counts` is the sum over any set of units. Returns null where the rate is undefined. */
  compute(counts: Counts): number | null;
}

/** Something that a metric needs from the files or settings, besides a reference. */
export interface Requirement {
  /** Completes "The metric NAME needs", as in "speakers in the reference". */
  readonly description: string;
  isMet(evaluation: Evaluation): boolean;
}

/** How to show a list of details, such as the speaker mapping, as a table. */
export interface DetailTable<Row = never> {
  /** The key of the list in the details. */
  readonly key: string;
  readonly title: string;
  readonly headings: readonly string[];
  /** How many of the first columns hold text. A rate is given as `{ rate }`. */
  readonly textColumnCount: number;
  getCells(row: Row): DetailRow;
}

export type DetailRow = readonly (string | number | { readonly rate: number | null })[];

/** Computes the counts of one system. */
export interface MetricCounter {
  /** Called at most once for each unit, in any order. */
  countUnit(unit: number): Counts;
  /** A faster way to get the sum of `countUnit` over all units. */
  countTotal?(): Counts;
  /** Results that are not sums, such as a speaker mapping. They are merged into the JSON. */
  getDetails?(): object;
}

/**
 * An error rate that is pooled over units. Once it is in `METRICS`, it has totals, breakdowns,
 * intervals, comparisons, the command's tables and the report's views.
 */
export interface Metric {
  /** The value that selects it, and its key in `systems[i].metrics`. */
  readonly name: string;
  readonly unit: MetricUnit;
  readonly requirements: readonly Requirement[];
  readonly acceptsSeveralReferences?: boolean;
  /** The counts besides `errors` and `referenceLength`. */
  readonly counts: readonly CountDefinition[];
  /** The rates besides `errorRate`. */
  readonly rates: readonly RateDefinition[];
  /**
   * Its errors are exactly those of `EvaluatedSystem.alignment`. They then have kinds, and the
   * significance tests can divide an utterance into blocks and segments.
   */
  readonly countsAlignmentErrors?: boolean;
  /** It takes much longer than WER, so an exported report has it only on request. */
  readonly isCostly?: boolean;
  /** Presents the list that `MetricCounter.getDetails` returns. */
  readonly detailTable?: DetailTable;
  /** Returns the headings of `errorRate` and `referenceLength`. */
  getHeadings(settings: Partial<Settings>): { errorRate: string; referenceLength: string };
  /** Its options are in `evaluation.settings`, and all references in `evaluation.references`. */
  createCounter(evaluation: Evaluation, systemIndex: number, units: Units): MetricCounter;
}

export function computeRatio(numerator: number, denominator: number): number | null {
  return denominator === 0 ? null : numerator / denominator;
}

/** The counts of a metric that aligns words. */
export const EDIT_COUNTS: readonly CountDefinition[] = [
  { key: 'correct', heading: 'Correct' },
  { key: 'substitutions', heading: 'Sub', isErrorComponent: true },
  { key: 'deletions', heading: 'Del', isErrorComponent: true },
  { key: 'insertions', heading: 'Ins', isErrorComponent: true },
];

export function sumCounts(
  parts: readonly Counts[],
  definitions: readonly CountDefinition[],
): Counts {
  const keys = ['errors', 'referenceLength', ...definitions.map(({ key }) => key)];
  const sums = keys.map((key) => [key, parts.reduce((sum, counts) => sum + counts[key], 0)]);
  return Object.fromEntries(sums) as Counts;
}

interface DetectionRates {
  readonly precision: number | null;
  readonly recall: number | null;
}

/** It is 0 if either rate is, even if the other is undefined. */
export function computeF1({ precision, recall }: DetectionRates): number | null {
  if (precision === 0 || recall === 0) {
    return 0;
  }
  return precision === null || recall === null
    ? null
    : (2 * precision * recall) / (precision + recall);
}

/** Returns the definitions of `precision`, `recall` and `f1`. */
export function createDetectionRates(
  computeRates: (counts: Counts) => DetectionRates,
): RateDefinition[] {
  return [
    { key: 'precision', heading: 'Precision', compute: (counts) => computeRates(counts).precision },
    { key: 'recall', heading: 'Recall', compute: (counts) => computeRates(counts).recall },
    { key: 'f1', heading: 'F1', compute: (counts) => computeF1(computeRates(counts)) },
  ];
}
