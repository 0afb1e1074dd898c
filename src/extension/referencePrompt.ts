import path from 'node:path';
import { getActivePath } from './documents.ts';
import type { DocumentRegistry } from './documentRegistry.ts';
import * as vscode from './vscode.ts';

/**
 * Prompts for a reference when the active file has several candidates, at most once per directory.
 */
export function registerReferencePrompt(registry: DocumentRegistry): vscode.Disposable {
  const promptedDirectories = new Set<string>();
  const promptIfAmbiguous = (): void => {
    const file = getActivePath();
    if (
      file &&
      registry.getStatus(file)?.plan.isAmbiguous &&
      !promptedDirectories.has(path.dirname(file))
    ) {
      promptedDirectories.add(path.dirname(file));
      void vscode.commands.executeCommand('misheard.chooseReference', vscode.Uri.file(file));
    }
  };
  return vscode.Disposable.from(
    registry.onDidChange(promptIfAmbiguous),
    vscode.window.onDidChangeActiveTextEditor(promptIfAmbiguous),
  );
}
