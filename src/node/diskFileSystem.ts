import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs';
import type { Dirent } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type {
  AnalysisRequest,
  AudioFileSystem,
  ByteReader,
  DirectoryEntry,
  InputError,
  ProgressReporter,
  VerificationRequest,
  VerifierFileSystem,
} from '../core/index.ts';
import { loadBundle, readAsset, readAssetBytes } from './assets.ts';
import { getAudioService } from './audio/audioService.ts';
import { decodeHead, validateTextSize, decodeText } from './decoding.ts';
import { createFileError } from './fileErrors.ts';
import { readFileIdentity } from './fileVersion.ts';
import { readScores } from './inference/scoreCache.ts';

const STANDARD_INPUTS = ['-', '/dev/stdin'];

/** Reads files from disk. Relative paths stay relative, so that messages show them as typed. */
export class DiskFileSystem implements AudioFileSystem, VerifierFileSystem {
  /** Cached, because a pipe can be read only once. */
  private readonly pipedTexts = new Map<string, string>();

  readText(path: string, encoding?: string): string {
    try {
      const stats = path === '-' ? undefined : statSync(path);
      if (stats?.isFile()) {
        validateTextSize(stats.size);
        return decodeText(readFileSync(path), encoding);
      }
      // Standard input cannot be opened by name when it is a socket, as a parent process makes it.
      const text =
        this.pipedTexts.get(path) ??
        decodeText(readFileSync(STANDARD_INPUTS.includes(path) ? 0 : path), encoding);
      this.pipedTexts.set(path, text);
      return text;
    } catch (error) {
      throw createFileError(path, 'read', error);
    }
  }

  /** Empty for a pipe that has not been read: reading would consume it, or block indefinitely. */
  readHead(path: string, length: number, encoding?: string): string {
    try {
      if (path === '-' || !statSync(path).isFile()) {
        return this.pipedTexts.get(path)?.slice(0, length) ?? '';
      }
      return decodeHead((count) => this.readBytes(path, 0, count), length, encoding);
    } catch (error) {
      throw createFileError(path, 'read', error);
    }
  }

  readBytes(path: string, start = 0, length = Infinity): Uint8Array {
    try {
      const descriptor = openSync(path, 'r');
      try {
        const bytes = new Uint8Array(
          Math.max(0, Math.min(length, fstatSync(descriptor).size - start)),
        );
        return bytes.subarray(0, readSync(descriptor, bytes, { position: start }));
      } finally {
        closeSync(descriptor);
      }
    } catch (error) {
      throw createFileError(path, 'read', error);
    }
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

  decodeAudio(path: string): ByteReader {
    return (start, length) => getAudioService().readDecoded(path, start, length);
  }

  analyzeAudio(
    requests: readonly AnalysisRequest[],
    progress: ProgressReporter,
  ): (Int8Array | InputError)[] {
    return getAudioService().analyze(this, requests, progress);
  }

  readVerifierScores(verifier: string, request: VerificationRequest): Float32Array | undefined {
    return readScores(verifier, request);
  }

  exists(path: string): boolean {
    return existsSync(path);
  }

  getIdentity(path: string): string {
    return readFileIdentity(path) ?? path;
  }

  listDirectory(path: string): DirectoryEntry[] | undefined {
    try {
      if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
        return undefined;
      }
      return readdirSync(path, { withFileTypes: true })
        .map((entry) => createDirectoryEntry(path, entry))
        .sort((first, second) => (first.name < second.name ? -1 : 1));
    } catch {
      // A caller that needs the path reads it next, and that read reports the cause.
      return undefined;
    }
  }

  getParent(path: string): string {
    const parent = dirname(resolve(path));
    return isAbsolute(path) ? parent : relative('.', parent) || '.';
  }

  getBaseName(path: string): string {
    return basename(resolve(path));
  }

  resolve(directory: string, path: string): string {
    return isAbsolute(path) ? resolve(path) : join(directory, path);
  }
}

function createDirectoryEntry(directory: string, entry: Dirent): DirectoryEntry {
  const path = join(directory, entry.name);
  const isDirectory = entry.isSymbolicLink() ? isLinkToDirectory(path) : entry.isDirectory();
  return { name: entry.name, path, isDirectory };
}

function isLinkToDirectory(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    return false;
  }
}
