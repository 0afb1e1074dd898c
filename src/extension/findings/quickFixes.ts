import { toRange } from '../documents.ts';
import { escapeLabel } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import type { FindingsStore } from './findingsStore.ts';
import { describeCorrection, describeSuspectedError } from './findingMessages.ts';

/**
 * Corrects a suspected reference error with an ordinary edit, which can be undone and is not saved.
 */
export function registerQuickFixes(findings: FindingsStore): vscode.Disposable {
  const createFixes = (
    document: vscode.TextDocument,
    diagnostic: vscode.Diagnostic,
  ): vscode.CodeAction[] => {
    const suspectedError = findings
      .getEntries()
      .flatMap(([, { suspectedErrors }]) =>
        suspectedErrors.listed.filter(
          (candidate) =>
            describeSuspectedError(candidate, suspectedErrors.systemCount) === diagnostic.message,
        ),
      )
      .find(
        ({ path, range }) =>
          path === document.uri.fsPath && toRange(range).isEqual(diagnostic.range),
      );
    const correction = suspectedError?.correction;
    if (!correction || document.getText(toRange(correction.range)) !== correction.oldText) {
      return [];
    }
    const action = new vscode.CodeAction(
      escapeLabel(describeCorrection(suspectedError)),
      vscode.CodeActionKind.QuickFix,
    );
    action.diagnostics = [diagnostic];
    action.edit = new vscode.WorkspaceEdit();
    action.edit.replace(document.uri, toRange(correction.range), correction.text);
    return [action];
  };

  let provider: vscode.Disposable | undefined;
  // Registered lazily, so that cursor moves request no code actions in a window without suspected
  // errors.
  const subscription = findings.onDidChange(() => {
    if (findings.getEntries().some(([, { suspectedErrors }]) => suspectedErrors.total > 0)) {
      provider ??= vscode.languages.registerCodeActionsProvider(
        { scheme: 'file' },
        {
          provideCodeActions: (document, _, { diagnostics }) =>
            diagnostics.flatMap((diagnostic) =>
              diagnostic.source === 'Misheard' ? createFixes(document, diagnostic) : [],
            ),
        },
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      );
    }
  });
  return new vscode.Disposable(() => {
    subscription.dispose();
    provider?.dispose();
  });
}
