import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * A hidden file that lists the transcripts that Misheard derived in its directory. The formats have
 * no common place for a mark, and a fusion that votes would count the majority twice.
 */
const RECORD_FILE_NAME = '.misheard-outputs';
const RECORD_VERSION = 1;

/** A line holds these fields, separated by tabs. `identity` survives a rename. */
function formatFields(path: string): { name: string; identity: string } {
  const { ino, size, mtimeMs } = statSync(path);
  return {
    name: `${RECORD_VERSION}\t${JSON.stringify(basename(path))}\t`,
    identity: `${ino}:${size}:${mtimeMs}`,
  };
}

/** Records that `path` was derived from other transcripts. Does nothing for a pipe or a device. */
export function recordDerivedFile(path: string): void {
  try {
    if (statSync(path).isFile()) {
      const { name, identity } = formatFields(path);
      // Appending is safe while other processes write to the same directory.
      appendFileSync(join(dirname(path), RECORD_FILE_NAME), `${name}${identity}\n`);
    }
  } catch {
    // The record may belong to another user. The output itself is complete.
  }
}

/** Whether `path` has the name of a recorded file, or is one that was renamed. */
export function isDerivedFile(path: string): boolean {
  try {
    const lines = readFileSync(join(dirname(path), RECORD_FILE_NAME), 'utf8').split(/\r?\n/);
    const { name, identity } = formatFields(path);
    return lines.some((line) => line.startsWith(name) || line.endsWith(`\t${identity}`));
  } catch {
    // Most directories have no record.
    return false;
  }
}
