import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, createTempDirectory } from '../../scripts/project.ts';

const runGit = (cwd: string, ...args: string[]) =>
  execFileSync('git', args, { cwd, encoding: 'utf8' });

/** Runs `command` in a shell, because on Windows both `npm` and `misheard` are batch files. */
const runShell = (cwd: string, command: string) =>
  execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** The working tree, uncommitted changes included, as a repository with nothing installed. */
function createCleanRepository(): string {
  const repository = createTempDirectory('repository');
  const files = runGit(ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split(
    '\0',
  );
  for (const file of files.filter((file) => file && existsSync(path.join(ROOT, file)))) {
    cpSync(path.join(ROOT, file), path.join(repository, file));
  }
  const config = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgSign=false'];
  runGit(repository, 'init', '--quiet');
  runGit(repository, 'add', '.');
  runGit(
    repository,
    ...config.flatMap((entry) => ['-c', entry]),
    'commit',
    '--quiet',
    '-m',
    'Test',
  );
  return repository;
}

function installPackage(source: string, scope: 'local' | 'global'): string {
  const directory = createTempDirectory(scope);
  const command = `npm install --prefer-offline --no-audit --no-fund "${source}"`;
  if (scope === 'global') {
    runShell(directory, `${command} --global --prefix "${directory}"`);
    return path.join(directory, process.platform === 'win32' ? '' : 'bin', 'misheard');
  }
  writeFileSync(path.join(directory, 'package.json'), '{}');
  runShell(directory, command);
  return path.join(directory, 'node_modules', '.bin', 'misheard');
}

function assertScores(executablePath: string): void {
  const directory = createTempDirectory('data');
  writeFileSync(path.join(directory, 'ref.txt'), 'u1 the cat sat down\nu2 on the red mat\n');
  writeFileSync(path.join(directory, 'hyp.txt'), 'u1 the hat sat down\nu2 on the mat\n');
  const [system] = JSON.parse(
    runShell(directory, `"${executablePath}" score --ref ref.txt hyp.txt --json`),
  ).systems;
  assert.deepEqual([system.substitutions, system.deletions, system.errorRate], [1, 1, 0.25]);
}

describe('the command, installed outside the checkout', function () {
  this.timeout(300_000);
  let repository: string;
  let tarball: { filename: string; files: { path: string }[] };

  before(function () {
    if (!existsSync(path.join(ROOT, '.git'))) {
      console.warn('Skipped: these tests need a git checkout.');
      this.skip();
    }
    repository = createCleanRepository();
    [tarball] = JSON.parse(runShell(repository, 'npm pack --json --prefer-offline'));
  });

  it('ships with the licences of bundled code, and without sources or the sample', () => {
    const files = tarball.files.map((file) => file.path);
    assert.ok(files.includes('LICENSE') && files.includes('dist/ThirdPartyNotices.txt'));
    assert.deepEqual(
      files.filter((file) => /^(src|test|docs|webview|media\/sample)\//.test(file)),
      [],
    );
    const notices = readFileSync(path.join(repository, 'dist/ThirdPartyNotices.txt'), 'utf8');
    assert.match(notices, /^commander [\d.]+ \(MIT\)\n\n.*Permission is hereby granted/ms);
  });

  it("runs the library's example from ESM and CommonJS, with types", () => {
    const executablePath = installPackage(path.join(repository, tarball.filename), 'local');
    const directory = path.resolve(executablePath, '../../..');
    const manual = readFileSync(path.join(ROOT, 'docs/reference/library.md'), 'utf8');
    const example = /```js\n(.*?)```/s.exec(manual)[1];
    const [, importedNames, body] = /^import (.*?) from 'misheard';(.*)/s.exec(example);
    const files = {
      'ref.txt': 'u1 the cat sat down\n',
      'hyp.txt': 'u1 the hat sat down\n',
      'example.mjs': example,
      'example.cjs': `const ${importedNames} = require('misheard'); (async () => {${body}})();`,
      'valid.mts': example.replace('utterances[0]', 'utterances![0]').replace('Word.', 'Word!.'),
      'invalid.cts': `import { scoreTranscripts } from 'misheard';
        // @ts-expect-error
        scoreTranscripts({ reference: 'a', hypothesis: 'a', unit: 'letter' });`,
    };
    for (const [name, text] of Object.entries(files)) {
      writeFileSync(path.join(directory, name), text);
    }
    const runNode = (...args: string[]) =>
      execFileSync(process.execPath, args, { cwd: directory, encoding: 'utf8' });
    assert.equal(runNode('example.mjs'), '0.25\nhat\n');
    assert.equal(runNode('example.cjs'), '0.25\nhat\n');
    const compiler = path.join(ROOT, 'node_modules/typescript7/bin/tsc');
    runNode(
      compiler,
      '--ignoreConfig',
      '--strict',
      '--noEmit',
      '--module',
      'nodenext',
      'valid.mts',
      'invalid.cts',
    );
  });

  for (const scope of ['local', 'global'] as const) {
    it(`scores after a ${scope} install from npm pack`, () => {
      assertScores(installPackage(path.join(repository, tarball.filename), scope));
    });

    it(`scores after a ${scope} install from a git URL`, () => {
      assertScores(installPackage(`git+${pathToFileURL(repository).href}`, scope));
    });
  }
});
