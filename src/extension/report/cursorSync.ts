import type { WordLocation } from '../../protocol/report.ts';
import { getFilePath, getTabPath, createRange } from '../documents.ts';
import * as vscode from '../vscode.ts';
import { getRenderLimit, selectRange } from '../transcript/renderLimit.ts';

/** Debounces cursor moves from key repeat. */
const MOVE_DEBOUNCE_MS = 80;

/** Moves the editor's cursor for the report, and calls `onMove` for all other moves. */
export class CursorSync implements vscode.Disposable {
  private programmaticPosition: vscode.Position | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly listener: vscode.Disposable;

  constructor(onMove: (path: string, position: vscode.Position) => void) {
    this.listener = vscode.window.onDidChangeTextEditorSelection(
      ({ textEditor, selections, kind }) => {
        const path = getFilePath(textEditor.document.uri);
        const position = selections.at(0)?.start;
        clearTimeout(this.timer);
        // `kind` is undefined if an edit shifted the selection.
        if (
          path !== undefined &&
          position &&
          kind !== undefined &&
          !this.programmaticPosition?.isEqual(position)
        ) {
          this.programmaticPosition = undefined;
          this.timer = setTimeout(() => onMove(path, position), MOVE_DEBOUNCE_MS);
        }
      },
    );
  }

  /** Opens `location` in an editor group other than the report's. */
  async reveal(
    location: WordLocation,
    reportFile: string,
    reportColumn: vscode.ViewColumn | undefined,
  ): Promise<void> {
    const groups = vscode.window.tabGroups.all.filter(
      ({ viewColumn }) => viewColumn !== reportColumn,
    );
    const findGroup = (file: string): vscode.TabGroup | undefined =>
      groups.find(({ tabs }) => tabs.some((tab) => getTabPath(tab) === file));
    const group = findGroup(location.path) ?? findGroup(reportFile) ?? groups.at(0);
    const selection = createRange(location);
    this.programmaticPosition = selection.start;
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(location.path), {
      viewColumn: group?.viewColumn ?? vscode.ViewColumn.Beside,
      selection,
    });
    await selectRange(editor, selection);
  }

  /**
   * Moves the cursor to the first of `locations` that is in a visible editor, without taking the
   * focus.
   */
  moveCursor(locations: readonly WordLocation[]): void {
    for (const location of locations) {
      const editor = vscode.window.visibleTextEditors.find(
        ({ document }) => getFilePath(document.uri) === location.path,
      );
      if (editor && location.column <= getRenderLimit(editor.document)) {
        const range = createRange(location);
        this.programmaticPosition = range.start;
        editor.selection = new vscode.Selection(range.start, range.start);
        editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
        return;
      }
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listener.dispose();
  }
}
