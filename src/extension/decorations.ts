import type { ErrorMark, TextRange } from '../core/index.ts';
import { DecorationStyles } from './decorationStyles.ts';
import { findEditors, getFilePath } from './documents.ts';
import { MetricDecorations } from './metricDecorations.ts';
import { showError } from './showError.ts';
import { getDisplaySetting } from './settings.ts';
import type { DocumentRegistry } from './documentRegistry.ts';
import { getRangesToDecorate } from './visibleRanges.ts';
import * as vscode from './vscode.ts';

/** While the user scrolls, an editor is painted no more often than this. */
const SCROLL_INTERVAL_MS = 40;

function withoutCounterpart(mark: ErrorMark): ErrorMark {
  return { ...mark, counterpart: [] };
}

/** Paints errors and confidence on the visible text. */
export class Decorations implements vscode.Disposable {
  private readonly styles = new DecorationStyles();
  private readonly metricDecorations = new MetricDecorations();
  private readonly requests = new WeakMap<vscode.TextEditor, vscode.CancellationTokenSource>();
  private readonly timers = new Map<vscode.TextEditor, NodeJS.Timeout>();
  /** The last requested ranges, so that a cursor move alone sends no query. */
  private readonly requestedRanges = new WeakMap<vscode.TextEditor, string>();
  private readonly subscriptions: vscode.Disposable;
  private readonly registry: DocumentRegistry;

  constructor(registry: DocumentRegistry) {
    this.registry = registry;
    const { window } = vscode;
    this.subscriptions = vscode.Disposable.from(
      this.styles,
      this.metricDecorations,
      registry.onDidChange((file) => findEditors(file).forEach((editor) => this.paintAll(editor))),
      window.onDidChangeVisibleTextEditors((editors) =>
        editors
          .filter(
            (editor) =>
              !this.requestedRanges.has(editor) &&
              registry.getStatus(getFilePath(editor.document.uri)),
          )
          .forEach((editor) => this.paintAll(editor)),
      ),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.schedulePaint(textEditor)),
      window.onDidChangeTextEditorSelection(({ textEditor }) => this.schedulePaint(textEditor)),
    );
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    this.subscriptions.dispose();
  }

  private schedulePaint(editor: vscode.TextEditor): void {
    if (this.timers.has(editor) || !this.registry.getStatus(getFilePath(editor.document.uri))) {
      return;
    }
    const paintIfMoved = (): void => {
      this.timers.delete(editor);
      if (this.requestedRanges.get(editor) !== JSON.stringify(getRangesToDecorate(editor))) {
        this.paint(editor).catch(showError);
      }
    };
    this.timers.set(editor, setTimeout(paintIfMoved, SCROLL_INTERVAL_MS));
  }

  private paintAll(editor: vscode.TextEditor): void {
    this.paint(editor).catch(showError);
    this.paintRuler(editor).catch(showError);
  }

  private async paintRuler(editor: vscode.TextEditor): Promise<void> {
    const { registry, styles } = this;
    const file = editor.document.uri.fsPath;
    const options = { token: registry.changeToken, isBackground: true };
    const hasErrors = registry.getStatus(file)?.counts !== undefined;
    styles.paintRuler(
      editor,
      hasErrors ? await registry.query(file, 'getErrorClusters', [], options) : [],
    );
  }

  private async paint(editor: vscode.TextEditor): Promise<void> {
    const { registry, styles } = this;
    const file = editor.document.uri.fsPath;
    const side = registry.getStatus(file)?.plan.side;
    this.requests.get(editor)?.cancel();
    if (!side) {
      styles.paintErrors(editor, [], 'hypothesis');
      styles.paintConfidence(editor, []);
      styles.paintCauses(editor, []);
      this.metricDecorations.clear(editor);
      return;
    }
    const cancellation = new vscode.CancellationTokenSource();
    const { token } = cancellation;
    const changeListener = registry.changeToken.onCancellationRequested(() =>
      cancellation.cancel(),
    );
    this.requests.set(editor, cancellation);
    const ranges = getRangesToDecorate(editor);
    this.requestedRanges.set(editor, JSON.stringify(ranges));
    try {
      const errors = await registry.query(file, 'getErrorMarks', [ranges], { token });
      const showsCounterparts = getDisplaySetting(file, 'marks.referenceWords');
      styles.paintErrors(editor, showsCounterparts ? errors : errors.map(withoutCounterpart), side);
      this.prefetchHover(
        file,
        'getWordFacts',
        errors.find(({ placement }) => placement === 'on'),
      );
      await this.metricDecorations.paint(registry, editor, ranges, token);
      // Predictions can take far longer than the errors, so the errors are painted first.
      const showsConfidence = side === 'hypothesis' && getDisplaySetting(file, 'marks.confidence');
      const marks = showsConfidence
        ? await registry.query(file, 'getConfidenceMarks', [ranges], { token })
        : [];
      styles.paintConfidence(editor, marks);
      styles.paintCauses(editor, getDisplaySetting(file, 'marks.causes') ? marks : []);
      this.prefetchHover(file, 'getWordEvidence', marks.at(0) ?? errors.at(0));
    } finally {
      changeListener.dispose();
    }
  }

  /** The first hover after a change computes state that all hovers share, so it is prefetched. */
  private prefetchHover(
    file: string,
    method: 'getWordFacts' | 'getWordEvidence',
    mark: { readonly range: TextRange } | undefined,
  ): void {
    if (mark) {
      const options = { token: this.registry.changeToken, isIdle: true };
      // A real hover reports the same failure.
      this.registry.query(file, method, [mark.range.start], options).catch(() => undefined);
    }
  }
}
