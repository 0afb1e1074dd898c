import type { Direction, NavigationTarget } from '../../core/index.ts';
import { toPosition, toRange } from '../documents.ts';
import { describeLowConfidenceWord } from '../findings/findingMessages.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { escapeLabel, escapeMessage } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import { validateStatus, runWithProgress, type FileCommand } from './context.ts';
import { selectRange } from '../transcript/renderLimit.ts';

const MESSAGE_TIMEOUT_MS = 8000;

let statusMessage: vscode.Disposable | undefined;

/**
 * Creates a command that steps through observed errors in file order or, without a reference,
 * through the lowest-confidence words.
 */
export function createNavigationCommand(direction: Direction): FileCommand {
  return async ({ registry }, file) => {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.uri.fsPath !== file) {
      throw new Error('Put the cursor in a decode of at most 50 MiB first.');
    }
    const status = await registry.fetchStatus(file);
    validateStatus(status);
    await (status.counts ? goToError : goToLowConfidenceWord)(registry, editor, direction);
  };
}

async function goToError(
  registry: DocumentRegistry,
  editor: vscode.TextEditor,
  direction: Direction,
): Promise<void> {
  const from = toPosition(editor.selection.start);
  const target = await registry.query(editor.document.uri.fsPath, 'findAdjacentError', [
    from,
    direction,
  ]);
  const errorCount = registry.getStatus(editor.document.uri.fsPath)?.counts?.errors ?? 0;
  await revealTarget(
    editor,
    target,
    target ? describeTarget(target, errorCount) : 'No errors in this file',
  );
}

/** `errorCount` includes the errors of utterances that the file lacks, which have no mark. */
function describeTarget(
  { ordinal, count = 1, total }: NavigationTarget,
  errorCount: number,
): string {
  const position = count > 1 ? `Errors ${ordinal}–${ordinal + count - 1}` : `Error ${ordinal}`;
  const remainder = errorCount > total ? ` in this file, of ${errorCount} in all` : '';
  return `${position} of ${total}${remainder}`;
}

async function goToLowConfidenceWord(
  registry: DocumentRegistry,
  editor: vscode.TextEditor,
  direction: Direction,
): Promise<void> {
  const { words, reason } = await runWithProgress('Misheard', (options) =>
    registry.query(editor.document.uri.fsPath, 'getLowConfidenceWords', [], options),
  );
  const total = words.length;
  if (total === 0) {
    void vscode.window.showInformationMessage(
      escapeMessage(reason ?? 'No word of this file is in doubt.'),
    );
    return;
  }
  const currentIndex = words.findIndex(({ range }) => toRange(range).isEqual(editor.selection));
  const index =
    currentIndex < 0 ? 0 : (currentIndex + (direction === 'next' ? 1 : total - 1)) % total;
  const word = words[index];
  const target = { range: word.range, ordinal: index + 1, total };
  await revealTarget(
    editor,
    target,
    `#${target.ordinal} of ${total} to check, ${describeLowConfidenceWord(word)}`,
  );
}

async function revealTarget(
  editor: vscode.TextEditor,
  target: NavigationTarget | undefined,
  text: string,
): Promise<void> {
  if (target) {
    await selectRange(editor, toRange(target.range));
  }
  statusMessage?.dispose();
  statusMessage = vscode.window.setStatusBarMessage(escapeLabel(text), MESSAGE_TIMEOUT_MS);
}
