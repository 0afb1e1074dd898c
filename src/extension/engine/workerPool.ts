import * as vscode from '../vscode.ts';
import type { QuickQueries, DocumentRequest } from '../../core/index.ts';
import type { Engine, Queries } from '../../protocol/engine.ts';
import { EngineClient, type NotificationMethod, type QueryOptions } from './engineClient.ts';

const QUICK_METHODS: Record<keyof QuickQueries | 'isDecode', true> = {
  isDecode: true,
  getStatus: true,
  getErrorMarks: true,
  getMetricMarks: true,
  getErrorClusters: true,
  findAdjacentError: true,
  getWordFacts: true,
  findCounterpart: true,
  findOccurrences: true,
  getOutline: true,
  getWorstUtterances: true,
};

/**
 * One worker for errors and another for predictions, so that the first never waits for the second.
 * A third for the report's slow queries, whose passes over the corpus would block the second. Each
 * task gets a dedicated worker, which exits with it. Each worker starts on its first query.
 */
export class WorkerPool implements vscode.Disposable {
  private readonly startEmitter = new vscode.EventEmitter<EngineClient>();
  private readonly crashEmitter = new vscode.EventEmitter<string>();
  private readonly activityEmitter = new vscode.EventEmitter<string | undefined>();
  readonly onDidStart = this.startEmitter.event;
  readonly onDidCrash = this.crashEmitter.event;
  readonly onDidChangeActivity = this.activityEmitter.event;
  private readonly quickClient: EngineClient;
  private readonly ensembleClient: EngineClient;
  private readonly reportClient: EngineClient;
  private readonly taskClients = new Set<EngineClient>();
  private readonly workerPath: string;

  constructor(workerPath: string) {
    this.workerPath = workerPath;
    this.quickClient = this.createClient();
    this.ensembleClient = this.createClient();
    this.reportClient = this.createClient();
    for (const client of [this.quickClient, this.ensembleClient, this.reportClient]) {
      client.onDidCrash((cause) => this.crashEmitter.fire(cause));
      client.onDidChangeActivity((task) => this.activityEmitter.fire(task));
    }
  }

  query<Method extends keyof Queries>(
    request: DocumentRequest,
    method: Method,
    args: Parameters<Queries[Method]>,
    options: QueryOptions = {},
  ): Promise<ReturnType<Queries[Method]>> {
    return method === 'runCommand'
      ? this.runTask((client) => client.query(request, method, args, options), options.token)
      : this.selectClient(method, options).query(request, method, args, options);
  }

  /** Task workers are not notified: a task uses the text as of its start. */
  notifyWorkers<Method extends NotificationMethod>(
    method: Method,
    ...args: Parameters<Engine[Method]>
  ): void {
    this.quickClient.notifyWorker(method, ...args);
    this.ensembleClient.notifyWorker(method, ...args);
    this.reportClient.notifyWorker(method, ...args);
  }

  dispose(): void {
    const {
      quickClient,
      ensembleClient,
      reportClient,
      taskClients,
      startEmitter,
      crashEmitter,
      activityEmitter,
    } = this;
    vscode.Disposable.from(
      quickClient,
      ensembleClient,
      reportClient,
      ...taskClients,
      startEmitter,
      crashEmitter,
      activityEmitter,
    ).dispose();
  }

  private selectClient(method: keyof Queries, { isBackground }: QueryOptions): EngineClient {
    if (method in QUICK_METHODS) {
      return this.quickClient;
    }
    return method === 'queryReport' && isBackground ? this.reportClient : this.ensembleClient;
  }

  private createClient(): EngineClient {
    return new EngineClient(this.workerPath, (client) => this.startEmitter.fire(client));
  }

  /** Cancelling ends the worker, so that even work which reports no progress writes nothing. */
  private runTask<Result>(
    sendQuery: (client: EngineClient) => Promise<Result>,
    token: vscode.CancellationToken | undefined,
  ): Promise<Result> {
    const client = this.createClient();
    this.taskClients.add(client);
    return new Promise((resolve, reject) => {
      const listener = token?.onCancellationRequested(() => client.dispose());
      client.onDidCrash((cause) => reject(new Error(`Misheard's engine stopped (${cause}).`)));
      void sendQuery(client)
        .then(resolve, reject)
        .finally(() => {
          listener?.dispose();
          this.taskClients.delete(client);
          client.dispose();
        });
    });
  }
}
