import path from 'node:path';
import { modify } from 'jsonc-parser';
import * as vscode from '../vscode.ts';
import { isVerifierSize } from '../../core/index.ts';

/**
 * Sets `key` of the `misheard.json` at `projectPath` to `file`, or removes it if `file` is
 * undefined. Creates that file if needed, and keeps its comments.
 */
export async function setProjectPath(
  projectPath: string,
  key: string,
  file: string | undefined,
): Promise<void> {
  const relativePath =
    file && path.relative(path.dirname(projectPath), file).replaceAll(path.sep, '/');
  // A directory named "tiny" would otherwise read as the verifier of that size.
  await setProjectValue(
    projectPath,
    key,
    relativePath && isVerifierSize(relativePath) ? `./${relativePath}` : relativePath,
  );
}

/** Like `setProjectPath`, for a `value` that is not a path. */
export async function setProjectValue(
  projectPath: string,
  key: string,
  value: string | boolean | undefined,
): Promise<void> {
  const uri = vscode.Uri.file(projectPath);
  const createFileEdit = new vscode.WorkspaceEdit();
  createFileEdit.createFile(uri, { ignoreIfExists: true });
  await vscode.workspace.applyEdit(createFileEdit);

  const document = await vscode.workspace.openTextDocument(uri);
  const wasDirty = document.isDirty;
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const edit = new vscode.WorkspaceEdit();
  for (const { offset, length, content } of modify(document.getText(), [key], value, {
    formattingOptions,
  })) {
    edit.replace(
      uri,
      new vscode.Range(document.positionAt(offset), document.positionAt(offset + length)),
      content,
    );
  }
  // A document that already had unsaved edits is not saved.
  if (
    !(await vscode.workspace.applyEdit(edit)) ||
    !(wasDirty || !document.isDirty || (await document.save()))
  ) {
    throw new Error(`${projectPath} could not be written.`);
  }
}
