import * as vscode from '../vscode.ts';

/** The number of characters that VS Code draws of a line, or of each part of a wrapped line. */
export function getRenderLimit(document: vscode.TextDocument): number {
  const configuration = vscode.workspace.getConfiguration('editor', document);
  const limit = configuration.get<number>('stopRenderingLineAfter', 10_000);
  return limit < 0 ? Infinity : limit;
}

/** Selects `range` in the focused `editor`, with word wrap on if it would not be drawn otherwise. */
export async function selectRange(editor: vscode.TextEditor, range: vscode.Range): Promise<void> {
  const selection = new vscode.Selection(range.start, range.end);
  const renderLimit = getRenderLimit(editor.document);
  editor.selection = selection;
  if (range.end.character > renderLimit) {
    // No API tells whether an editor wraps, but the start of the wrapped line does.
    await vscode.commands.executeCommand('cursorMove', { to: 'wrappedLineStart' });
    if (range.end.character - editor.selection.active.character > renderLimit) {
      await vscode.commands.executeCommand('editor.action.toggleWordWrap');
    }
    editor.selection = selection;
  }
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
