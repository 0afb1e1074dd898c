import path from 'node:path';
import * as vscode from './vscode.ts';
import type { Commands, DocumentStatus, DocumentRequest } from '../core/index.ts';
import type { Queries } from '../protocol/engine.ts';
import type { ChoiceStore } from './choiceStore.ts';
import { findWorkspaceDirectory, getVisibleEditorPaths } from './documents.ts';
import { DirectoryWatcher } from './engine/directoryWatcher.ts';
import type { QueryOptions } from './engine/engineClient.ts';
import { UnsavedTextSync } from './engine/unsavedTextSync.ts';
import type { WorkerPool } from './engine/workerPool.ts';
import { getEditorSettings } from './settings.ts';
import { showError } from './showError.ts';

/** Long enough to merge the events of one keystroke, and too short to be seen. */
const EDIT_DEBOUNCE_MS = 5;

/** The files being analysed and the latest status of each. Every feature queries through it. */
export class DocumentRegistry implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<string>();
  /** Fires when a file's status is updated or removed. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly retainCounts = new Map<string, number>();
  private readonly statuses = new Map<string, DocumentStatus>();
  private readonly watcher = new DirectoryWatcher((paths) => this.handleFileChanges(paths));
  private readonly unsavedTextSync: UnsavedTextSync;
  private readonly subscriptions: vscode.Disposable;
  private changeCancellation = new vscode.CancellationTokenSource();
  private timer: NodeJS.Timeout | undefined;
  private recentSystems: string[] = [];
  private readonly workers: WorkerPool;
  private readonly choiceStore: ChoiceStore;

  constructor(workers: WorkerPool, choiceStore: ChoiceStore) {
    this.workers = workers;
    this.choiceStore = choiceStore;
    this.unsavedTextSync = new UnsavedTextSync(
      workers,
      (file) => this.retainCounts.has(file) || this.watcher.isWatching(path.dirname(file)),
    );
    this.subscriptions = vscode.Disposable.from(
      this.changeEmitter,
      this.watcher,
      this.unsavedTextSync,
      this.unsavedTextSync.onDidChange(() => this.refresh(EDIT_DEBOUNCE_MS)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.recordViewedSystem(editor)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.workspace.onDidRenameFiles(async ({ files }) => {
        for (const { oldUri, newUri } of files) {
          await choiceStore.renameReference(oldUri.fsPath, newUri.fsPath);
        }
        this.refresh();
      }),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('misheard')) {
          this.refresh();
        }
      }),
    );
  }

  /** Cancelled as soon as anything changes, so that a stale reply is never shown. */
  get changeToken(): vscode.CancellationToken {
    return this.changeCancellation.token;
  }

  getStatus(file: string | undefined): DocumentStatus | undefined {
    return file === undefined ? undefined : this.statuses.get(file);
  }

  getAllStatuses(): DocumentStatus[] {
    return [...this.statuses.values()];
  }

  /** Returns `[file, status]` pairs. */
  getEntries(): [string, DocumentStatus][] {
    return [...this.statuses];
  }

  /**
   * Keeps the results of `file` up to date and in memory until all returned handles are disposed.
   */
  retain(file: string): vscode.Disposable {
    const otherCount = this.retainCounts.get(file) ?? 0;
    this.retainCounts.set(file, otherCount + 1);
    if (otherCount === 0) {
      this.unsavedTextSync.syncDirtyDocuments();
      this.refresh();
    }
    return new vscode.Disposable(() => this.release(file));
  }

  /** Results are cached for the next query only while `file` is retained. */
  async query<Method extends keyof Queries>(
    file: string,
    method: Method,
    args: Parameters<Queries[Method]>,
    options?: QueryOptions,
  ): Promise<ReturnType<Queries[Method]>> {
    try {
      return await this.workers.query(this.createRequest(file), method, args, options);
    } finally {
      // An interrupted query may have resumed after the file was released.
      if (!this.retainCounts.has(file)) {
        this.workers.notifyWorkers('release', file);
      }
    }
  }

  /** Runs one of the session's commands on `file`, its reference and its siblings. */
  async runCommand<Name extends keyof Commands>(
    file: string,
    name: Name,
    commandOptions: Parameters<Commands[Name]>[0],
    options?: QueryOptions,
  ): Promise<ReturnType<Commands[Name]>> {
    const result = await this.query(file, 'runCommand', [name, commandOptions], options);
    return result as ReturnType<Commands[Name]>;
  }

  /** Fetches the current status, after sending all relevant unsaved text. */
  async fetchStatus(file: string, options?: QueryOptions): Promise<DocumentStatus> {
    const status = await this.query(file, 'getStatus', [], options);
    if (!this.retainCounts.has(file)) {
      throw new vscode.CancellationError();
    }
    this.statuses.set(file, status);
    this.updateWatchedDirectories();
    return this.unsavedTextSync.syncDirtyDocuments() ? this.fetchStatus(file, options) : status;
  }

  refresh(delayMs = 0): void {
    this.cancelUpdate();
    this.timer = setTimeout(() => void this.updateStatuses(this.changeToken), delayMs);
  }

  handleFileChanges(files: string[]): void {
    files.forEach((file) => this.unsavedTextSync.handleDiskChange(file));
    this.workers.notifyWorkers('handleFileChanges', files);
    this.refresh();
  }

  /** Removes all statuses, for example after a worker crash. */
  clearStatuses(): void {
    this.cancelUpdate();
    this.statuses.clear();
    for (const file of this.retainCounts.keys()) {
      this.changeEmitter.fire(file);
    }
  }

  dispose(): void {
    this.cancelUpdate();
    this.subscriptions.dispose();
  }

  private cancelUpdate(): void {
    clearTimeout(this.timer);
    this.changeCancellation.cancel();
    this.changeCancellation = new vscode.CancellationTokenSource();
  }

  private async updateStatuses(token: vscode.CancellationToken): Promise<void> {
    const visibleFiles = getVisibleEditorPaths().filter((file) => this.retainCounts.has(file));
    for (const file of new Set([...visibleFiles, ...this.retainCounts.keys()])) {
      try {
        await this.fetchStatus(file, { token, isBackground: !visibleFiles.includes(file) });
        this.recordViewedSystem(vscode.window.activeTextEditor);
        this.changeEmitter.fire(file);
      } catch (error) {
        showError(error);
      }
    }
  }

  private release(file: string): void {
    const otherCount = (this.retainCounts.get(file) ?? 1) - 1;
    if (otherCount > 0) {
      this.retainCounts.set(file, otherCount);
      return;
    }
    this.retainCounts.delete(file);
    this.statuses.delete(file);
    this.workers.notifyWorkers('release', file);
    this.updateWatchedDirectories();
    this.changeEmitter.fire(file);
  }

  private updateWatchedDirectories(): void {
    const statuses = this.getAllStatuses();
    this.watcher.setDirectories(
      new Set(statuses.flatMap(({ watchedDirectories }) => watchedDirectories)),
      new Set(statuses.flatMap(({ searchedDirectories }) => searchedDirectories)),
    );
  }

  private recordViewedSystem(editor: vscode.TextEditor | undefined): void {
    const plan = this.getStatus(editor?.document.uri.fsPath)?.plan;
    if (plan?.side === 'hypothesis' && plan.system !== this.recentSystems[0]) {
      this.recentSystems = [...new Set([plan.system, ...this.recentSystems])];
      if (this.getAllStatuses().some((status) => status.plan.side === 'reference')) {
        this.refresh();
      }
    }
  }

  private createRequest(file: string): DocumentRequest {
    const settings = getEditorSettings(file);
    const { recentSystems } = this;
    const revision = this.statuses.get(file)?.revision;
    return {
      path: file,
      workspaceDirectory: findWorkspaceDirectory(file),
      choice: this.choiceStore.getChoice(file),
      settings,
      recentSystems,
      revision,
    };
  }
}
