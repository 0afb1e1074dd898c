import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '..');
/** The sample that the extension ships and the manual describes. `npm run sample` rewrites it. */
export const SHIPPED_SAMPLE_DIRECTORY = path.join(ROOT, 'media', 'sample');
/** The fixed sample that tests use. */
export const SAMPLE_DIRECTORY = path.join(ROOT, 'test', 'fixtures', 'sample');

let tempRoot: string | undefined;

/** Creates an empty directory that is removed when this process exits. */
export function createTempDirectory(name: string): string {
  if (tempRoot === undefined) {
    const root = mkdtempSync(path.join(tmpdir(), 'misheard-'));
    process.once('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
    tempRoot = root;
  }
  return mkdtempSync(path.join(tempRoot, `${name}-`));
}
