import type { DirectoryEntry, FileSystem } from '../../base/fileSystem.ts';
import { UNDECODABLE_CHARACTER } from '../../base/source.ts';
import { withOverrides } from '../loading/fileSystemOverrides.ts';

/** The part of the disk that one search may list, and the part that it has listed. */
export class SearchScope {
  /** Lists each directory once, and none outside `rootDirectory`. */
  readonly fileSystem: FileSystem;
  private readonly listings = new Map<string, readonly DirectoryEntry[] | undefined>();

  constructor(fileSystem: FileSystem, rootDirectory: string | undefined) {
    const listInScope = (path: string): readonly DirectoryEntry[] | undefined =>
      rootDirectory === undefined || isInDirectory(fileSystem, path, rootDirectory)
        ? fileSystem.listDirectory(path)
        : undefined;
    this.fileSystem = withOverrides(fileSystem, {
      listDirectory: (path) => {
        if (!this.listings.has(path)) {
          this.listings.set(path, listInScope(path));
        }
        return this.listings.get(path);
      },
      // A file in another encoding must still be found, so that loading it reports the cause.
      readHead: (path, length, encoding) =>
        fileSystem.readHead(path, length, encoding).replaceAll(UNDECODABLE_CHARACTER, 'x'),
    });
  }

  get listedDirectories(): string[] {
    return [...this.listings].flatMap(([path, entries]) => (entries ? path : []));
  }
}

export function isInDirectory(fileSystem: FileSystem, path: string, directory: string): boolean {
  const parent = fileSystem.getParent(path);
  return path === directory || (parent !== path && isInDirectory(fileSystem, parent, directory));
}
