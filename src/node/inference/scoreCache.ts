import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  isVerifierSize,
  VERIFIER_COLUMNS,
  VERIFIER_FORMAT_VERSION,
  type VerificationRequest,
} from '../../core/index.ts';
import { getCacheDirectory } from '../cacheDirectory.ts';
import { createFileError } from '../fileErrors.ts';
import { readFileVersion } from '../fileVersion.ts';
import { MODEL_FILES } from './modelFiles.ts';

// An entry is the 32-bit floats of one request. Its name is a hash, so no text is stored.

export function getScoreDirectory(): string {
  return getCacheDirectory(`verifier-scores-v${VERIFIER_FORMAT_VERSION}`);
}

/** The path changes whenever the model, the audio file or the text does. */
export function getScorePath(verifier: string, request: VerificationRequest): string {
  const { path, channel, beginSeconds, endSeconds, language, texts } = request;
  const model = isVerifierSize(verifier)
    ? verifier
    : Object.values(MODEL_FILES).map((name) => readFileVersion(join(verifier, name)));
  // The editor spells a drive letter in lower case.
  const audio = [
    resolve(path).toLowerCase(),
    readFileVersion(path),
    channel,
    beginSeconds,
    endSeconds,
  ];
  const identity = JSON.stringify([model, audio, language, texts]);
  return join(
    getScoreDirectory(),
    process.getBuiltinModule('node:crypto').hash('sha256', identity),
  );
}

export function readScores(
  verifier: string,
  request: VerificationRequest,
): Float32Array | undefined {
  try {
    const { buffer } = new Uint8Array(readFileSync(getScorePath(verifier, request)));
    const values = new Float32Array(buffer);
    return values.length === request.texts.length * VERIFIER_COLUMNS.length ? values : undefined;
  } catch {
    return undefined;
  }
}

/** `scorePath` is from `getScorePath`. Throws an `InputError` if it cannot be written. */
export function writeScores(scorePath: string, values: Float32Array): void {
  try {
    mkdirSync(getScoreDirectory(), { recursive: true, mode: 0o700 });
    const temporaryPath = `${scorePath}.${process.getBuiltinModule('node:crypto').randomUUID()}`;
    writeFileSync(temporaryPath, values);
    renameSync(temporaryPath, scorePath);
  } catch (error) {
    throw createFileError(getScoreDirectory(), 'write', error);
  }
}
