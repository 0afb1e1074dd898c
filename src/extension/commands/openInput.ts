import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { mayBeTranscript, getStem } from '../../core/index.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { getActivePath, isOpenable } from '../documents.ts';
import * as vscode from '../vscode.ts';

/**
 * Opens a system or reference. If `input` is a directory, opens its file for the active recording,
 * or else its first file. What the editor cannot show opens in the report.
 */
export async function openInput(
  registry: DocumentRegistry,
  input: string,
  column?: vscode.ViewColumn,
): Promise<void> {
  const stats = await stat(input).catch(() => undefined);
  if (!stats) {
    registry.handleFileChanges([input]);
    throw new Error(`${vscode.workspace.asRelativePath(input)} was renamed or deleted.`);
  }
  const isDirectory = stats.isDirectory();
  const names = isDirectory ? (await readdir(input)).filter(mayBeTranscript).sort() : [''];
  const name =
    names.find((candidate) => getStem(candidate) === getStem(getActivePath() ?? '')) ?? names.at(0);
  const file = path.join(input, name ?? '');
  if (name !== undefined && isOpenable(file)) {
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), column);
  } else {
    await vscode.commands.executeCommand('misheard.showReport', vscode.Uri.file(file));
  }
}
