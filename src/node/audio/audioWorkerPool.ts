import { accessSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import type { MessagePort, Worker } from 'node:worker_threads';
import { getBundlePath } from '../assets.ts';
import type { AudioTask, AudioTaskResult, AudioWorkerData } from './audioTasks.ts';

/** How often a blocked thread calls `onWait`, which may cancel the work. */
const POLL_MILLISECONDS = 50;
/** After a job this long, the workers' memory matters more than the time to start them again. */
const LONG_JOB_MILLISECONDS = 1000;
const IDLE_TIMEOUT_MILLISECONDS = 30_000;

interface PooledWorker {
  readonly worker: Worker;
  readonly port: MessagePort;
  /** The key of the task that it is running. */
  taskKey: string | undefined;
}

/**
 * Runs audio tasks on worker threads, and blocks until they finish, because the core is synchronous
 * and the decoders are not.
 */
export class AudioWorkerPool {
  /** Imported here, since most commands start no thread. */
  private readonly threads = process.getBuiltinModule('node:worker_threads');
  private readonly resultCount = new Int32Array(new SharedArrayBuffer(4));
  /** Includes the results of cancelled calls, which the next call usually asks for again. */
  private readonly results = new Map<string, AudioTaskResult>();
  private readonly idleTimer = setTimeout(() => this.stopIdleWorkers(), IDLE_TIMEOUT_MILLISECONDS);
  private workers: PooledWorker[] = [];

  constructor() {
    this.idleTimer.unref();
  }

  /** `tasks` is indexed by a key that determines the result. */
  runTasks(
    tasks: ReadonlyMap<string, AudioTask>,
    onResult: (key: string, result: AudioTaskResult) => void,
    onWait?: () => void,
  ): void {
    const isStarted = (key: string): boolean =>
      this.results.has(key) || this.workers.some(({ taskKey }) => taskKey === key);
    const queue = [...tasks.keys()].filter((key) => !isStarted(key)).reverse();
    const startTime = performance.now();
    try {
      for (let pendingCount = tasks.size; pendingCount > 0;) {
        const seenCount = Atomics.load(this.resultCount, 0);
        this.receiveResults();
        this.startTasks(queue, tasks);
        for (const [key, result] of this.results) {
          if (tasks.has(key)) {
            this.results.delete(key);
            pendingCount--;
            onResult(key, result);
          }
        }
        if (pendingCount > 0) {
          onWait?.();
          Atomics.wait(this.resultCount, 0, seenCount, POLL_MILLISECONDS);
        }
      }
    } finally {
      this.idleTimer.refresh();
      if (performance.now() - startTime > LONG_JOB_MILLISECONDS) {
        this.stopIdleWorkers();
      }
    }
  }

  private receiveResults(): void {
    for (const pooled of this.workers) {
      const received = this.threads.receiveMessageOnPort(pooled.port);
      if (received) {
        this.results.set(pooled.taskKey!, received.message as AudioTaskResult);
        pooled.taskKey = undefined;
      }
    }
  }

  private startTasks(queue: string[], tasks: ReadonlyMap<string, AudioTask>): void {
    while (queue.length > 0) {
      const pooled = this.workers.find(({ taskKey }) => taskKey === undefined) ?? this.addWorker();
      if (!pooled) {
        return;
      }
      pooled.taskKey = queue.pop();
      pooled.port.postMessage(tasks.get(pooled.taskKey!));
    }
  }

  /** Returns undefined once there is a worker for each core. */
  private addWorker(): PooledWorker | undefined {
    if (this.workers.length >= availableParallelism()) {
      return undefined;
    }
    const bundlePath = getBundlePath('audioWorker');
    // A blocked thread would never receive the error of a worker that cannot start.
    accessSync(bundlePath);
    const { port1, port2 } = new this.threads.MessageChannel();
    const workerData: AudioWorkerData = { port: port2, resultCount: this.resultCount };
    const worker = new this.threads.Worker(bundlePath, {
      workerData,
      transferList: [port2],
      execArgv: [],
      // Frequent minor collections free the arrays of each chunk, which would otherwise pile up.
      resourceLimits: { maxYoungGenerationSizeMb: 2 },
    });
    worker.unref();
    this.workers.push({ worker, port: port1, taskKey: undefined });
    return this.workers.at(-1);
  }

  private stopIdleWorkers(): void {
    this.receiveResults();
    const idleWorkers = this.workers.filter(({ taskKey }) => taskKey === undefined);
    idleWorkers.forEach(({ worker }) => void worker.terminate());
    this.workers = this.workers.filter((pooled) => !idleWorkers.includes(pooled));
  }
}
