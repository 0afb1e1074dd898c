import * as vscode from './vscode.ts';

const SCHEME = 'misheard';

/** Results in plain text, in tabs that close without asking to be saved. */
export class ReadOnlyTexts implements vscode.Disposable {
  private readonly texts: string[] = [];
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => this.texts.at(Number(query)) ?? '',
  });

  async show(title: string, text: string): Promise<void> {
    const query = String(this.texts.push(text) - 1);
    await vscode.window.showTextDocument(
      vscode.Uri.from({ scheme: SCHEME, path: `${title}.txt`, query }),
      {
        preview: false,
      },
    );
  }

  dispose(): void {
    this.provider.dispose();
  }
}
