import path from 'node:path';
import type * as vscode from './vscode.ts';
import type { InputChoice } from '../core/index.ts';

export interface ExplorerSelection {
  reference?: string;
  systems?: readonly string[];
}

const REFERENCE_KEY = /^(reference|folderReference):/;

/** Persists the references and systems that the user chose, keyed by path. */
export class ChoiceStore {
  /** Files that were selected together in the Explorer. Retained until the window closes. */
  private readonly selections = new Map<string, ExplorerSelection>();
  private readonly memento: vscode.Memento;

  constructor(memento: vscode.Memento) {
    this.memento = memento;
  }

  getChoice(file: string): InputChoice {
    return {
      reference: this.memento.get<string | null>(`reference:${file}`),
      directoryReference: this.memento.get<string>(`folderReference:${path.dirname(file)}`),
      systems: this.memento.get<string[]>(`systems:${file}`),
      knownReferences: this.getKnownReferences(),
      fusions: this.memento.get<string[]>('fusions'),
      ignoredPaths: this.getIgnoredPaths(),
      ...this.selections.get(file),
    };
  }

  setSelection(file: string, selection: ExplorerSelection): void {
    this.selections.set(file, selection);
  }

  /**
   * Sets the reference of `file`, and of the directories of `file` and `siblings`. Pass null for no
   * reference, or undefined to restore automatic discovery.
   */
  async setReference(
    file: string,
    reference: string | null | undefined,
    siblings: readonly string[] = [],
  ): Promise<void> {
    delete this.selections.get(file)?.reference;
    const directories =
      reference === null ? [] : [file, ...siblings].map((input) => path.dirname(input));
    const keys = [
      `reference:${file}`,
      ...directories.map((directory) => `folderReference:${directory}`),
    ];
    await Promise.all(keys.map((key) => this.memento.update(key, reference)));
  }

  /** Sets the reference of `file` alone. */
  async setFileReference(file: string, reference: string): Promise<void> {
    await this.memento.update(`reference:${file}`, reference);
  }

  /** Pass undefined to use all discovered systems. */
  async setSystems(file: string, systems: readonly string[] | undefined): Promise<void> {
    delete this.selections.get(file)?.systems;
    await this.memento.update(`systems:${file}`, systems);
  }

  isIgnored(file: string): boolean {
    return this.getIgnoredPaths().includes(file);
  }

  async setIgnored(file: string, isIgnored: boolean): Promise<void> {
    const otherPaths = this.getIgnoredPaths().filter((ignoredPath) => ignoredPath !== file);
    await this.memento.update('ignored', isIgnored ? [...otherPaths, file] : otherPaths);
  }

  /** Makes the choices of references follow a file that was renamed in the editor. */
  async renameReference(oldPath: string, newPath: string): Promise<void> {
    const keys = this.getReferenceKeys().filter((key) => this.memento.get(key) === oldPath);
    await Promise.all(keys.map((key) => this.memento.update(key, newPath)));
  }

  private getIgnoredPaths(): string[] {
    return this.memento.get<string[]>('ignored', []);
  }

  private getReferenceKeys(): string[] {
    return this.memento.keys().filter((key) => REFERENCE_KEY.test(key));
  }

  /** Only the directories' choices count, so that a reference that was replaced is forgotten. */
  private getKnownReferences(): string[] {
    const keys = this.getReferenceKeys().filter((key) => key.startsWith('folderReference:'));
    return [...new Set(keys.flatMap((key) => this.memento.get<string>(key) ?? []))];
  }
}
