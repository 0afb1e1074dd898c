import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  fsyncSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import type { OutputText } from '../core/index.ts';
import { createFileError } from './fileErrors.ts';

const WRITE_BUFFER_LENGTH = 2 ** 16;

/** Replaces a file atomically. Throws an `InputError` that names the cause. */
export function writeAtomically(path: string, text: OutputText): void {
  try {
    const existingStats = statSync(path, { throwIfNoEntry: false });
    if (!existingStats) {
      replaceFile(path, text);
    } else if (existingStats.isFile()) {
      // A rename would bypass read-only permissions, and would replace a symbolic link instead of
      // its target.
      accessSync(path, constants.W_OK);
      replaceFile(realpathSync(path), text, existingStats.mode);
    } else {
      // A pipe or a device has no contents to lose, and must not be replaced.
      writeAndClose(openSync(path, 'w'), text, false);
    }
  } catch (error) {
    throw createFileError(path, 'write', error);
  }
}

function replaceFile(path: string, text: OutputText, mode?: number): void {
  const tempPath = join(dirname(path), `.misheard-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    runInterruptibly(() => writeAndClose(openSync(tempPath, 'wx', mode), text, true));
    if (mode !== undefined) {
      chmodSync(tempPath, mode);
    }
    renameSync(tempPath, path);
  } catch (error) {
    rmSync(tempPath, { force: true });
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED') {
      process.kill(process.pid, 'SIGINT');
    }
    throw error;
  }
}

/**
 * Turns Ctrl-C during `action` into an exception, so that the caller can clean up. A signal handler
 * would not run until the synchronous work has finished.
 */
function runInterruptibly(action: () => void): void {
  if (process.getBuiltinModule('node:worker_threads').isMainThread) {
    runInNewContext('action()', { action }, { breakOnSigint: true, displayErrors: false });
  } else {
    action();
  }
}

function writeAndClose(descriptor: number, text: OutputText, shouldSync: boolean): void {
  try {
    let pending = '';
    for (const chunk of typeof text === 'string' ? [text] : text) {
      pending += chunk;
      if (pending.length >= WRITE_BUFFER_LENGTH) {
        writeFileSync(descriptor, pending);
        pending = '';
      }
    }
    writeFileSync(descriptor, pending);
    if (shouldSync) {
      fsyncSync(descriptor);
    }
  } finally {
    closeSync(descriptor);
  }
}
