import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { hasTranscriptOnlyExtension, mayBeTranscript, mayHaveCounterpart } from '../core/index.ts';
import type { ChoiceStore } from './choiceStore.ts';
import { getTabPath, getVisiblePaths } from './documents.ts';
import { showError } from './showError.ts';
import { loadBundle } from '../node/assets.ts';
import type * as screening from './screening.ts';
import type { DocumentRegistry } from './documentRegistry.ts';
import * as vscode from './vscode.ts';

/** A cheap check before querying a worker. Most files are rejected by name. */
async function mayBeDecode(file: string): Promise<boolean> {
  if (!mayBeTranscript(path.basename(file))) {
    return false;
  }
  if (hasTranscriptOnlyExtension(file)) {
    return true;
  }
  const directory = path.dirname(file);
  const listings = await Promise.all(
    [directory, path.dirname(directory)].map((searchDirectory) =>
      readdir(searchDirectory).catch(() => []),
    ),
  );
  if (mayHaveCounterpart(path.basename(file), listings.flat())) {
    return true;
  }
  return loadBundle<typeof screening>('screening').hasTranscriptHead(file);
}

/** Retains a decode in the registry from when it is first shown until its last tab is closed. */
export class OpenDecodes implements vscode.Disposable {
  private readonly handles = new Map<string, vscode.Disposable>();
  /** Prevents an open file from being examined each time that it becomes visible. */
  private readonly examinedFiles = new Set<string>();
  private readonly subscriptions: vscode.Disposable;
  private readonly registry: DocumentRegistry;
  private readonly choiceStore: ChoiceStore;

  constructor(registry: DocumentRegistry, choiceStore: ChoiceStore) {
    this.registry = registry;
    this.choiceStore = choiceStore;
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeVisibleTextEditors(() => this.updateOpenFiles()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.updateOpenFiles()),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        this.examinedFiles.delete(uri.fsPath);
        this.updateOpenFiles();
      }),
      registry.onDidChange(() => this.updateOpenFiles()),
    );
    this.updateOpenFiles();
  }

  /** Treats an open file as a decode, regardless of its name and contents. */
  addDecode(file: string): void {
    if (!this.handles.has(file) && !this.choiceStore.isIgnored(file)) {
      this.handles.set(file, this.registry.retain(file));
    }
  }

  /** Stops treating `file` as a decode, or starts to whatever its contents. The first is remembered. */
  async setEnabled(file: string, isEnabled: boolean): Promise<void> {
    await this.choiceStore.setIgnored(file, !isEnabled);
    if (isEnabled) {
      this.addDecode(file);
    } else {
      this.releaseFile(file);
    }
    this.registry.refresh();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private updateOpenFiles(): void {
    for (const file of getVisiblePaths().filter((candidate) => !this.handles.has(candidate))) {
      if (this.isKnownDecode(file)) {
        this.addDecode(file);
      } else if (!this.examinedFiles.has(file)) {
        this.examinedFiles.add(file);
        this.examineFile(file).catch(showError);
      }
    }
    this.releaseClosedFiles();
  }

  private isKnownDecode(file: string): boolean {
    const inputPaths = this.registry
      .getAllStatuses()
      .flatMap(({ plan }) => [plan.system, ...plan.references, ...plan.siblings]);
    const isRecording =
      mayBeTranscript(path.basename(file)) && inputPaths.includes(path.dirname(file));
    return (
      inputPaths.includes(file) ||
      isRecording ||
      Boolean(this.choiceStore.getChoice(file).reference)
    );
  }

  private async examineFile(file: string): Promise<void> {
    const hasChoice = this.choiceStore.getChoice(file).directoryReference !== undefined;
    const isDecode =
      (hasChoice || (await mayBeDecode(file))) && (await this.registry.query(file, 'isDecode', []));
    // Its tab may have been closed meanwhile.
    if (isDecode && this.examinedFiles.has(file)) {
      this.addDecode(file);
    }
  }

  private releaseClosedFiles(): void {
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const openPaths = new Set([...tabs.map(getTabPath), ...getVisiblePaths()]);
    for (const file of [...this.handles.keys(), ...this.examinedFiles].filter(
      (candidate) => !openPaths.has(candidate),
    )) {
      this.examinedFiles.delete(file);
      this.releaseFile(file);
    }
  }

  private releaseFile(file: string): void {
    const handle = this.handles.get(file);
    this.handles.delete(file);
    handle?.dispose();
  }
}
