import type { KeyedWordAddress, WordLocation } from '../../protocol/report.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { createRange, getActivePath, toPosition, TRANSCRIPT_VIEW_TYPE } from '../documents.ts';
import { formatWordEvidence, formatWordFacts } from '../providers/hoverText.ts';
import { PanelConnection } from '../report/panelConnection.ts';
import type { ReportHost } from '../report/requests.ts';
import type { QueryOptions } from '../engine/engineClient.ts';
import { showError } from '../showError.ts';
import * as vscode from '../vscode.ts';
import { selectRange } from './renderLimit.ts';
import { ReviewHost } from './reviewHost.ts';

/** The custom editor that shows a decode as running text. */
export class TranscriptEditor implements vscode.CustomReadonlyEditorProvider, vscode.Disposable {
  private readonly connections = new Map<string, PanelConnection>();
  /** By file, the position to select when its page next requests its context. */
  private readonly pendingPositions = new Map<string, vscode.Position>();
  private readonly subscriptions: vscode.Disposable;
  private readonly extensionUri: vscode.Uri;
  private readonly registry: DocumentRegistry;
  private readonly storageUri: vscode.Uri;

  constructor(
    { extensionUri, globalStorageUri }: vscode.ExtensionContext,
    registry: DocumentRegistry,
  ) {
    this.storageUri = globalStorageUri;
    this.extensionUri = extensionUri;
    this.registry = registry;
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerCustomEditorProvider(TRANSCRIPT_VIEW_TYPE, this, {
        // Playback and the scroll position must survive a switch of tabs.
        webviewOptions: { retainContextWhenHidden: true },
      }),
      vscode.commands.registerCommand(
        'misheard.showTranscript',
        (uri: unknown, position: unknown) => this.showTranscript(uri, position).catch(showError),
      ),
    );
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    const handle = this.registry.retain(uri.fsPath);
    return { uri, dispose: () => void handle.dispose() };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    const { registry } = this;
    const file = uri.fsPath;
    const connection = new PanelConnection(
      panel,
      this.extensionUri,
      'transcript-editor',
      (options) => this.createHost(file, options),
    );
    this.connections.set(file, connection);
    // The worker computes this while the page loads. The page's own request reports any error.
    registry.query(file, 'queryReport', ['getTranscriptPage', [0, 'quick']]).catch(() => undefined);
    let displayedRevision = registry.getStatus(file)?.revision;
    const listener = registry.onDidChange(() => {
      const revision = registry.getStatus(file)?.revision;
      if (revision !== undefined && revision !== displayedRevision) {
        displayedRevision = revision;
        connection.postMessage({ type: 'changed' });
      }
    });
    panel.onDidDispose(() => {
      listener.dispose();
      if (this.connections.get(file) === connection) {
        this.connections.delete(file);
      }
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Opens at `position` or else at the cursor. */
  private async showTranscript(uri: unknown, position: unknown): Promise<void> {
    const requestedFile = uri instanceof vscode.Uri ? uri.fsPath : getActivePath();
    if (requestedFile === undefined) {
      throw new Error("Open a recogniser's output first.");
    }
    const editor = vscode.window.activeTextEditor;
    const cursor =
      editor?.document.uri.fsPath === requestedFile ? editor.selection.start : undefined;
    const start = position instanceof vscode.Position ? position : cursor;
    this.pendingPositions.set(requestedFile, start ?? new vscode.Position(0, 0));
    this.connections.get(requestedFile)?.postMessage({ type: 'targetChanged' });
    await vscode.commands.executeCommand(
      'vscode.openWith',
      vscode.Uri.file(requestedFile),
      TRANSCRIPT_VIEW_TYPE,
    );
  }

  private createHost(file: string, options: QueryOptions): ReportHost {
    const query: ReportHost['query'] = (method, args, isBackground) =>
      this.registry.query(file, 'queryReport', [method, args], { ...options, isBackground });
    const review = new ReviewHost(this.storageUri, this.registry, file, query);
    const rejectRequest = (): Promise<never> =>
      Promise.reject(new Error('The transcript view does not support this request.'));
    return {
      query,
      visit: async () => {
        const position = this.pendingPositions.get(file);
        this.pendingPositions.delete(file);
        const word =
          position &&
          (await query('findNearestWord', [file, toPosition(position)], false).catch(() => null));
        return { file, target: { word: word as KeyedWordAddress | null | undefined } };
      },
      reveal: revealInSource,
      getHoverText: (location, hasEvidence) => getHoverText(this.registry, location, hasEvidence),
      review: (request, action) => review.applyAction(request, action),
      listCorrections: () => review.listCorrections(),
      follow: () => undefined,
      getBenchmark: rejectRequest,
      openBenchmarkCell: rejectRequest,
      fuse: rejectRequest,
      save: rejectRequest,
      run: rejectRequest,
    };
  }
}

/** Returns the Markdown of the text editor's hover: either the facts or the evidence. */
export async function getHoverText(
  registry: DocumentRegistry,
  { path, line, column }: WordLocation,
  hasEvidence: boolean,
): Promise<string> {
  if (hasEvidence) {
    const evidence = await registry.query(path, 'getWordEvidence', [{ line, column }]);
    return evidence ? formatWordEvidence(evidence) : '';
  }
  const facts = await registry.query(path, 'getWordFacts', [{ line, column }]);
  return facts ? formatWordFacts(facts, []) : '';
}

async function revealInSource(location: WordLocation): Promise<void> {
  const selection = createRange(location);
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(location.path), {
    viewColumn: vscode.ViewColumn.Beside,
  });
  await selectRange(editor, selection);
}
