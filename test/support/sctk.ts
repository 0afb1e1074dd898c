import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';

const IS_INSTALLED = spawnSync('sctk').error === undefined;

/** `describe`, or a skipped suite that says why, where NIST's tools are not installed. */
export function describeWithSctk(title: string, suite: (this: Mocha.Suite) => void): void {
  if (IS_INSTALLED) {
    describe(title, suite);
  } else {
    describe(title, () => it.skip("skipped: Debian's sctk is not installed"));
  }
}

/** Runs one of NIST's programs in `directory`, and returns its standard output. */
export function runSctk(directory: string, commandLine: string, input?: string): string {
  const options = { cwd: directory, input, encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(
    'sctk',
    commandLine.split(' ').filter(Boolean),
    options,
  );
  assert.equal(status, 0, stderr);
  return stdout;
}
