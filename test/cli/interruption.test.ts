import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory } from '../../scripts/project.ts';

const WRITER_URL = new URL('../../src/node/writeAtomically.ts', import.meta.url);

/** Generates endless chunks, and receives Ctrl-C once some are on disk. */
const SCRIPT = `
  import { writeAtomically } from ${JSON.stringify(WRITER_URL)};
  function* generateChunks() {
    yield 'x'.repeat(1e5);
    process.kill(process.pid, 'SIGINT');
    for (;;) yield '';
  }
  writeAtomically(process.argv[1], generateChunks());`;

describe('Ctrl-C during a write', () => {
  it('ends the process by that signal, and leaves no file', function () {
    if (process.platform === 'win32') {
      this.skip();
    }
    this.timeout(60_000);
    const directory = createTempDirectory('interrupted');
    const args = ['--input-type=module', '-e', SCRIPT, path.join(directory, 'out.jsonl')];
    const { signal } = spawnSync(process.execPath, args, {
      timeout: 50_000,
      killSignal: 'SIGKILL',
    });
    assert.deepEqual([signal, readdirSync(directory)], ['SIGINT', []]);
  });
});
