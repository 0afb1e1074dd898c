// Compiling the command takes longer than scoring a small file. `module.enableCompileCache` stores
// only top-level code, which leaves a short job a fifth slower than this cache. It is written at
// exit, and so holds every function that the run called.
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { getCacheDirectory } from '../node/cacheDirectory.ts';

type ModuleWrapper = (module: object, load: NodeJS.Require, directory: string) => void;

export interface LoadedBundle<Exports> {
  readonly exports: Exports;
  /** If false, the cache is written when the process exits successfully. */
  readonly isCached: boolean;
}

/** Loads a CommonJS bundle with the compiled code of an earlier run under the same `cacheName`. */
export function loadWithCodeCache<Exports>(
  filename: string,
  cacheName: string,
): LoadedBundle<Exports> {
  // V8 checks only the length of the source, so the cache starts with the bundle's identity.
  const { ino, ctimeMs } = statSync(filename);
  const header = Buffer.from(`${ino} ${ctimeMs}`.padEnd(64));
  const cachedData = readCache(cacheName, header);
  const source = `(function (module, require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  const isCached = script.cachedDataRejected === false;
  if (!isCached && !process.argv.includes('--help')) {
    process.once('exit', (exitCode) => {
      if (exitCode === 0) {
        writeCache(cacheName, Buffer.concat([header, script.createCachedData()]));
      }
    });
  }
  const module = { exports: {} as Exports };
  (script.runInThisContext() as ModuleWrapper)(module, require, path.dirname(filename));
  return { exports: module.exports, isCached };
}

function getCachePath(cacheName: string): string {
  return path.join(getCacheDirectory('code'), `${cacheName}.cache`);
}

function readCache(cacheName: string, header: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(getCachePath(cacheName));
    const isCurrent = header.equals(bytes.subarray(0, header.length));
    return isCurrent ? bytes.subarray(header.length) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(cacheName: string, bytes: Buffer): void {
  try {
    const cachePath = getCachePath(cacheName);
    const temporaryPath = `${cachePath}.${process.pid}`;
    mkdirSync(path.dirname(cachePath), { recursive: true, mode: 0o700 });
    writeFileSync(temporaryPath, bytes);
    renameSync(temporaryPath, cachePath);
  } catch {
    // Without a writable cache directory, each run compiles the bundle.
  }
}
