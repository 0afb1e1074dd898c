import type { Problem } from '../base/problem.ts';
import type { PredictionSource } from '../confidence/prediction/predictor.ts';
import type { MeasuredCounts } from './recordings.ts';

// What `misheard estimate --json` prints. Every count is an expectation unless it is `measured`.

export interface EstimatedRate {
  readonly errors: number;
  readonly referenceLength: number;
  /** Null if there are neither words nor errors. */
  readonly errorRate: number | null;
}

export interface RecordingEstimate extends EstimatedRate {
  readonly id: string;
  /** The name of the cause that explains most of its errors; null if none explains many. */
  readonly likeliestCause: string | null;
  readonly flags: readonly string[];
  /** Null unless the reference covers it. */
  readonly measured: MeasuredCounts | null;
}

export interface CauseExample {
  readonly id: string;
  /** The index of the word in the system's transcript. */
  readonly wordIndex: number;
  readonly beginSeconds: number | null;
  readonly before: string;
  readonly word: string;
  readonly after: string;
}

export interface CauseEstimate {
  readonly name: string;
  readonly label: string;
  readonly errors: number;
  /** The recordings to which it adds at least half an error. */
  readonly recordingCount: number;
  readonly advice: string | null;
  readonly examples: readonly CauseExample[];
}

export interface GroupEstimate extends EstimatedRate {
  /** Null for the utterances that have no value. */
  readonly value: string | null;
  readonly recordingCount: number;
}

export interface BreakdownEstimate {
  readonly name: string;
  /** Worst first. */
  readonly groups: readonly GroupEstimate[];
}

/** How the reference changed the estimate. */
export interface Correction {
  /** The recordings that the reference covers. */
  readonly recordingCount: number;
  readonly uncorrectedErrorRate: number | null;
  /** From the covered recordings alone. */
  readonly sampleErrorRate: number;
  readonly sampleInterval: readonly [number, number];
}

export interface SystemEstimate extends EstimatedRate {
  readonly name: string;
  /** The 95% interval of `errorRate`; null without a reference for enough recordings. */
  readonly interval: readonly [number, number] | null;
  readonly correction: Correction | null;
  readonly source: PredictionSource;
  /** In descending order of `errors`. */
  readonly causes: readonly CauseEstimate[];
  /** The errors that no cause explains, by how the words probably differ. */
  readonly kinds: readonly CauseEstimate[];
  /** Worst first. */
  readonly recordings: readonly RecordingEstimate[];
  readonly breakdowns: readonly BreakdownEstimate[];
}

export interface BestSystem {
  readonly name: string;
  readonly runnerUp: string;
  /** The 95% interval of the runner-up's error rate minus the best's; null without a reference. */
  readonly interval: readonly [number, number] | null;
  /** Whether the difference exceeds the uncertainty of the estimates. */
  readonly isClear: boolean;
  readonly verdict: string;
}

export interface Estimate {
  readonly systems: readonly SystemEstimate[];
  /** Null with one system. */
  readonly best: BestSystem | null;
  readonly problems: readonly Problem[];
}
