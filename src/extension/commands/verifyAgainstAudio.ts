import path from 'node:path';
import {
  describeProblem,
  isVerifierSize,
  PROJECT_FILE_NAME,
  type VerifierSize,
} from '../../core/index.ts';
import { loadVerifier, verifyRequests } from '../../node/inference/loadVerifier.ts';
import { escapeLabel, escapeMessage } from '../escapeText.ts';
import * as vscode from '../vscode.ts';
import { getRootProjectPath } from './chooseModel.ts';
import { runWithProgress, type Services } from './context.ts';
import { setProjectPath, setProjectValue } from './editProject.ts';

const SIZE_DETAILS: Readonly<Record<VerifierSize, string>> = {
  tiny: 'The fastest',
  base: 'About half as fast, and more accurate',
  small: 'Several times slower, and the most accurate',
};

interface VerifierItem extends vscode.QuickPickItem {
  /** Undefined for the item that opens a dialog. */
  readonly verifier?: string;
}

/** Scores the words against their audio, and names the verifier in `misheard.json`. */
export async function verifyAgainstAudio({ registry }: Services, file: string): Promise<void> {
  const status = await registry.fetchStatus(file);
  const verifier = await pickVerifier(file, status.settings?.verifier);
  if (verifier === undefined) {
    return;
  }
  const warnings = await runWithProgress(
    `Verifying ${escapeMessage(path.basename(file))}`,
    async (options) => {
      const requests = await registry.query(file, 'listPendingRequests', [verifier], options);
      const controller = new AbortController();
      options.token?.onCancellationRequested(() =>
        controller.abort(new vscode.CancellationError()),
      );
      return verifyRequests(verifier, requests, {
        signal: controller.signal,
        onProgress: options.onProgress,
        // The item that the user picked states the download and its size.
        confirmDownload: () => true,
      });
    },
  );
  if (verifier !== status.settings?.verifier) {
    const setValue = isVerifierSize(verifier) ? setProjectValue : setProjectPath;
    await setValue(status.projectPath ?? getRootProjectPath(status), 'verifier', verifier);
  }
  // The caller keeps the file open as a decode if its status has a verifier.
  await registry.fetchStatus(file);
  registry.handleFileChanges([file]);
  if (warnings.length > 0) {
    const message = `${warnings.length} audio files could not be read. ${describeProblem(warnings[0])}`;
    void vscode.window.showWarningMessage(escapeMessage(message));
  }
}

async function pickVerifier(
  file: string,
  current: string | undefined,
): Promise<string | undefined> {
  const { getDownloadSize } = loadVerifier();
  const items: VerifierItem[] = Object.entries(SIZE_DETAILS).map(([verifier, detail]) => {
    const size = getDownloadSize(verifier);
    const description = size ? `downloads ${size} from Hugging Face, once` : 'downloaded';
    return { label: `Whisper ${verifier}`, description, detail, verifier };
  });
  if (current !== undefined && !isVerifierSize(current)) {
    items.push({ label: escapeLabel(vscode.workspace.asRelativePath(current)), verifier: current });
  }
  items.sort((a, b) => Number(b.verifier === current) - Number(a.verifier === current));
  items.push({ label: '$(folder-opened) Browse…', detail: 'The directory of an ONNX Whisper' });
  const picked = await vscode.window.showQuickPick(items, {
    title: escapeLabel(`Verify ${path.basename(file)} against its audio`),
    placeHolder: `The audio stays on this machine. The choice is saved in ${PROJECT_FILE_NAME}`,
  });
  if (!picked || picked.verifier !== undefined) {
    return picked?.verifier;
  }
  const options = { title: 'Choose a model', canSelectFolders: true, canSelectFiles: false };
  return (await vscode.window.showOpenDialog(options))?.[0].fsPath;
}
