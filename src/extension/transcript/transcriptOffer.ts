import path from 'node:path';
import { hasRightToLeftLetter } from '../../core/views/editor/textDirection.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { getActivePath } from '../documents.ts';
import { escapeMessage } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import { getRenderLimit } from './renderLimit.ts';

const SAMPLE_LINE_COUNT = 200;
const DISMISSED_KEY = 'isTranscriptOfferDismissed';

/** Returns why the text editor cannot show `document` as readable text, if it cannot. */
function findUnreadableReason(document: vscode.TextDocument): string | undefined {
  const length = Math.min(document.lineCount, SAMPLE_LINE_COUNT);
  const lines = Array.from({ length }, (_, index) => document.lineAt(index).text);
  const renderLimit = getRenderLimit(document);
  if (lines.some((line) => line.length > renderLimit)) {
    return 'has lines that are too long for the text editor';
  }
  if (document.languageId === 'json') {
    return 'has its words spread over JSON fields';
  }
  return lines.some(hasRightToLeftLetter) ? 'has right-to-left text' : undefined;
}

/** Registers a status bar item for every decode, and a notification, once per window, for an unreadable one. */
export function registerTranscriptOffer(
  registry: DocumentRegistry,
  globalState: vscode.Memento,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('transcript', vscode.StatusBarAlignment.Left, 1.5);
  item.name = 'Misheard: Transcript';
  item.text = '$(book) Transcript';
  item.tooltip = 'Read this decode as running text';
  item.command = 'misheard.showTranscript';
  let hasOffered = globalState.get(DISMISSED_KEY, false);

  const offerTranscript = async ({ uri }: vscode.TextDocument, reason: string): Promise<void> => {
    hasOffered = true;
    const message = escapeMessage(`${path.basename(uri.fsPath)} ${reason}.`);
    const choice = await vscode.window.showInformationMessage(
      message,
      'Show Transcript',
      "Don't Ask Again",
    );
    if (choice === 'Show Transcript') {
      await vscode.commands.executeCommand('misheard.showTranscript', uri);
    } else if (choice) {
      await globalState.update(DISMISSED_KEY, true);
    }
  };

  const updateOffer = (): void => {
    const status = registry.getStatus(getActivePath());
    const isTextTab =
      vscode.window.tabGroups.activeTabGroup.activeTab?.input instanceof vscode.TabInputText;
    if (!isTextTab || status?.systemName === undefined || status.plan.side !== 'hypothesis') {
      return item.hide();
    }
    item.show();
    const document = vscode.window.activeTextEditor?.document;
    const reason = document && !hasOffered && findUnreadableReason(document);
    if (reason) {
      void offerTranscript(document, reason);
    }
  };
  return vscode.Disposable.from(
    item,
    registry.onDidChange(updateOffer),
    vscode.window.onDidChangeActiveTextEditor(updateOffer),
    vscode.window.tabGroups.onDidChangeTabs(updateOffer),
  );
}
