import { mkdtempSync, openSync, readSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Returns the descriptor of a file without a name, which is freed even if the process is killed. */
export function openTemporaryFile(): number {
  const directory = mkdtempSync(join(tmpdir(), 'misheard-'));
  const descriptor = openSync(join(directory, 'audio.wav'), 'w+');
  rmSync(directory, { recursive: true });
  return descriptor;
}

export function readFileRange(descriptor: number, start: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  return bytes.subarray(0, readSync(descriptor, bytes, { position: start }));
}
