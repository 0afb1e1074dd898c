import { findDocument, getFilePath } from '../documents.ts';
import * as vscode from '../vscode.ts';
import type { WorkerPool } from './workerPool.ts';

/** Synchronises the workers' copies of each edited document with the editor's. */
export class UnsavedTextSync implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  /** The line endings of each synchronised document, by path. */
  private readonly syncedDocuments = new Map<string, vscode.EndOfLine>();
  private readonly subscriptions: vscode.Disposable;
  private readonly workers: WorkerPool;
  private readonly isRelevant: (path: string) => boolean;

  constructor(workers: WorkerPool, isRelevant: (path: string) => boolean) {
    this.workers = workers;
    this.isRelevant = isRelevant;
    this.subscriptions = vscode.Disposable.from(
      this.changeEmitter,
      workers.onDidStart((client) => {
        this.syncedDocuments.forEach((_, path) =>
          client.notifyWorker('setText', path, findDocument(path)?.getText()),
        );
      }),
      vscode.workspace.onDidChangeTextDocument((event) => this.handleDocumentChange(event)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.discardText(getFilePath(uri))),
    );
  }

  /**
   * Sends the documents that were edited before they became relevant. Returns true if there were
   * any.
   */
  syncDirtyDocuments(): boolean {
    const previousCount = this.syncedDocuments.size;
    for (const document of vscode.workspace.textDocuments) {
      const path = getFilePath(document.uri);
      if (path && document.isDirty && !this.syncedDocuments.has(path) && this.isRelevant(path)) {
        this.sendText(path, document);
      }
    }
    return this.syncedDocuments.size > previousCount;
  }

  /** A file that changed on disk is read from there, unless it has unsaved edits. */
  handleDiskChange(path: string): void {
    if (!findDocument(path)?.isDirty) {
      this.discardText(path);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private handleDocumentChange({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const path = getFilePath(document.uri);
    if (!path || !(this.syncedDocuments.has(path) || this.isRelevant(path))) {
      return;
    }
    // The first edit arrives before the document counts as dirty, and saving as an empty change.
    if (contentChanges.length === 0 && !document.isDirty) {
      this.discardText(path);
      return;
    }
    // A change of line endings moves every offset, and comes with no edits.
    if (this.syncedDocuments.get(path) !== document.eol) {
      this.sendText(path, document);
    } else if (contentChanges.length > 0) {
      const edits = contentChanges.map(({ rangeOffset, rangeLength, text }) => ({
        offset: rangeOffset,
        length: rangeLength,
        text,
      }));
      this.workers.notifyWorkers('editText', path, edits);
    } else {
      return;
    }
    this.changeEmitter.fire();
  }

  private sendText(path: string, document: vscode.TextDocument): void {
    this.syncedDocuments.set(path, document.eol);
    this.workers.notifyWorkers('setText', path, document.getText());
  }

  private discardText(path: string | undefined): void {
    if (path && this.syncedDocuments.delete(path)) {
      this.workers.notifyWorkers('setText', path, undefined);
      this.changeEmitter.fire();
    }
  }
}
