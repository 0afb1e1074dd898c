import * as vscode from '../vscode.ts';
import type { LowConfidenceWords, Findings } from '../../core/index.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { getVisiblePaths } from '../documents.ts';
import { getDisplaySetting } from '../settings.ts';
import { showError } from '../showError.ts';

/** Findings are computed over the whole file, so updates are debounced. */
const DEBOUNCE_MS = 400;

export interface FileFindings extends Findings {
  /** Undefined if disabled by `problems.likelyErrors`. */
  readonly lowConfidenceWords: LowConfidenceWords | undefined;
}

/** The latest findings of each registered file. They are computed only for visible files. */
export class FindingsStore implements vscode.Disposable {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  private readonly findingsByFile = new Map<string, FileFindings & { readonly cacheKey: string }>();
  private readonly subscriptions: vscode.Disposable;
  private cancellation: vscode.CancellationTokenSource | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly registry: DocumentRegistry;

  constructor(registry: DocumentRegistry) {
    this.registry = registry;
    this.subscriptions = vscode.Disposable.from(
      this.changeEmitter,
      registry.onDidChange((file) => {
        if (!registry.getStatus(file) && this.findingsByFile.delete(file)) {
          this.changeEmitter.fire();
        }
        this.scheduleUpdate();
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.scheduleUpdate()),
    );
  }

  getEntries(): [string, FileFindings][] {
    return [...this.findingsByFile];
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private scheduleUpdate(): void {
    clearTimeout(this.timer);
    this.cancellation?.cancel();
    if (this.registry.getEntries().length > 0) {
      this.timer = setTimeout(() => void this.updateFindings().catch(showError), DEBOUNCE_MS);
    }
  }

  private async updateFindings(): Promise<void> {
    const { registry, findingsByFile } = this;
    const cancellation = new vscode.CancellationTokenSource();
    this.cancellation = cancellation;
    registry.changeToken.onCancellationRequested(() => cancellation.cancel());
    const options = { token: cancellation.token, isIdle: true };
    const visiblePaths = getVisiblePaths();
    for (const [file, { revision, counts, systemName }] of registry.getEntries()) {
      const mode = getDisplaySetting(file, 'problems.likelyErrors');
      const shouldRankWords = mode === 'always' || (mode !== 'never' && !counts);
      const cacheKey = `${revision} ${shouldRankWords}`;
      if (findingsByFile.get(file)?.cacheKey === cacheKey) {
        continue;
      }
      if (systemName !== undefined && visiblePaths.includes(file)) {
        const findings = await registry.query(file, 'getFindings', [], options);
        const lowConfidenceWords = shouldRankWords
          ? await registry.query(file, 'getLowConfidenceWords', [], options)
          : undefined;
        findingsByFile.set(file, { ...findings, lowConfidenceWords, cacheKey });
      } else {
        // A hidden file's findings may be stale, and are recomputed when it becomes visible.
        findingsByFile.delete(file);
      }
      this.changeEmitter.fire();
    }
  }
}
