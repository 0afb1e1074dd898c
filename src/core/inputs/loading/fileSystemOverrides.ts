import type { FileSystem } from '../../base/fileSystem.ts';

/** Returns a file system that delegates to `fileSystem`, except for the methods in `overrides`. */
export function withOverrides(fileSystem: FileSystem, overrides: Partial<FileSystem>): FileSystem {
  return Object.assign(Object.create(fileSystem) as FileSystem, overrides);
}

/** Returns a file system that reads every file in `encoding`, unless it has a byte-order mark. */
export function withEncoding(fileSystem: FileSystem, encoding: string | undefined): FileSystem {
  return encoding === undefined
    ? fileSystem
    : withOverrides(fileSystem, {
        readText: (path) => fileSystem.readText(path, encoding),
        readHead: (path, length) => fileSystem.readHead(path, length, encoding),
      });
}
