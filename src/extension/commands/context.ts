import * as vscode from '../vscode.ts';
import { describeProblem, type DocumentStatus } from '../../core/index.ts';
import type { ChoiceStore } from '../choiceStore.ts';
import type { DocumentRegistry } from '../documentRegistry.ts';
import type { QueryOptions } from '../engine/engineClient.ts';
import type { ReadOnlyTexts } from '../readOnlyTexts.ts';
import type { ReportView } from '../reportView.ts';

export interface Services {
  readonly registry: DocumentRegistry;
  readonly choiceStore: ChoiceStore;
  readonly report: ReportView;
  readonly texts: ReadOnlyTexts;
}

/** A command on one file, which is retained in the registry while the command runs. */
export type FileCommand = (
  services: Services,
  file: string,
  systems?: readonly string[],
) => Promise<void>;

/**
 * Shorter work shows no notification, because VS Code drops one of several notifications shown in
 * quick succession.
 */
const PROGRESS_DELAY_MS = 400;

/**
 * Calls `runQueries`. After `PROGRESS_DELAY_MS`, a notification shows the progress and allows
 * cancellation.
 */
export async function runWithProgress<Result>(
  title: string,
  runQueries: (options: QueryOptions) => Promise<Result>,
): Promise<Result> {
  const cancellation = new vscode.CancellationTokenSource();
  let notification: vscode.Progress<{ message: string }> | undefined;
  const result = runQueries({
    token: cancellation.token,
    onProgress: (task, fraction) =>
      notification?.report({ message: `${task} ${Math.round(100 * fraction)}%` }),
  });
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const timer = setTimeout(() => {
    void vscode.window.withProgress(options, (progress, token) => {
      notification = progress;
      token.onCancellationRequested(() => cancellation.cancel());
      return Promise.allSettled([result]);
    });
  }, PROGRESS_DELAY_MS);
  try {
    return await result;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Throws the first error in `problems`, which means that the file or its reference cannot be used.
 */
export function validateStatus({ problems }: DocumentStatus): void {
  const error = problems.find(({ severity }) => severity === 'error');
  if (error) {
    throw new Error(describeProblem(error));
  }
}
