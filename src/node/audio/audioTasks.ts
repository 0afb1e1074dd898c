import type { MessagePort } from 'node:worker_threads';
import type { AnalysisRequest, Problem, RecordingPart } from '../../core/index.ts';

export type AudioTask =
  | { readonly kind: 'decode'; readonly path: string; readonly descriptor: number }
  | (AnalysisRequest & { readonly kind: 'analyze'; readonly part: RecordingPart });

/** `values` is empty for a `decode` task. */
export type AudioTaskResult =
  { readonly values: Int8Array } | { readonly problems: readonly Problem[] };

export interface AudioWorkerData {
  readonly port: MessagePort;
  /** One counter for the pool, incremented after each result, for a thread that blocks on it. */
  readonly resultCount: Int32Array;
}
