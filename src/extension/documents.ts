import nodePath from 'node:path';
import type { SourceLocation, Position, TextRange } from '../core/index.ts';
import * as vscode from './vscode.ts';

export const TRANSCRIPT_VIEW_TYPE = 'misheard.transcript';

/** Undefined for what the worker cannot read, such as untitled text or a version from Git. */
export function getFilePath(uri: vscode.Uri): string | undefined {
  return uri.scheme === 'file' ? uri.fsPath : undefined;
}

/** The outermost workspace folder that contains `file`. */
export function findWorkspaceDirectory(file: string): string | undefined {
  const directories = vscode.workspace.workspaceFolders?.flatMap(
    ({ uri }) => getFilePath(uri) ?? [],
  );
  return directories
    ?.filter((directory) =>
      `${file}${nodePath.sep}`.startsWith(nodePath.join(directory, nodePath.sep)),
    )
    .sort((first, second) => first.length - second.length)
    .at(0);
}

export function findDocument(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(({ uri }) => getFilePath(uri) === path);
}

export function getTabPath(tab: vscode.Tab | undefined): string | undefined {
  const input = tab?.input;
  const isTranscript =
    input instanceof vscode.TabInputCustom && input.viewType === TRANSCRIPT_VIEW_TYPE;
  return input instanceof vscode.TabInputText || isTranscript ? getFilePath(input.uri) : undefined;
}

/** Reads the path from the tab, because extensions get no editor for a very large file. */
export function getActivePath(): string | undefined {
  const editor = vscode.window.activeTextEditor;
  return (
    getTabPath(vscode.window.tabGroups.activeTabGroup.activeTab) ??
    (editor && getFilePath(editor.document.uri))
  );
}

export function getVisibleEditorPaths(): string[] {
  return vscode.window.visibleTextEditors.flatMap(
    ({ document }) => getFilePath(document.uri) ?? [],
  );
}

/** Includes very large files, which have a tab but no editor. */
export function getVisiblePaths(): string[] {
  const tabPaths = vscode.window.tabGroups.all.flatMap(
    ({ activeTab }) => getTabPath(activeTab) ?? [],
  );
  return [...new Set([...getVisibleEditorPaths(), ...tabPaths])];
}

export function findEditors(file: string): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(
    ({ document }) => getFilePath(document.uri) === file,
  );
}

/** The editor cannot show what is inside a gzipped file. */
export function isOpenable(file: string): boolean {
  return !/\.gz$/i.test(file);
}

export function toLocation({ path, range }: SourceLocation): vscode.Location {
  return new vscode.Location(vscode.Uri.file(path), toRange(range));
}

export function toPosition({ line, character }: vscode.Position): Position {
  return { line: line + 1, column: character + 1 };
}

export function toRange({ start, end }: TextRange): vscode.Range {
  return new vscode.Range(start.line - 1, start.column - 1, end.line - 1, end.column - 1);
}

export function createRange({
  line = 1,
  column = 1,
  length = 0,
}: Partial<Position & { length: number }>): vscode.Range {
  return new vscode.Range(line - 1, column - 1, line - 1, column - 1 + length);
}
