import nodePath from 'node:path';
import {
  NO_PROGRESS,
  type ProgressReporter,
  type CachingFileSystem,
  type VersionedFileSystem,
  type VerificationRequest,
} from '../../core/index.ts';
import { DiskFileSystem } from '../diskFileSystem.ts';
import { readFileVersion } from '../fileVersion.ts';
import { isDerivedFile } from '../outputRecord.ts';
import { getScoreDirectory } from '../inference/scoreCache.ts';

interface CachedText {
  readonly text: string;
  readonly encoding: string | undefined;
  /** The version of the file on disk; undefined for unsaved text. */
  readonly fileVersion: string | undefined;
}

/** Returns the absolute `path` as `Uri.fsPath` gives it: normalised, with a lower-case drive. */
export function toEditorSpelling(path: string, platformPath = nodePath): string {
  return platformPath.resolve(path).replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

/** The disk overlaid with unsaved text. It caches what was read, to detect changes. */
export class EditorFileSystem
  extends DiskFileSystem
  implements VersionedFileSystem, CachingFileSystem
{
  private readonly cachedTexts = new Map<string, CachedText>();
  /** The versions of files that could not be read, and of those whose version was requested. */
  private readonly fileVersions = new Map<string, string>();
  private readonly unsavedTexts: ReadonlyMap<string, string>;
  private readonly progress: ProgressReporter;

  constructor(unsavedTexts: ReadonlyMap<string, string>, progress: ProgressReporter = NO_PROGRESS) {
    super();
    this.unsavedTexts = unsavedTexts;
    this.progress = progress;
  }

  override readText(path: string, encoding?: string): string {
    // Readers report no progress, so this is where reading can be cancelled.
    this.progress.report('Reading', 0);
    const cached = this.cachedTexts.get(path);
    const entry =
      cached && cached.encoding === encoding ? cached : this.readUncached(path, encoding);
    this.cachedTexts.set(path, entry);
    return entry.text;
  }

  override readHead(path: string, length: number, encoding?: string): string {
    return this.unsavedTexts.get(path)?.slice(0, length) ?? super.readHead(path, length, encoding);
  }

  /**
   * The version as of the last `evictChanged`, like the text. The version of unsaved text is the
   * text itself.
   */
  getFileVersion(path: string): string {
    const entry = this.cachedTexts.get(path);
    if (entry || this.unsavedTexts.has(path)) {
      return entry?.fileVersion ?? this.readText(path, entry?.encoding);
    }
    const fileVersion = this.fileVersions.get(path) ?? readFileVersion(path);
    this.fileVersions.set(path, fileVersion);
    return fileVersion;
  }

  /** Spells an absolute path as the editor does, since paths identify the open documents. */
  override resolve(directory: string, path: string): string {
    return toEditorSpelling(super.resolve(directory, path));
  }

  override readVerifierScores(
    verifier: string,
    request: VerificationRequest,
  ): Float32Array | undefined {
    // New scores then count as a change.
    this.getFileVersion(getScoreDirectory());
    return super.readVerifierScores(verifier, request);
  }

  isDerived(path: string): boolean {
    return isDerivedFile(path);
  }

  evictChanged(): boolean {
    const previousSize = this.cachedTexts.size + this.fileVersions.size;
    for (const [path, { text, fileVersion }] of this.cachedTexts) {
      const unsavedText = this.unsavedTexts.get(path);
      if (
        unsavedText === undefined ? fileVersion !== readFileVersion(path) : unsavedText !== text
      ) {
        this.cachedTexts.delete(path);
      }
    }
    for (const [path, fileVersion] of this.fileVersions) {
      if (this.unsavedTexts.has(path) || fileVersion !== readFileVersion(path)) {
        this.fileVersions.delete(path);
      }
    }
    return this.cachedTexts.size + this.fileVersions.size < previousSize;
  }

  private readUncached(path: string, encoding: string | undefined): CachedText {
    const text = this.unsavedTexts.get(path);
    if (text !== undefined) {
      return { text, encoding, fileVersion: undefined };
    }
    // The version is read first, so that a write during the read is detected later.
    const fileVersion = readFileVersion(path);
    try {
      return { text: super.readText(path, encoding), encoding, fileVersion };
    } catch (error) {
      this.fileVersions.set(path, fileVersion);
      throw error;
    }
  }
}
