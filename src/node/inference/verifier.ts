// The entry point of `dist/verifier.js`, which is loaded only when a verifier is set.
import { on } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import {
  isVerifierSize,
  VERIFIER_SIZES,
  type Problem,
  type VerificationRequest,
} from '../../core/index.ts';
import { getBundlePath } from '../assets.ts';
import { downloadModel, getModelEndpoint } from './downloadModel.ts';
import { getModelDirectory, MODEL_FILES } from './modelFiles.ts';
import { countReleaseBytes, MODEL_RELEASES } from './modelReleases.ts';
import type { WorkerInput, WorkerMessage } from './verifierWorker.ts';

export interface VerifierOptions {
  /** Called before a download with a sentence that gives its size. False skips the verification. */
  readonly confirmDownload: (description: string) => boolean | Promise<boolean>;
  readonly onProgress?: (task: string, fraction: number) => void;
  /** The scores of the requests that were finished stay in the cache. */
  readonly signal?: AbortSignal;
}

/** Returns the size of the download that `verifier` still needs, such as "43 MB". */
export function getDownloadSize(verifier: string): string | undefined {
  return isVerifierSize(verifier) && !existsSync(getModelDirectory(verifier))
    ? `${Math.round(countReleaseBytes(MODEL_RELEASES[verifier]) / 1e6)} MB`
    : undefined;
}

/**
 * Stores the scores of `requests`, and returns a warning for each audio file that is unreadable.
 * Rejects with the reason of `signal`, or with an `Error` whose message is for the user.
 */
export async function runVerifier(
  verifier: string,
  requests: readonly VerificationRequest[],
  { confirmDownload, onProgress, signal }: VerifierOptions,
): Promise<Problem[]> {
  const directory = getModelDirectory(verifier);
  const downloadSize = getDownloadSize(verifier);
  if (isVerifierSize(verifier) && downloadSize) {
    const description = `Whisper ${verifier} (${downloadSize}) from ${getModelEndpoint()} to ${directory}`;
    if (!(await confirmDownload(description))) {
      return [];
    }
    await downloadModel(MODEL_RELEASES[verifier], directory, {
      signal,
      onProgress: (fraction) => onProgress?.(`Downloading ${downloadSize}`, fraction),
    });
  }
  const missingName = Object.values(MODEL_FILES).find((name) => !existsSync(join(directory, name)));
  if (missingName !== undefined) {
    throw new Error(
      `The verifier must be ${VERIFIER_SIZES.join(', ')} or the directory of an ONNX Whisper, but ${join(directory, missingName)} does not exist.`,
    );
  }
  return runWorker({ verifier, requests }, { onProgress, signal });
}

/** A worker keeps the caller's thread free, stops at once, and releases the model's memory. */
async function runWorker(
  workerData: WorkerInput,
  { onProgress, signal }: Omit<VerifierOptions, 'confirmDownload'>,
): Promise<Problem[]> {
  signal?.throwIfAborted();
  // The caller's flags, such as --input-type, may be invalid for a worker.
  const worker = new Worker(getBundlePath('verifierWorker'), { workerData, execArgv: [] });
  try {
    const messages = on(worker, 'message', { signal, close: ['exit'] });
    for await (const [message] of messages as AsyncIterable<[WorkerMessage]>) {
      if ('warnings' in message) {
        return message.warnings;
      }
      onProgress?.('Verifying against audio', message.fraction);
    }
    throw new Error('The verifier exited before it finished.');
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    await worker.terminate();
  }
}
