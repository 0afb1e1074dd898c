import type { FileSystem } from '../base/fileSystem.ts';
import { LatestResultCache } from '../base/latestResultCache.ts';

/** A file system that outlives its evaluations, as that of an open document does. */
export interface VersionedFileSystem extends FileSystem {
  /** The version changes whenever the file does. */
  getFileVersion(path: string): string;
}

/**
 * Lattices, audio and the features computed from them, kept from one corpus to the next so that an
 * edit does not read them again. It lives as long as its file system. If that has no file versions,
 * no edit follows, and nothing is stored.
 */
export class CrossEditCache {
  private static readonly instances = new WeakMap<FileSystem, CrossEditCache>();
  private readonly results = new LatestResultCache();
  private readonly fileSystem: FileSystem | VersionedFileSystem;

  private constructor(fileSystem: FileSystem) {
    this.fileSystem = fileSystem;
  }

  static getInstance(fileSystem: FileSystem): CrossEditCache {
    const cache = this.instances.get(fileSystem) ?? new CrossEditCache(fileSystem);
    this.instances.set(fileSystem, cache);
    return cache;
  }

  /** Reuses the latest result for `key` until `getDependencies` returns other values. */
  getOrCompute<Result>(
    key: string,
    getDependencies: (fileSystem: VersionedFileSystem) => readonly unknown[],
    compute: () => Result,
  ): Result {
    return 'getFileVersion' in this.fileSystem
      ? this.results.getOrCompute(key, getDependencies(this.fileSystem), compute)
      : compute();
  }
}
