import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

/** The bundles are one directory below the package root, and this source file is two. */
const PACKAGE_ROOT = path.resolve(
  import.meta.dirname,
  path.basename(import.meta.dirname) === 'node' ? '../..' : '..',
);

export function readAssetBytes(name: string): Buffer {
  return readFileSync(path.join(PACKAGE_ROOT, name));
}

/** Decompresses the asset if `name` ends in `.br`. */
export function readAsset(name: string): string {
  const bytes = readAssetBytes(name);
  return (
    name.endsWith('.br') ? process.getBuiltinModule('node:zlib').brotliDecompressSync(bytes) : bytes
  ).toString('utf8');
}

export function getBundlePath(name: string): string {
  return path.join(PACKAGE_ROOT, 'dist', `${name}.js`);
}

/** Loads `dist/NAME.js`, a bundle that is separate because few runs need it. */
export function loadBundle<Exports>(name: string): Exports {
  const bundlePath = getBundlePath(name);
  return createRequire(bundlePath)(bundlePath) as Exports;
}
