import path from 'node:path';
import * as vscode from './vscode.ts';
import {
  getRateName,
  type WorstUtterance,
  type DocumentStatus,
  type SystemCounts,
} from '../core/index.ts';
import type { CurrentFile } from './currentFile.ts';
import type { DocumentRegistry } from './documentRegistry.ts';
import { isOpenable, toRange } from './documents.ts';
import { escapeLabel } from './escapeText.ts';
import { describeCounts, describeRate, getRelativeName, formatPercent } from './formatting.ts';
import { showError } from './showError.ts';

/** A preview tab closes before the next file has a status. The rows stay for this long. */
const CLEAR_DELAY_MS = 1500;

interface SideBarItem extends vscode.TreeItem {
  /** The file that the item's button commands apply to. */
  readonly file?: string;
  readonly loadChildren?: () => SideBarItem[] | Promise<SideBarItem[]>;
}

/** The reference, systems and worst utterances of the decode that was last active. */
export class SideBar implements vscode.TreeDataProvider<SideBarItem>, vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changeEmitter.event;
  private readonly view = vscode.window.createTreeView('misheard.decode', {
    treeDataProvider: this,
  });
  private readonly subscriptions: vscode.Disposable;
  private file: string | undefined;
  private displayedKey = '';
  private clearTimer: NodeJS.Timeout | undefined;
  private scores:
    | { file: string; revision: number; reference?: string; systems: readonly SystemCounts[] }
    | undefined;
  private readonly registry: DocumentRegistry;
  private readonly currentFile: CurrentFile;

  constructor(registry: DocumentRegistry, currentFile: CurrentFile) {
    this.registry = registry;
    this.currentFile = currentFile;
    this.subscriptions = vscode.Disposable.from(
      this.changeEmitter,
      this.view,
      registry.onDidChange(() => this.syncWithEditor()),
      this.view.onDidChangeVisibility(() => this.syncWithEditor()),
      vscode.window.onDidChangeActiveTextEditor(() => this.syncWithEditor()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.syncWithEditor()),
    );
  }

  getTreeItem(item: SideBarItem): SideBarItem {
    return item;
  }

  async getChildren(parent?: SideBarItem): Promise<SideBarItem[]> {
    const { file } = this;
    const status = this.registry.getStatus(file);
    if (file === undefined || status?.systemName === undefined) {
      return [];
    }
    return parent?.loadChildren ? parent.loadChildren() : this.createSections(file, status);
  }

  dispose(): void {
    clearTimeout(this.clearTimer);
    this.subscriptions.dispose();
  }

  private syncWithEditor(): void {
    const { registry, currentFile } = this;
    const isDecode = registry.getStatus(currentFile.path) !== undefined;
    this.file = isDecode ? currentFile.path : this.file;
    const status = registry.getStatus(this.file);
    // If the visible view disappeared between two files, the editor would switch to the Explorer.
    const hasView = status !== undefined || this.view.visible;
    const displayedKey = JSON.stringify([this.file, status?.revision, isDecode, hasView]);
    if (displayedKey !== this.displayedKey) {
      this.displayedKey = displayedKey;
      void vscode.commands.executeCommand('setContext', 'misheard.isDecode', isDecode);
      void vscode.commands.executeCommand('setContext', 'misheard.hasDecode', hasView);
      clearTimeout(this.clearTimer);
      if (status) {
        this.render(status);
      } else {
        this.clearTimer = setTimeout(() => this.render(undefined), CLEAR_DELAY_MS);
      }
    }
  }

  private render(status: DocumentStatus | undefined): void {
    this.scores = status && this.scores;
    this.view.description = status?.systemName && escapeLabel(status.systemName);
    this.changeEmitter.fire();
  }

  /**
   * Returns the cached scores and refreshes them in the background, because the tree renders only
   * after all its sections resolve.
   */
  private getCachedScores(
    file: string,
    { revision, plan }: DocumentStatus,
  ): readonly SystemCounts[] {
    // A sibling's scores apply too, so the rows do not vanish while the user clicks through them.
    const isApplicable =
      this.scores?.reference === plan.reference &&
      this.scores?.systems.some((system) => system.path === plan.system);
    const cached = this.scores?.file === file || isApplicable ? this.scores : undefined;
    if (cached?.file !== file || cached.revision !== revision) {
      const scores = { file, revision, reference: plan.reference, systems: cached?.systems ?? [] };
      this.scores = scores;
      this.registry.query(file, 'getScores', [], { isBackground: true }).then((systems) => {
        scores.systems = systems;
        this.changeEmitter.fire();
      }, showError);
    }
    return cached?.systems ?? [];
  }

  private createSections(file: string, status: DocumentStatus): SideBarItem[] {
    const { registry } = this;
    const rateName = getRateName(status.settings);
    const options = { isBackground: true };
    const { Expanded } = vscode.TreeItemCollapsibleState;
    const systemsSection: SideBarItem = {
      label: 'Systems',
      contextValue: 'systems',
      collapsibleState: Expanded,
      file,
      loadChildren: () => {
        const scores = this.getCachedScores(file, status);
        const getErrorRate = ({ counts }: SystemCounts): number => counts?.errorRate ?? 0;
        const current = scores.find((score) => score.path === status.plan.system);
        return scores
          .toSorted((a, b) => getErrorRate(a) - getErrorRate(b))
          .map((score) => createSystemItem(score, score === current, rateName));
      },
    };
    const worstSection: SideBarItem = {
      label: 'Worst utterances',
      collapsibleState: Expanded,
      loadChildren: async () =>
        (await registry.query(file, 'getWorstUtterances', [], options)).map((utterance) =>
          createUtteranceItem(utterance, rateName),
        ),
    };
    return [
      createReferenceItem(file, status),
      systemsSection,
      ...(status.counts?.errors ? [worstSection] : []),
    ];
  }
}

function createOpenCommand(file: string): vscode.Command {
  return { title: 'Open', command: 'misheard.openInput', arguments: [file] };
}

function createReferenceItem(
  file: string,
  { plan: { system, reference } }: DocumentStatus,
): SideBarItem {
  const chooseCommand = {
    title: 'Choose',
    command: 'misheard.chooseReference',
    arguments: [{ file }],
  };
  return {
    label: 'Reference',
    description: reference === undefined ? 'none' : escapeLabel(getRelativeName(system, reference)),
    file,
    contextValue: 'reference',
    iconPath: new vscode.ThemeIcon('book'),
    command: reference === undefined ? chooseCommand : createOpenCommand(reference),
  };
}

function createSystemItem(
  { name, path: file, counts }: SystemCounts,
  isCurrent: boolean,
  rateName: string,
): SideBarItem {
  return {
    label: escapeLabel(name),
    description: counts && `${rateName} ${formatPercent(counts.errorRate)}`,
    tooltip: escapeLabel(
      [path.basename(file), ...(counts ? [describeCounts(counts)] : [])].join(': '),
    ),
    iconPath: new vscode.ThemeIcon(isCurrent ? 'circle-filled' : 'circle-outline'),
    command: createOpenCommand(file),
  };
}

function createUtteranceItem(
  { id, counts, location }: WorstUtterance,
  rateName: string,
): SideBarItem {
  return {
    label: escapeLabel(id),
    description: describeRate(rateName, counts),
    tooltip: describeCounts(counts),
    command:
      location && isOpenable(location.path)
        ? {
            title: 'Open',
            command: 'vscode.open',
            arguments: [vscode.Uri.file(location.path), { selection: toRange(location.range) }],
          }
        : undefined,
  };
}
