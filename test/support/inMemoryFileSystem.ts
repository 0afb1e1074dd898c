import { posix } from 'node:path';
import { InputError } from '../../src/core/base/problem.ts';
import type { DirectoryEntry, FileSystem } from '../../src/core/base/fileSystem.ts';
import { loadBundle, readAsset, readAssetBytes } from '../../src/node/assets.ts';

/** Files by path, all absolute or all relative. Directories are implicit. */
export class InMemoryFileSystem implements FileSystem {
  readonly files: Map<string, string>;
  /** Every path read so far, whole or in part. */
  readonly reads: string[] = [];

  constructor(files: Record<string, string> = {}) {
    this.files = new Map(Object.entries(files));
  }

  readText(path: string): string {
    const text = this.files.get(path);
    if (text === undefined) {
      throw InputError.fromMessage(
        path,
        'Cannot read this file: there is no such file or directory.',
      );
    }
    this.reads.push(path);
    return text;
  }

  readHead(path: string, length: number): string {
    return this.readText(path).slice(0, length);
  }

  /** Each character of the file stands for one byte. */
  readBytes(path: string, start = 0, length = Infinity): Uint8Array {
    return Buffer.from(this.readText(path), 'latin1').subarray(start, start + length);
  }

  readAssetBytes(name: string): Uint8Array {
    return readAssetBytes(name);
  }

  readAsset(name: string): string {
    return readAsset(name);
  }

  loadBundle<Exports>(name: string): Exports {
    return loadBundle<Exports>(name);
  }

  resolve(directory: string, path: string): string {
    return posix.isAbsolute(path) ? path : posix.join(directory, path);
  }

  exists(path: string): boolean {
    return this.files.has(path) || this.listDirectory(path) !== undefined;
  }

  getIdentity(path: string): string {
    return posix.normalize(path);
  }

  listDirectory(path: string): DirectoryEntry[] | undefined {
    const prefix = path === '.' ? '' : posix.join(path, '/');
    const entries = new Map<string, DirectoryEntry>();
    for (const file of this.files.keys()) {
      if (file.startsWith(prefix)) {
        const [name, ...remainingSegments] = file.slice(prefix.length).split('/');
        entries.set(name, { name, path: prefix + name, isDirectory: remainingSegments.length > 0 });
      }
    }
    const sorted = [...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    return sorted.length > 0 ? sorted : undefined;
  }

  getParent(path: string): string {
    return posix.dirname(path);
  }

  getBaseName(path: string): string {
    return posix.basename(path);
  }
}
