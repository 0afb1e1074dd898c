import type { BenchmarkSummary } from '../core/session/documentBenchmark.ts';
import type { Report } from '../core/views/report/report.ts';
import type { KeyedWordAddress } from '../core/views/report/reportViews.ts';

export type * from '../core/views/audio/audioViews.ts';
export type * from '../core/views/report/browsing/lists.ts';
export type * from '../core/views/report/reportViews.ts';
export type * from '../core/views/report/summaries/detectionSummary.ts';
export type * from '../core/views/report/summaries/diversitySummary.ts';
export type * from '../core/views/report/summaries/confidenceSummary.ts';
export type * from '../core/views/report/summaries/errorSummary.ts';
export type * from '../core/views/report/summaries/metricDetails.ts';
export type * from '../core/views/report/summaries/speakerLanes.ts';
export type * from '../core/views/report/summaries/estimateSummary.ts';
export type * from '../core/views/report/summaries/pairSummary.ts';
export type * from '../core/views/report/summaries/reportTotals.ts';
export type { BenchmarkSummary };
export type { DetailRow } from '../core/metrics/metric.ts';
export type * from '../core/views/transcript/transcriptViews.ts';
export type * from '../core/review/reviewTypes.ts';
export type { Intervals } from '../core/metrics/comparison/bootstrapIntervals.ts';
export type { Interval } from '../core/numeric/significance/bootstrap.ts';

/** Synchronous queries whose arguments and results are plain data. */
export type ReportQueries = Pick<Report, keyof Report>;

/** The queries that the page may make. The others involve paths or stored reviews. */
export type PageQueries = Omit<
  ReportQueries,
  | 'getReviewState'
  | 'getReviewedFile'
  | 'listWordCorrections'
  | 'writeReviewOutput'
  | 'locateWord'
  | 'locateTranscriptWord'
  | 'findUtteranceStarts'
  | 'findNearestWord'
> & { getBenchmark(metric: string): BenchmarkSummary };

export type ViewName =
  | 'overview'
  | 'transcript'
  | 'utterances'
  | 'errors'
  | 'speakers'
  | 'diversity'
  | 'confidence'
  | 'estimate'
  | 'compare'
  | 'benchmark';

/** Where to open the report. An utterance alone implies the Utterances view. */
export interface ReportTarget {
  readonly view?: ViewName;
  readonly metric?: string;
  readonly utteranceId?: string;
  /** A word to select in the transcript view. */
  readonly word?: KeyedWordAddress | null;
  /** A word of that utterance to play, or null for all of it. */
  readonly play?: KeyedWordAddress | null;
}

/** The file that the panel shows. `target` is delivered only once. */
export interface PanelContext {
  readonly file: string;
  /** The path of its reference. Files that share one have the same utterances. */
  readonly reference?: string;
  readonly target?: ReportTarget;
}
