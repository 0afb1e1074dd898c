import { statSync } from 'node:fs';
import path from 'node:path';
import { mayBeTranscript } from '../../core/index.ts';
import * as vscode from '../vscode.ts';

/** A decoder that is still running writes often, so changes are reported in batches. */
const BATCH_INTERVAL_MS = 300;

/**
 * Watches the files directly inside the inputs' directories, which may be outside the workspace,
 * and the entries of the workspace's directories in which a new input could appear.
 */
export class DirectoryWatcher implements vscode.Disposable {
  private readonly watchers = new Map<string, vscode.Disposable>();
  private workspaceWatcher: vscode.Disposable | undefined;
  private searchedDirectories: ReadonlySet<string> = new Set();
  private readonly changedPaths = new Set<string>();
  /** Filtered only when reported, since a search may meanwhile have reached a new directory. */
  private readonly workspacePaths = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private readonly onChange: (paths: string[]) => void;

  constructor(onChange: (paths: string[]) => void) {
    this.onChange = onChange;
  }

  isWatching(directory: string): boolean {
    return this.watchers.has(directory);
  }

  setDirectories(directories: ReadonlySet<string>, searchedDirectories: ReadonlySet<string>): void {
    for (const [directory, watcher] of this.watchers) {
      if (!directories.has(directory)) {
        watcher.dispose();
        this.watchers.delete(directory);
      }
    }
    for (const directory of directories) {
      if (!this.watchers.has(directory)) {
        const pattern = new vscode.RelativePattern(vscode.Uri.file(directory), '*');
        this.watchers.set(directory, this.createWatcher(pattern, this.changedPaths));
      }
    }
    this.searchedDirectories = searchedDirectories;
    if (searchedDirectories.size > 0) {
      // The editor watches its workspace anyway, so this starts no further system watcher.
      this.workspaceWatcher ??= this.createWatcher('**', this.workspacePaths);
    } else {
      this.workspaceWatcher?.dispose();
      this.workspaceWatcher = undefined;
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.setDirectories(new Set(), new Set());
  }

  private createWatcher(pattern: vscode.GlobPattern, paths: Set<string>): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) {
      event(({ fsPath }) => {
        paths.add(fsPath);
        this.timer ??= setTimeout(() => this.reportChanges(), BATCH_INTERVAL_MS);
      });
    }
    return watcher;
  }

  private reportChanges(): void {
    const mayChangePlan = (changedPath: string): boolean =>
      this.searchedDirectories.has(changedPath) ||
      (this.searchedDirectories.has(path.dirname(changedPath)) &&
        (mayBeTranscript(path.basename(changedPath)) || isDirectory(changedPath)));
    const paths = new Set([
      ...this.changedPaths,
      ...[...this.workspacePaths].filter(mayChangePlan),
    ]);
    this.changedPaths.clear();
    this.workspacePaths.clear();
    this.timer = undefined;
    if (paths.size > 0) {
      this.onChange([...paths]);
    }
  }
}

function isDirectory(changedPath: string): boolean {
  try {
    return statSync(changedPath).isDirectory();
  } catch {
    return false;
  }
}
