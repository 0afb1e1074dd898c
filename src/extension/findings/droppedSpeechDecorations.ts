import type { DroppedSpeechMark } from '../../core/index.ts';
import { getFilePath, toRange } from '../documents.ts';
import { formatCount } from '../formatting.ts';
import * as vscode from '../vscode.ts';
import type { FileFindings, FindingsStore } from './findingsStore.ts';

/** Shows each span of dropped speech where its words are missing, as a deletion would be. */
export function registerDroppedSpeechDecorations(findings: FindingsStore): vscode.Disposable {
  const style = vscode.window.createTextEditorDecorationType({});
  const paintEditors = (): void => {
    const findingsByFile = new Map<string | undefined, FileFindings>(findings.getEntries());
    for (const editor of vscode.window.visibleTextEditors) {
      const marks = findingsByFile.get(getFilePath(editor.document.uri))?.droppedSpeech ?? [];
      editor.setDecorations(style, marks.map(createDecoration));
    }
  };
  return vscode.Disposable.from(
    style,
    findings.onDidChange(paintEditors),
    vscode.window.onDidChangeVisibleTextEditors(paintEditors),
  );
}

/** The question mark distinguishes a prediction from an observation. */
function createDecoration({
  range,
  placement,
  expectedDeletions,
}: DroppedSpeechMark): vscode.DecorationOptions {
  const position = placement === 'before' ? toRange(range).start : toRange(range).end;
  const label = {
    contentText: `[−${formatCount(Math.round(expectedDeletions), 'word')} dropped?]`,
    color: new vscode.ThemeColor('misheard.deletion'),
    fontStyle: 'italic',
    margin: '0 0.6ch',
  };
  return { range: new vscode.Range(position, position), renderOptions: { [placement]: label } };
}
