import { is } from 'valibot';
import {
  cancellationSchema,
  envelopeSchema,
  type HostMessage,
} from '../../protocol/webviewMessages.ts';
import type { QueryOptions } from '../engine/engineClient.ts';
import * as vscode from '../vscode.ts';
import { renderPanelPage, type PageKind } from './reportPage.ts';
import { createReply, type ReportHost } from './requests.ts';

type HostFactory = (options: QueryOptions) => ReportHost;

/** Loads the page into a panel, and answers its requests until the panel is closed. */
export class PanelConnection {
  private readonly pendingRequests = new Map<number, vscode.CancellationTokenSource>();
  private isClosed = false;
  private readonly panel: vscode.WebviewPanel;
  private readonly createHost: HostFactory;

  constructor(
    panel: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    pageKind: PageKind,
    createHost: HostFactory,
  ) {
    this.panel = panel;
    this.createHost = createHost;
    const bundleDirectory = vscode.Uri.joinPath(extensionUri, 'dist');
    panel.webview.options = {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [bundleDirectory],
    };
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: unknown) => this.handleMessage(message)),
      panel.onDidChangeViewState(
        () => !panel.visible && !panel.options.retainContextWhenHidden && this.cancelAll(),
      ),
    );
    panel.onDidDispose(() => {
      this.isClosed = true;
      listeners.dispose();
      this.cancelAll();
    });
    panel.webview.html = renderPanelPage(panel.webview, bundleDirectory, pageKind);
  }

  /** A hidden page that is not retained receives no messages: it is reloaded when next shown. */
  postMessage(message: HostMessage): void {
    if (!this.isClosed && (this.panel.visible || this.panel.options.retainContextWhenHidden)) {
      void this.panel.webview.postMessage(message);
    }
  }

  cancelAll(): void {
    this.pendingRequests.forEach((cancellation) => cancellation.cancel());
  }

  private async handleMessage(message: unknown): Promise<void> {
    if (is(cancellationSchema, message)) {
      this.pendingRequests.get(message.cancel)?.cancel();
    } else if (is(envelopeSchema, message)) {
      const { id } = message;
      const cancellation = new vscode.CancellationTokenSource();
      this.pendingRequests.set(id, cancellation);
      const host = this.createHost({
        token: cancellation.token,
        onProgress: (task, fraction) =>
          this.postMessage({ type: 'progress', id, task, done: fraction }),
      });
      const reply = await createReply(message, host);
      this.pendingRequests.delete(id);
      if (reply) {
        this.postMessage(reply);
      }
    }
  }
}
