import { is } from 'valibot';
import * as vscode from '../vscode.ts';
import { savedStateSchema, type HostMessage } from '../../protocol/webviewMessages.ts';
import type { QueryOptions } from '../engine/engineClient.ts';
import { PanelConnection } from './panelConnection.ts';
import type { ReportHost } from './requests.ts';

const VIEW_TYPE = 'misheard.report';

export interface PanelOwner {
  createHost(options: QueryOptions): ReportHost;
  /** The window was reloaded with the panel open on this file. */
  restore(file: string): void;
  onClose(): void;
}

/** The report's editor tab. After the user closes it, `show` opens a new one. */
export class ReportPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private connection: PanelConnection | undefined;
  private readonly serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, state) => Promise.resolve(this.restorePanel(panel, state)),
  });
  private readonly extensionUri: vscode.Uri;
  private readonly owner: PanelOwner;

  constructor(extensionUri: vscode.Uri, owner: PanelOwner) {
    this.extensionUri = extensionUri;
    this.owner = owner;
  }

  get isVisible(): boolean {
    return this.panel?.visible ?? false;
  }

  get column(): vscode.ViewColumn | undefined {
    return this.panel?.viewColumn;
  }

  show(preserveFocus = false): void {
    if (this.panel) {
      this.panel.reveal(undefined, preserveFocus);
    } else {
      this.attachPanel(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Misheard Report', {
          viewColumn: vscode.ViewColumn.Beside,
          preserveFocus,
        }),
      );
    }
  }

  postMessage(message: HostMessage): void {
    this.connection?.postMessage(message);
  }

  dispose(): void {
    // Disposing of the panel itself would keep VS Code from restoring it after a reload.
    this.serializer.dispose();
    this.connection?.cancelAll();
  }

  private restorePanel(panel: vscode.WebviewPanel, state: unknown): void {
    if (this.panel || !is(savedStateSchema, state)) {
      panel.dispose();
    } else {
      this.owner.restore(state.file);
      this.attachPanel(panel);
    }
  }

  private attachPanel(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    this.connection = new PanelConnection(panel, this.extensionUri, 'report', (options) =>
      this.owner.createHost(options),
    );
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.owner.onClose();
    });
  }
}
