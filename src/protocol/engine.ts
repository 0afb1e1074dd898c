import type {
  QuickQueries,
  EnsembleQueries,
  Commands,
  DocumentRequest,
  VerificationRequest,
} from '../core/index.ts';
import type { BenchmarkSummary, ReportQueries } from './report.ts';

/** Replaces `length` UTF-16 code units at `offset`. */
export interface TextEdit {
  readonly offset: number;
  readonly length: number;
  readonly text: string;
}

/** Queries on a document. They can be cancelled, and fail with a user-facing message. */
export interface Queries extends QuickQueries, EnsembleQueries {
  isDecode(): boolean;
  /** Lists what `verifier` has not scored yet in the document's systems. */
  listPendingRequests(verifier: string): VerificationRequest[];
  getBenchmark(metric: string): BenchmarkSummary;
  queryReport(method: keyof ReportQueries, args: unknown[]): unknown;
  /** Writes `text` to `path`. Fails if `path` is one of the document's inputs. */
  writeOutput(path: string, text: string): void;
  /** Runs one of the session's commands on the document's files. */
  runCommand(name: keyof Commands, options: unknown): unknown;
}

export interface Job {
  readonly id: number;
  /** In shared memory, because a busy worker reads no messages. Non-zero asks it to stop. */
  readonly stopFlag: Int32Array;
}

/** The worker. It handles calls in order, so a query sees every edit that was sent before it. */
export interface Engine {
  query(job: Job, request: DocumentRequest, method: keyof Queries, args: unknown[]): unknown;
  /** Sets unsaved text that overrides the file; undefined reverts to the file on disk. */
  setText(path: string, text: string | undefined): void;
  /** Applies `edits` to the unsaved text, in order. */
  editText(path: string, edits: readonly TextEdit[]): void;
  /** `paths` were written, created or deleted. */
  handleFileChanges(paths: readonly string[]): void;
  /** Frees all state that only this document needed. */
  release(path: string): void;
}

export interface EngineListener {
  reportProgress(jobId: number, task: string, fraction: number): void;
}
