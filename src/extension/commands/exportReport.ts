import path from 'node:path';
import * as vscode from '../vscode.ts';
import { escapeMessage } from '../escapeText.ts';
import { runWithProgress, type Services } from './context.ts';

export async function exportReport({ registry }: Services, file: string): Promise<void> {
  const { plan } = await registry.fetchStatus(file);
  const output = await vscode.window.showSaveDialog({
    title: 'Export the report',
    defaultUri: vscode.Uri.file(path.join(path.dirname(plan.system), 'report.html')),
    filters: { 'Web page': ['html'] },
  });
  if (!output) {
    return;
  }
  await runWithProgress('Misheard', (options) =>
    registry.runCommand(
      file,
      'exportReport',
      { output: output.fsPath },
      { ...options, isBackground: true },
    ),
  );
  const message = `Exported the report to ${path.basename(output.fsPath)}.`;
  // A browser here cannot read a file on a remote machine.
  const actions = vscode.env.remoteName === undefined ? ['Open in Browser'] : [];
  void vscode.window
    .showInformationMessage(escapeMessage(message), ...actions)
    .then((action) => (action ? vscode.env.openExternal(output) : undefined));
}
