import type { TextRange } from '../core/index.ts';
import { toPosition } from './documents.ts';
import * as vscode from './vscode.ts';

/** Decorated beyond each edge of the viewport, so that a short scroll shows no undecorated text. */
const MARGIN_CHARACTERS = 2000;
/** More than any screen holds. A view reports more when its lines are long and not wrapped. */
const MAX_CHARACTERS = 40_000;
const CURSOR_MARGIN_CHARACTERS = 4000;

/** Returns the visible ranges plus a margin. Their size is bounded regardless of line length. */
export function getRangesToDecorate({
  document,
  visibleRanges,
  selection,
}: vscode.TextEditor): TextRange[] {
  const expandRange = (range: vscode.Range, margin: number): vscode.Range =>
    new vscode.Range(
      document.positionAt(document.offsetAt(range.start) - margin),
      document.positionAt(document.offsetAt(range.end) + margin),
    );
  const ranges = visibleRanges.flatMap((range) => {
    if (document.offsetAt(range.end) - document.offsetAt(range.start) <= MAX_CHARACTERS) {
      return [expandRange(range, MARGIN_CHARACTERS)];
    }
    // VS Code does not expose the horizontal scroll offset, so the cursor position approximates it.
    const cursor = new vscode.Range(selection.active, selection.active);
    return [...getLinePrefixRanges(document, range), expandRange(cursor, CURSOR_MARGIN_CHARACTERS)];
  });
  return ranges.map(({ start, end }) => ({ start: toPosition(start), end: toPosition(end) }));
}

function getLinePrefixRanges(
  document: vscode.TextDocument,
  { start, end }: vscode.Range,
): vscode.Range[] {
  const lineCount = end.line - start.line + 1;
  const columnCount = Math.floor(MAX_CHARACTERS / lineCount);
  return Array.from({ length: lineCount }, (_, index) => {
    const line = start.line + index;
    return document.validateRange(new vscode.Range(line, 0, line, columnCount));
  });
}
