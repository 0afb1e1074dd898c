import { realpathSync, statSync } from 'node:fs';

/** Returns a string that changes whenever the file `path` does. */
export function readFileVersion(path: string): string {
  try {
    const { mtimeMs, ctimeMs, size } = statSync(path);
    return `${mtimeMs} ${ctimeMs} ${size}`;
  } catch {
    return 'unreadable';
  }
}

/**
 * Returns the device and inode, which are the same for all paths to one file, including links and
 * case variants. Undefined unless `path` is a regular file or a directory.
 */
export function readFileIdentity(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    // Some network file systems give every file the inode 0.
    const id = stats.ino === 0n ? realpathSync.native(path) : stats.ino;
    return stats.isFile() || stats.isDirectory() ? `${stats.dev}:${id}` : undefined;
  } catch {
    return undefined;
  }
}
