import { ChoiceStore } from './choiceStore.ts';
import { registerCommands } from './commands/index.ts';
import { CurrentFile } from './currentFile.ts';
import { Decorations } from './decorations.ts';
import { registerCrashRecovery } from './engine/crashRecovery.ts';
import { WorkerPool } from './engine/workerPool.ts';
import { registerDiagnostics } from './findings/diagnostics.ts';
import { registerDroppedSpeechDecorations } from './findings/droppedSpeechDecorations.ts';
import { FindingsStore } from './findings/findingsStore.ts';
import { registerQuickFixes } from './findings/quickFixes.ts';
import { OpenDecodes } from './openDecodes.ts';
import { registerProviders } from './providers/index.ts';
import { ReadOnlyTexts } from './readOnlyTexts.ts';
import { registerReferencePrompt } from './referencePrompt.ts';
import { ReportView } from './reportView.ts';
import { SideBar } from './sideBar.ts';
import { registerStatusBar } from './statusBar.ts';
import { DocumentRegistry } from './documentRegistry.ts';
import type * as vscode from './vscode.ts';
import { TranscriptEditor } from './transcript/transcriptEditor.ts';
import { registerTranscriptOffer } from './transcript/transcriptOffer.ts';

export function activate(context: vscode.ExtensionContext): void {
  const workers = new WorkerPool(context.asAbsolutePath('dist/worker.js'));
  const choiceStore = new ChoiceStore(context.globalState);
  const registry = new DocumentRegistry(workers, choiceStore);
  const openDecodes = new OpenDecodes(registry, choiceStore);
  const report = new ReportView(context.extensionUri, registry);
  const currentFile = new CurrentFile(registry, report);
  const findings = new FindingsStore(registry);
  const texts = new ReadOnlyTexts();
  context.subscriptions.push(
    openDecodes,
    report,
    registry,
    workers,
    new Decorations(registry),
    findings,
    texts,
    new SideBar(registry, currentFile),
    new TranscriptEditor(context, registry),
    registerTranscriptOffer(registry, context.globalState),
    registerProviders(registry),
    registerDiagnostics(registry, findings),
    registerQuickFixes(findings),
    registerDroppedSpeechDecorations(findings),
    registerStatusBar(registry, currentFile, workers),
    registerCommands(context, { registry, choiceStore, report, texts }, currentFile, openDecodes),
    registerReferencePrompt(registry),
    registerCrashRecovery(workers, registry),
  );
}
