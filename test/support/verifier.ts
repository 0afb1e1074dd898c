import { existsSync } from 'node:fs';
import path from 'node:path';

const TOOLS_DIRECTORY = path.resolve(import.meta.dirname, '../../.vscode-test');

/** Whisper tiny, as `.ci/run` downloads it. */
export const WHISPER_DIRECTORY =
  process.env.MISHEARD_WHISPER ?? path.join(TOOLS_DIRECTORY, 'whisper-tiny');
/** It has the packages of `test/peers/requirements.txt`. */
export const PYTHON_PATH =
  process.env.MISHEARD_PYTHON ?? path.join(TOOLS_DIRECTORY, 'python/bin/python');

/** Synthetic speech by flite: "I left my keys on the kitchen table." */
export const SPEECH_PATH = path.resolve(import.meta.dirname, '../fixtures/verifier/keys.wav');
export const MISHEARD_TEXT = 'I left my bicycle on the kitchen table.';
export const INFERENCE_TIMEOUT_MS = 600_000;

/** `it`, or a skipped test that says why, if one of `requiredPaths` is absent. */
export function itWithPaths(requiredPaths: string[], title: string, test: () => unknown): void {
  const missingPath = requiredPaths.find((requiredPath) => !existsSync(requiredPath));
  if (missingPath === undefined) {
    it(title, async () => void (await test())).timeout(INFERENCE_TIMEOUT_MS);
  } else {
    it.skip(`${title} (skipped: no ${missingPath}; see .ci/run)`);
  }
}
