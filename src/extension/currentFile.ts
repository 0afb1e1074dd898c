import { getActivePath, getVisibleEditorPaths } from './documents.ts';
import type { ReportView } from './reportView.ts';
import type { DocumentRegistry } from './documentRegistry.ts';
import * as vscode from './vscode.ts';

/** The file that the status bar and the commands apply to. */
export class CurrentFile {
  private readonly registry: DocumentRegistry;
  private readonly report: ReportView;

  constructor(registry: DocumentRegistry, report: ReportView) {
    this.registry = registry;
    this.report = report;
  }

  /** The active file; while a panel is active, the report's file or a visible decode. */
  get path(): string | undefined {
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    if (!(tab?.input instanceof vscode.TabInputWebview)) {
      return getActivePath();
    }
    return (
      this.report.file ?? getVisibleEditorPaths().find((file) => this.registry.getStatus(file))
    );
  }
}
