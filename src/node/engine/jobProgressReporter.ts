import type { ProgressReporter } from '../../core/index.ts';
import type { EngineListener, Job } from '../../protocol/engine.ts';

/** Jobs shorter than this report no progress. */
const PROGRESS_INTERVAL_MS = 250;

/**
 * Results outlive the job that created them, so they share one reporter that tracks the current
 * job.
 */
export class JobProgressReporter implements ProgressReporter {
  private job: Job | undefined;
  private nextReportMs = 0;
  private readonly listener: EngineListener;

  constructor(listener: EngineListener) {
    this.listener = listener;
  }

  /** Throws immediately if `job` was cancelled while queued. */
  beginJob(job: Job): void {
    this.job = job;
    this.nextReportMs = Date.now() + PROGRESS_INTERVAL_MS;
    this.report('Reading', 0);
  }

  report(task: string, fraction: number): void {
    if (!this.job) {
      return;
    }
    if (Atomics.load(this.job.stopFlag, 0) !== 0) {
      throw new Error('Cancelled.');
    }
    if (Date.now() >= this.nextReportMs) {
      this.nextReportMs = Date.now() + PROGRESS_INTERVAL_MS;
      this.listener.reportProgress(this.job.id, task, fraction);
    }
  }
}
