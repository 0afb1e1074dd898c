export interface DirectoryEntry {
  readonly name: string;
  readonly path: string;
  readonly isDirectory: boolean;
}

/** The core's only access to files. The editor's implementation returns unsaved text. */
export interface FileSystem {
  /** Throws an `InputError` that names the cause when the file cannot be read. */
  readText(path: string, encoding?: string): string;
  /** Reads at most about `length` characters from the start, for format detection. */
  readHead(path: string, length: number, encoding?: string): string;
  /** The whole file, or at most `length` bytes of it from `start`. */
  readBytes(path: string, start?: number, length?: number): Uint8Array;
  /** A text file that ships with Misheard, by its path within the package. */
  readAsset(name: string): string;
  /** The same for a binary file. The result starts at a multiple of 8 bytes in its buffer. */
  readAssetBytes(name: string): Uint8Array;
  /** The exports of a bundle that ships with Misheard, and is separate because few runs need it. */
  loadBundle<Exports>(name: string): Exports;
  exists(path: string): boolean;
  /** Equal for all paths to one file or directory, including links and variants in letter case. */
  getIdentity(path: string): string;
  /**
   * Returns the entries of the directory `path`, sorted by name; undefined if it is not a
   * directory.
   */
  listDirectory(path: string): readonly DirectoryEntry[] | undefined;
  getParent(path: string): string;
  getBaseName(path: string): string;
  /** Resolves `path`, which may be relative, against `directory`. */
  resolve(directory: string, path: string): string;
}
