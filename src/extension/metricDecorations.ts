import type { MetricMark, MetricMarkType, TextRange } from '../core/index.ts';
import type { DocumentRegistry } from './documentRegistry.ts';
import { toRange } from './documents.ts';
import { getDisplaySetting } from './settings.ts';
import * as vscode from './vscode.ts';

const MARK_TYPES: readonly MetricMarkType[] = ['speakers', 'punctuation', 'case'];

/** Paints wrong speakers, punctuation and case. A double line keeps them apart from word errors. */
export class MetricDecorations implements vscode.Disposable {
  private readonly style = vscode.window.createTextEditorDecorationType({
    borderColor: new vscode.ThemeColor('misheard.metricError'),
    borderStyle: 'double',
    borderWidth: '0 0 3px 0',
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });

  async paint(
    registry: DocumentRegistry,
    editor: vscode.TextEditor,
    ranges: readonly TextRange[],
    token: vscode.CancellationToken,
  ): Promise<void> {
    const file = editor.document.uri.fsPath;
    const types = MARK_TYPES.filter((type) => getDisplaySetting(file, `marks.${type}`));
    const marks = await registry.query(file, 'getMetricMarks', [ranges, types], { token });
    editor.setDecorations(this.style, marks.map(createDecoration));
  }

  clear(editor: vscode.TextEditor): void {
    editor.setDecorations(this.style, []);
  }

  dispose(): void {
    this.style.dispose();
  }
}

function createDecoration({ range, label, description }: MetricMark): vscode.DecorationOptions {
  const after = {
    contentText: label,
    color: new vscode.ThemeColor('misheard.metricError'),
    fontStyle: 'italic',
    margin: '0 0 0 0.3ch',
  };
  return {
    range: toRange(range),
    hoverMessage: { language: 'plaintext', value: description },
    ...(label !== '' && { renderOptions: { after } }),
  };
}
