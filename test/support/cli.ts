import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const CLI_PATH = path.resolve(import.meta.dirname, '../../dist/cli.js');

let tempRoot: string | undefined;

/** Creates a directory that contains `files`. It is removed when the tests end. */
export function createTempDirectory(files: Record<string, string | Uint8Array> = {}) {
  if (!tempRoot) {
    const root = (tempRoot = mkdtempSync(path.join(tmpdir(), 'misheard-')));
    process.on('exit', () => rmSync(root, { recursive: true, force: true }));
  }
  const directory = mkdtempSync(path.join(tempRoot, 'test-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    writeFileSync(path.join(directory, name), content);
  }
  return directory;
}

/** Runs the built command. A string of arguments is split at spaces. */
export function runCli(directory: string, commandLine: string | string[]) {
  const args =
    typeof commandLine === 'string' ? commandLine.split(' ').filter(Boolean) : commandLine;
  return spawnSync(process.execPath, [CLI_PATH, ...args], {
    cwd: directory,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
}

/** Runs `commandLine` with `--json`, asserts that it succeeds, and returns the parsed output. */
export function runCliJson(directory: string, commandLine: string | string[]) {
  const { status, stdout, stderr } = runCli(
    directory,
    typeof commandLine === 'string' ? `${commandLine} --json` : [...commandLine, '--json'],
  );
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}
