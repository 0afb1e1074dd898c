import path from 'node:path';
import type { DocumentStatus, Position } from '../core/index.ts';
import type { BenchmarkSummary, KeyedWordAddress, ReportTarget } from '../protocol/report.ts';
import { openInput } from './commands/openInput.ts';
import { getActivePath, getFilePath, toPosition } from './documents.ts';
import type { QueryOptions } from './engine/engineClient.ts';
import { showError } from './showError.ts';
import { CursorSync } from './report/cursorSync.ts';
import { ReportPanel } from './report/reportPanel.ts';
import type { ReportHost } from './report/requests.ts';
import type { DocumentRegistry } from './documentRegistry.ts';
import * as vscode from './vscode.ts';
import { getHoverText } from './transcript/transcriptEditor.ts';

/** Connects the panel to the results of one file, which stay in memory while the panel is open. */
export class ReportView implements vscode.Disposable {
  private readonly panel: ReportPanel;
  private readonly cursor = new CursorSync(
    (file, position) => void this.selectWord(file, position).catch(showError),
  );
  private readonly subscriptions: vscode.Disposable;
  private document: { readonly file: string; readonly handle: vscode.Disposable } | undefined;
  private target: ReportTarget | undefined;
  /** An editor that does not switch the report, because the user did not choose its file. */
  private ignoredEditorPath: string | undefined;
  private benchmark: BenchmarkSummary | undefined;
  private displayedRevision: number | undefined;
  private readonly registry: DocumentRegistry;

  constructor(extensionUri: vscode.Uri, registry: DocumentRegistry) {
    this.registry = registry;
    this.panel = new ReportPanel(extensionUri, {
      createHost: (options) => this.createHost(options),
      restore: (file) => this.setFile(file),
      onClose: () => {
        this.document?.handle.dispose();
        this.document = undefined;
      },
    });
    this.subscriptions = vscode.Disposable.from(
      this.panel,
      this.cursor,
      registry.onDidChange(() => this.syncWithEditor()),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor && getFilePath(editor.document.uri) !== this.ignoredEditorPath) {
          this.ignoredEditorPath = undefined;
        }
        this.syncWithEditor();
      }),
    );
  }

  /** Undefined while the panel is closed. */
  get file(): string | undefined {
    return this.document?.file;
  }

  show(file: string, target?: ReportTarget): void {
    this.target = target;
    this.ignoredEditorPath = getActivePath();
    this.setFile(file);
    this.panel.postMessage({ type: 'targetChanged' });
    this.panel.show(target?.play !== undefined);
  }

  /** Plays the word at the position or, if the report has no row for it, its utterance. */
  async play(file: string, utteranceId: string, position: Position): Promise<void> {
    const word = await this.registry.query(file, 'queryReport', [
      'findNearestWord',
      [file, position],
    ]);
    this.show(file, { utteranceId, play: word as KeyedWordAddress | null });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private createHost(options: QueryOptions): ReportHost {
    const file = this.file ?? '';
    return {
      query: (method, args, isBackground) =>
        this.registry.query(file, 'queryReport', [method, args], { ...options, isBackground }),
      getBenchmark: async (metric) => {
        const queryOptions = { ...options, isBackground: true };
        this.benchmark = await this.registry.query(file, 'getBenchmark', [metric], queryOptions);
        return this.benchmark;
      },
      openBenchmarkCell: (system, testSet) => this.openBenchmarkCell(system, testSet),
      visit: () => {
        const { target } = this;
        this.target = undefined;
        return { file, target, reference: this.registry.getStatus(file)?.plan.reference };
      },
      reveal: (location) => {
        this.ignoredEditorPath = location.path;
        return this.cursor.reveal(location, file, this.panel.column);
      },
      getHoverText: (location, hasEvidence) => getHoverText(this.registry, location, hasEvidence),
      follow: (locations) => this.cursor.moveCursor(locations),
      fuse: async (systems) =>
        vscode.commands.executeCommand('misheard.fuseSystems', { file, systems }),
      run: async (command) =>
        vscode.commands.executeCommand(`misheard.${command}`, vscode.Uri.file(file)),
      save: (name, text) => this.saveTable(file, name, text),
    };
  }

  private setFile(file: string): void {
    if (file !== this.file) {
      const previous = this.document;
      this.document = { file, handle: this.registry.retain(file) };
      this.displayedRevision = this.registry.getStatus(file)?.revision;
      previous?.handle.dispose();
    }
  }

  private async openBenchmarkCell(system: string, testSet: string): Promise<void> {
    const input = this.benchmark?.systems.find(({ name }) => name === system)?.results[testSet]
      ?.path;
    if (input === undefined) {
      throw new Error(`The benchmark no longer has "${system}" on "${testSet}".`);
    }
    const { all } = vscode.window.tabGroups;
    const group = all.find(({ viewColumn }) => viewColumn !== this.panel.column);
    await openInput(this.registry, input, group?.viewColumn ?? vscode.ViewColumn.Beside);
  }

  private async saveTable(file: string, fileName: string, text: string): Promise<void> {
    const output = await vscode.window.showSaveDialog({
      title: 'Save the table',
      defaultUri: vscode.Uri.file(path.join(path.dirname(file), fileName)),
    });
    if (output) {
      await this.registry.query(file, 'writeOutput', [output.fsPath, text]);
    }
  }

  /** Switches to the active file if it is another system, and otherwise reports any change. */
  private syncWithEditor(): void {
    const status = this.registry.getStatus(this.file);
    const activePath = getActivePath();
    const activePlan = this.registry.getStatus(activePath)?.plan;
    if (
      status &&
      activePath &&
      activePlan &&
      activePath !== this.ignoredEditorPath &&
      isOtherSystem(activePlan, status.plan)
    ) {
      this.setFile(activePath);
      this.panel.postMessage({ type: 'targetChanged' });
    } else if (status?.revision !== this.displayedRevision) {
      this.displayedRevision = status?.revision;
      if (status) {
        this.panel.postMessage({ type: 'changed' });
      }
    }
  }

  private async selectWord(file: string, position: vscode.Position): Promise<void> {
    if (this.panel.isVisible && this.registry.getStatus(file)) {
      const word = await this.createHost({}).query(
        'findNearestWord',
        [file, toPosition(position)],
        false,
      );
      if (word) {
        this.panel.postMessage({ type: 'cursor', word: word as KeyedWordAddress });
      }
    }
  }
}

/** The report's reference is not another system, whichever sibling its marks are shown for. */
function isOtherSystem(
  activePlan: DocumentStatus['plan'],
  reportPlan: DocumentStatus['plan'],
): boolean {
  const isReportReference =
    activePlan.side === 'reference' && activePlan.reference === reportPlan.reference;
  return !isReportReference && activePlan.system !== reportPlan.system;
}
