import { getRateName, type Outline } from '../../core/index.ts';
import { findEditors, toRange } from '../documents.ts';
import { getDisplaySetting } from '../settings.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { escapeLabel } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import { formatCount, describeRate } from '../formatting.ts';

/** One file's utterances, as symbols and as lenses. */
export class UtteranceOutline implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** Fires when the error rates change, or the viewport leaves `coveredLines`. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly subscription: vscode.Disposable;
  private coveredLines = { firstLine: 1, lastLine: Infinity };
  private readonly registry: DocumentRegistry;
  private readonly file: string;

  constructor(registry: DocumentRegistry, file: string) {
    this.registry = registry;
    this.file = file;
    this.subscription = vscode.window.onDidChangeTextEditorVisibleRanges(() => {
      const { firstLine, lastLine } = this.coveredLines;
      if (this.firstVisibleLine < firstLine || this.firstVisibleLine > lastLine) {
        this.refresh();
      }
    });
  }

  refresh(): void {
    this.coveredLines = { firstLine: 1, lastLine: Infinity };
    this.changeEmitter.fire();
  }

  async provideSymbols(token: vscode.CancellationToken): Promise<vscode.DocumentSymbol[]> {
    const { utterances, omittedBefore, omittedAfter } = await this.fetchOutline(token);
    const symbols = utterances.map(({ id, system, counts, range }) => {
      const name = escapeLabel(system === undefined ? id : `${id} (${system})`);
      const detail = counts ? describeRate(this.rateName, counts) : '';
      const wordRange = toRange(range);
      const symbolRange = wordRange.with(
        wordRange.start.with(undefined, system === undefined ? 0 : undefined),
      );
      const start = new vscode.Range(wordRange.start, wordRange.start);
      return new vscode.DocumentSymbol(
        name.trim() || '(no id)',
        detail,
        vscode.SymbolKind.String,
        symbolRange,
        start,
      );
    });
    const lastSymbol = symbols.at(-1);
    if (lastSymbol && omittedBefore + omittedAfter > 0) {
      const end = new vscode.Range(lastSymbol.range.end, lastSymbol.range.end);
      const name = `${formatCount(omittedBefore + omittedAfter, 'more utterance')}, further from the view`;
      symbols.push(new vscode.DocumentSymbol(name, '', vscode.SymbolKind.Null, end, end));
    }
    return symbols;
  }

  async provideLenses(token: vscode.CancellationToken): Promise<vscode.CodeLens[]> {
    const { file, registry } = this;
    const mode = getDisplaySetting(file, 'utteranceLenses');
    if (mode === 'none' || !registry.getStatus(file)?.counts) {
      return [];
    }
    const { utterances } = await this.fetchOutline(token);
    return utterances.flatMap(({ id, system, counts, range }) => {
      if (!counts || (mode === 'withErrors' && counts.errors === 0)) {
        return [];
      }
      const systemPrefix = system === undefined ? '' : `${escapeLabel(system)}: `;
      const { start } = toRange(range);
      return new vscode.CodeLens(new vscode.Range(start, start), {
        title: systemPrefix + describeRate(this.rateName, counts),
        tooltip: 'Open this utterance in the report',
        command: 'misheard.showUtterance',
        arguments: [file, id],
      });
    });
  }

  dispose(): void {
    this.subscription.dispose();
    this.changeEmitter.dispose();
  }

  private get rateName(): string {
    return getRateName(this.registry.getStatus(this.file)?.settings);
  }

  private get firstVisibleLine(): number {
    return (findEditors(this.file).at(0)?.visibleRanges.at(0)?.start.line ?? 0) + 1;
  }

  private async fetchOutline(token: vscode.CancellationToken): Promise<Outline> {
    const options = { token, isBackground: true };
    const outline = await this.registry.query(
      this.file,
      'getOutline',
      [this.firstVisibleLine],
      options,
    );
    const { utterances, omittedBefore, omittedAfter } = outline;
    // The next utterances are fetched well before the viewport reaches either end of these.
    const getLineAtFraction = (fraction: number): number =>
      utterances[Math.floor(fraction * utterances.length)].range.start.line;
    this.coveredLines = {
      firstLine: omittedBefore > 0 ? getLineAtFraction(0.1) : 1,
      lastLine: omittedAfter > 0 ? getLineAtFraction(0.9) : Infinity,
    };
    return outline;
  }
}
