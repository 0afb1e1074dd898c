import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import {
  CONDITION_MODEL_FILE,
  TRACK_FORMAT_VERSION,
  type AnalysisRequest,
} from '../../core/index.ts';
import { readAsset } from '../assets.ts';
import { getCacheDirectory } from '../cacheDirectory.ts';

/** An entry takes 0.5 MB for an hour of audio, and is deleted this long after it was written. */
const MAX_AGE_MILLISECONDS = 90 * 24 * 3600 * 1000;

/** The results of `analyzeRecording` on disk. Without a writable cache directory it stores nothing. */
export class TrackCache {
  private readonly crypto = process.getBuiltinModule('node:crypto');
  private readonly modelHash = this.crypto.hash('sha256', readAsset(CONDITION_MODEL_FILE));
  private hasDeletedExpired = false;

  /** The key changes whenever the audio file or the model does. */
  computeKey({ path, channel }: AnalysisRequest, fileVersion: string): string {
    const identity = [TRACK_FORMAT_VERSION, this.modelHash, path, fileVersion, channel];
    return this.crypto.hash('sha256', JSON.stringify(identity));
  }

  read(key: string): Int8Array | undefined {
    try {
      return new Int8Array(readFileSync(join(getCacheDirectory('audio'), key)));
    } catch {
      return undefined;
    }
  }

  write(key: string, values: Int8Array): void {
    const directory = getCacheDirectory('audio');
    try {
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      const temporaryPath = join(directory, this.crypto.randomUUID());
      writeFileSync(temporaryPath, values);
      renameSync(temporaryPath, join(directory, key));
      this.deleteExpired(directory);
    } catch {
      // The next run analyses the audio again.
    }
  }

  private deleteExpired(directory: string): void {
    const names = this.hasDeletedExpired ? [] : readdirSync(directory);
    this.hasDeletedExpired = true;
    for (const path of names.map((name) => join(directory, name))) {
      if (Date.now() - statSync(path).mtimeMs > MAX_AGE_MILLISECONDS) {
        rmSync(path);
      }
    }
  }
}
