import { cp } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from '../vscode.ts';

/** Opens a copy, so that edits never reach the installed files. Earlier edits to it are kept. */
export async function openSample(context: vscode.ExtensionContext): Promise<void> {
  const { version } = context.extension.packageJSON as { version: string };
  const copyDirectory = path.join(context.globalStorageUri.fsPath, `sample-${version}`);
  await cp(context.asAbsolutePath('media/sample'), copyDirectory, {
    recursive: true,
    force: false,
  });
  await vscode.window.showTextDocument(vscode.Uri.file(path.join(copyDirectory, 'moonshine.txt')), {
    preview: false,
  });
}
