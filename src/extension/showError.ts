import { replaceFlagsWithKeys } from '../core/index.ts';
import { escapeMessage } from './escapeText.ts';
import * as vscode from './vscode.ts';

/** Shows `error` to the user, unless it is a cancellation. */
export function showError(error: unknown): void {
  if (!(error instanceof vscode.CancellationError)) {
    const message = error instanceof Error ? error.message : String(error);
    void vscode.window.showErrorMessage(escapeMessage(replaceFlagsWithKeys(message)));
  }
}
