import { EventEmitter, on } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

export interface Query {
  readonly file: string;
  readonly method: string;
  readonly worker: Worker;
}

/**
 * Records the messages that the installed extension sends to its workers. It works only in the
 * extension host.
 */
export class WorkerSpy {
  readonly workers = new Set<Worker>();
  readonly queries: Query[] = [];
  /** Each `release` call, with the worker that received it. */
  readonly releases: Omit<Query, 'method'>[] = [];
  private readonly responses = new EventEmitter();
  private readonly pendingQueries = new Map<string, Query>();
  private readonly originalPostMessage = Worker.prototype.postMessage;

  constructor() {
    const { originalPostMessage } = this;
    const recordMessage = this.recordMessage.bind(this);
    Worker.prototype.postMessage = function (this: Worker, message, ...rest) {
      recordMessage(this, message);
      originalPostMessage.call(this, message, ...rest);
    };
  }

  get isIdle(): boolean {
    return this.pendingQueries.size === 0;
  }

  /** Resolves when the extension has handled the response to the next `method` query on `file`. */
  async waitForResponse(file: string, method: string): Promise<Query> {
    const previousQueries = new Set(this.pendingQueries.values());
    for await (const [query] of on(this.responses, `${method} ${file}`)) {
      if (!previousQueries.has(query)) {
        await nextTurn();
        return query;
      }
    }
    throw new Error('The response stream ended before the query was answered.');
  }

  dispose(): void {
    Worker.prototype.postMessage = this.originalPostMessage;
  }

  /** The keys are birpc's: method, arguments, id and error. */
  private recordMessage(worker: Worker, { m, a, i }): void {
    if (m === 'release') {
      this.releases.push({ file: a[0], worker });
    } else if (m === 'query') {
      const query = { file: a[1].path, method: a[2], worker };
      this.queries.push(query);
      this.pendingQueries.set(i, query);
      this.observeWorker(worker);
    }
  }

  private observeWorker(worker: Worker): void {
    if (this.workers.has(worker)) {
      return;
    }
    this.workers.add(worker);
    worker.on('message', ({ i, e }) => {
      const query = this.pendingQueries.get(i);
      this.pendingQueries.delete(i);
      if (query && !e) {
        this.responses.emit(`${query.method} ${query.file}`, query);
      }
    });
    worker.on('exit', () => {
      this.workers.delete(worker);
      this.pendingQueries.forEach(
        (query, id) => query.worker === worker && this.pendingQueries.delete(id),
      );
    });
  }
}
