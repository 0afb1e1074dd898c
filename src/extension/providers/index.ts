import path from 'node:path';
import * as vscode from '../vscode.ts';
import type { SourceLocation, DocumentStatus } from '../../core/index.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { isOpenable, toLocation, toPosition } from '../documents.ts';
import { createEvidenceHoverProvider, createFactsHoverProvider } from './hover.ts';
import { UtteranceOutline } from './outline.ts';

/**
 * Providers are registered only for files in the registry, so that other files' menus are
 * unchanged.
 */
export function registerProviders(registry: DocumentRegistry): vscode.Disposable {
  const providersByFile = new Map<string, FileProviders>();
  const subscription = registry.onDidChange((file) => {
    const status = registry.getStatus(file);
    if (status) {
      const providers = providersByFile.get(file) ?? new FileProviders(registry, file);
      providersByFile.set(file, providers);
      providers.handleStatus(status);
    } else {
      providersByFile.get(file)?.dispose();
      providersByFile.delete(file);
    }
  });
  return new vscode.Disposable(() => {
    subscription.dispose();
    providersByFile.forEach((providers) => providers.dispose());
  });
}

function toOpenableLocations(locations: readonly SourceLocation[]): vscode.Location[] {
  return locations.filter((location) => isOpenable(location.path)).map(toLocation);
}

class FileProviders implements vscode.Disposable {
  private readonly selector: vscode.DocumentSelector;
  private readonly outline: UtteranceOutline;
  private readonly subscriptions: vscode.Disposable;
  private symbolRegistration: vscode.Disposable | undefined;
  private displayedKey = '';
  private readonly file: string;

  constructor(registry: DocumentRegistry, file: string) {
    this.file = file;
    const { languages } = vscode;
    // A pattern is matched on the user's machine, whose paths may be unlike those of a remote one.
    const selector = {
      scheme: 'file',
      pattern: `**/${path.basename(file).replace(/[*[\]{}]/g, '?')}`,
    };
    const outline = new UtteranceOutline(registry, file);
    this.selector = selector;
    this.outline = outline;
    this.subscriptions = vscode.Disposable.from(
      outline,
      outline.onDidChange(() => this.registerSymbolProvider()),
      // The hover provider registered last is shown first.
      languages.registerHoverProvider(selector, {
        provideHover: this.restrictToFile(createEvidenceHoverProvider(registry, file)),
      }),
      languages.registerHoverProvider(selector, {
        provideHover: this.restrictToFile(createFactsHoverProvider(registry, file)),
      }),
      languages.registerDefinitionProvider(selector, {
        provideDefinition: this.restrictToFile(async (_, position, token) => {
          const location = await registry.query(file, 'findCounterpart', [toPosition(position)], {
            token,
          });
          return toOpenableLocations(location ? [location] : []);
        }),
      }),
      languages.registerReferenceProvider(selector, {
        provideReferences: this.restrictToFile(async (_, position, _context, token) =>
          toOpenableLocations(
            await registry.query(file, 'findOccurrences', [toPosition(position)], { token }),
          ),
        ),
      }),
      languages.registerCodeLensProvider(selector, {
        onDidChangeCodeLenses: outline.onDidChange,
        provideCodeLenses: this.restrictToFile((_, token) => outline.provideLenses(token)),
      }),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('misheard.utteranceLenses')) {
          outline.refresh();
        }
      }),
    );
  }

  /**
   * VS Code requeries the providers after an edit to this file, but not after an edit to another.
   */
  handleStatus({ counts, plan }: DocumentStatus): void {
    const displayedKey = JSON.stringify([counts, plan.system, plan.reference]);
    if (displayedKey !== this.displayedKey) {
      this.displayedKey = displayedKey;
      this.outline.refresh();
    }
  }

  dispose(): void {
    this.symbolRegistration?.dispose();
    this.subscriptions.dispose();
  }

  /** Symbol providers have no change event, so the provider is registered again. */
  private registerSymbolProvider(): void {
    this.symbolRegistration?.dispose();
    this.symbolRegistration = vscode.languages.registerDocumentSymbolProvider(
      this.selector,
      {
        provideDocumentSymbols: this.restrictToFile((_, token) =>
          this.outline.provideSymbols(token),
        ),
      },
      { label: 'Utterances' },
    );
  }

  /** The selector's pattern also matches files of the same name in other directories. */
  private restrictToFile<Args extends unknown[], Result>(
    provide: (document: vscode.TextDocument, ...args: Args) => Result,
  ): (document: vscode.TextDocument, ...args: Args) => Result | undefined {
    return (document, ...args) =>
      document.uri.fsPath === this.file ? provide(document, ...args) : undefined;
  }
}
