import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import * as vscode from '../vscode.ts';
import type { DocumentRequest } from '../../core/index.ts';
import { describeWorkerError, getWorkerLimits } from '../../node/engine/workerLimits.ts';
import type { Engine, EngineListener, Queries } from '../../protocol/engine.ts';

export interface QueryOptions {
  readonly token?: vscode.CancellationToken;
  /** Long work that is preempted by foreground queries, and then resumes. */
  readonly isBackground?: boolean;
  /** Speculative work, which background work also preempts. */
  readonly isIdle?: boolean;
  readonly onProgress?: (task: string, fraction: number) => void;
}

interface RunningJob extends QueryOptions {
  readonly stopFlag: Int32Array;
}

function getPriority({ isBackground, isIdle }: QueryOptions): number {
  return isIdle ? 0 : isBackground ? 1 : 2;
}

export type NotificationMethod = Exclude<keyof Engine, 'query'>;

/**
 * A client of one worker thread, which the first query starts, and the first query after a crash
 * restarts.
 */
export class EngineClient implements vscode.Disposable {
  private readonly crashEmitter = new vscode.EventEmitter<string>();
  private readonly activityEmitter = new vscode.EventEmitter<string | undefined>();
  /** Fires with the cause. All of the worker's state is lost. */
  readonly onDidCrash = this.crashEmitter.event;
  /** Fires with the name of the worker's long-running task, or undefined when it finishes. */
  readonly onDidChangeActivity = this.activityEmitter.event;
  private connection: { worker: Worker; rpc: BirpcReturn<Engine, EngineListener> } | undefined;
  private readonly jobs = new Map<number, RunningJob>();
  private nextJobId = 0;
  private isDisposed = false;
  private readonly workerPath: string;
  /** Called before a new worker's first query, to send it the current state. */
  private readonly onStart: ((client: EngineClient) => void) | undefined;

  constructor(workerPath: string, onStart?: (client: EngineClient) => void) {
    this.workerPath = workerPath;
    this.onStart = onStart;
  }

  /** Rejects with a `CancellationError` once the token is cancelled, even if a reply came. */
  async query<Method extends keyof Queries>(
    request: DocumentRequest,
    method: Method,
    args: Parameters<Queries[Method]>,
    options: QueryOptions = {},
  ): Promise<ReturnType<Queries[Method]>> {
    const { token } = options;
    while (!token?.isCancellationRequested && !this.isDisposed) {
      this.preemptLowerPriorityJobs(options);
      const id = this.nextJobId++;
      const stopFlag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
      const cancellation = token?.onCancellationRequested(() => Atomics.store(stopFlag, 0, 1));
      this.jobs.set(id, { ...options, stopFlag });
      const rpc = this.connect();
      try {
        const result = await rpc.query({ id, stopFlag }, request, method, args);
        if (!token?.isCancellationRequested) {
          return result as ReturnType<Queries[Method]>;
        }
      } catch (error) {
        if (Atomics.load(stopFlag, 0) === 0 || rpc.$closed) {
          throw error;
        }
      } finally {
        cancellation?.dispose();
        this.jobs.delete(id);
        this.activityEmitter.fire(undefined);
      }
    }
    throw new vscode.CancellationError();
  }

  /** Does nothing if the worker is not running. */
  notifyWorker<Method extends NotificationMethod>(
    method: Method,
    ...args: Parameters<Engine[Method]>
  ): void {
    void this.connection?.rpc.$callRaw({ method, args, event: true });
  }

  dispose(): void {
    this.isDisposed = true;
    void this.connection?.worker.terminate();
    this.crashEmitter.dispose();
    this.activityEmitter.dispose();
  }

  private preemptLowerPriorityJobs(options: QueryOptions): void {
    for (const job of this.jobs.values()) {
      if (getPriority(job) < getPriority(options)) {
        Atomics.store(job.stopFlag, 0, 1);
      }
    }
  }

  private connect(): BirpcReturn<Engine, EngineListener> {
    if (this.connection) {
      return this.connection.rpc;
    }
    const worker = new Worker(this.workerPath, { resourceLimits: getWorkerLimits() });
    const listener: EngineListener = {
      reportProgress: (jobId, task, fraction) => {
        this.jobs.get(jobId)?.onProgress?.(task, fraction);
        this.activityEmitter.fire(task);
      },
    };
    const rpc = createBirpc<Engine, EngineListener>(listener, {
      post: (message) => worker.postMessage(message),
      on: (receive) => void worker.on('message', receive),
      timeout: -1,
    });
    let cause: string | undefined;
    worker.on('error', (error: Error) => (cause = describeWorkerError(error)));
    worker.on('exit', (code) => {
      this.connection = undefined;
      // The crash is reported once, rather than by every aborted query.
      rpc.$close(new vscode.CancellationError());
      this.crashEmitter.fire(cause ?? `exit code ${code}`);
    });
    this.connection = { worker, rpc };
    this.onStart?.(this);
    return rpc;
  }
}
