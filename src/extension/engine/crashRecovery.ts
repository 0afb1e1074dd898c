import { OUT_OF_MEMORY_CAUSE } from '../../node/engine/workerLimits.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import { escapeMessage } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import type { WorkerPool } from './workerPool.ts';

/**
 * A second crash within this interval is likely to recur, so the user is asked before a restart.
 */
const REPEATED_CRASH_WINDOW_MS = 60_000;

/** Restarts a crashed worker and notifies the user. */
export function registerCrashRecovery(
  workers: WorkerPool,
  registry: DocumentRegistry,
): vscode.Disposable {
  let lastCrashMs = -Infinity;
  return workers.onDidCrash(async (cause) => {
    const isRepeatedCrash = Date.now() - lastCrashMs < REPEATED_CRASH_WINDOW_MS;
    lastCrashMs = Date.now();
    const message = `Misheard's engine stopped (${escapeMessage(cause)})`;
    registry.clearStatuses();
    if (cause === OUT_OF_MEMORY_CAUSE) {
      // A restart would read the same files.
      void vscode.window.showErrorMessage(`${message}.`);
    } else if (!isRepeatedCrash) {
      void vscode.window.showWarningMessage(`${message} and was restarted.`);
      registry.refresh();
    } else if (await vscode.window.showErrorMessage(`${message} again.`, 'Restart')) {
      registry.refresh();
    }
  });
}
