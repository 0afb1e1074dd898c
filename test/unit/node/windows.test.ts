import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createSpawnArguments } from '../../../scripts/editor/spawnArguments.ts';
import { ROOT } from '../../../scripts/project.ts';
import { createTempDirectory } from '../../support/cli.ts';

describe('development on Windows', () => {
  it('passes arguments with spaces through the shell that runs code.cmd', () => {
    const script =
      process.platform === 'win32'
        ? '@echo %~1\r\n@echo %~2\r\n'
        : '#!/bin/sh\nprintf "%s\\n" "$@"\n';
    const file = path.join(createTempDirectory({ 'VS Code/code.cmd': script }), 'VS Code/code.cmd');
    chmodSync(file, 0o755);
    const expected = ['--user-data-dir=C:/Users/Ann Lee/p', 'my sample'];
    const { program, args, shell } = createSpawnArguments(file, expected);
    const { stdout } = spawnSync([program, ...args].join(' '), { shell, encoding: 'utf8' });
    assert.deepEqual(stdout.trim().split(/\r?\n/), expected);
  });

  it('passes arguments to an executable unchanged', () => {
    const expected = { program: 'C:/VS Code/Code.exe', args: ['my sample'], shell: false };
    assert.deepEqual(createSpawnArguments(expected.program, expected.args), expected);
  });

  it('checks text files out with LF, whatever core.autocrlf says', () => {
    assert.match(readFileSync(path.join(ROOT, '.gitattributes'), 'utf8'), /^\* text=auto eol=lf$/m);
  });
});
