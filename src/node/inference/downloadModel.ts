import { createHash } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { countReleaseBytes, type ModelRelease } from './modelReleases.ts';

const PARTIAL_PREFIX = 'partial-';
const ABANDONED_AGE_MS = 24 * 3600 * 1000;

export interface DownloadOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (fraction: number) => void;
}

/** `HF_ENDPOINT` names a mirror, as it does for Hugging Face's own clients. */
export function getModelEndpoint(): string {
  return (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
}

/**
 * Creates `directory` with all the files of `release`, or leaves nothing. Rejects with the reason
 * of `signal`, or with an `Error` whose message is for the user.
 */
export async function downloadModel(
  release: ModelRelease,
  directory: string,
  options: DownloadOptions = {},
): Promise<void> {
  let partialDirectory: string | undefined;
  try {
    await mkdir(dirname(directory), { recursive: true, mode: 0o700 });
    await deleteAbandonedDownloads(dirname(directory));
    partialDirectory = await mkdtemp(join(dirname(directory), PARTIAL_PREFIX));
    await downloadFiles(release, partialDirectory, options);
    await rename(partialDirectory, directory);
  } catch (error) {
    options.signal?.throwIfAborted();
    // A concurrent download may have finished first.
    if (!existsSync(directory)) {
      const { message, cause } = error as Error;
      const reason = cause instanceof Error && cause.message ? cause.message : message;
      const source = `${release.repository} from ${getModelEndpoint()}`;
      throw new Error(`Cannot download ${source}: ${reason}.`, { cause: error });
    }
  } finally {
    if (partialDirectory !== undefined) {
      await rm(partialDirectory, { recursive: true, force: true });
    }
  }
}

async function downloadFiles(
  release: ModelRelease,
  directory: string,
  { signal, onProgress }: DownloadOptions,
): Promise<void> {
  const baseUrl = `${getModelEndpoint()}/${release.repository}/resolve/${release.revision}`;
  let receivedByteCount = 0;
  for (const { name, sha256 } of release.files) {
    await mkdir(dirname(join(directory, name)), { recursive: true });
    const response = await fetch(`${baseUrl}/${name}`, { signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`HTTP status ${response.status} for ${name}`);
    }
    const hash = createHash('sha256');
    async function* observeChunks(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      for await (const chunk of chunks) {
        hash.update(chunk);
        receivedByteCount += chunk.length;
        onProgress?.(Math.min(1, receivedByteCount / countReleaseBytes(release)));
        yield chunk;
      }
    }
    await pipeline(observeChunks(response.body), createWriteStream(join(directory, name)));
    if (hash.digest('hex') !== sha256) {
      throw new Error(`${name} does not have the expected SHA-256 checksum`);
    }
  }
}

/** A process that is killed cannot delete its own partial download. */
async function deleteAbandonedDownloads(parentDirectory: string): Promise<void> {
  const names = (await readdir(parentDirectory)).filter((name) => name.startsWith(PARTIAL_PREFIX));
  for (const path of names.map((name) => join(parentDirectory, name))) {
    const stats = await stat(path).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AGE_MS) {
      await rm(path, { recursive: true, force: true });
    }
  }
}
