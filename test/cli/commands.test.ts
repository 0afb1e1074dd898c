import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';

const FILES = {
  'ref.txt': 'u1 a cat sat down\nu2 go on\n',
  'x.txt': 'u1 the cat sat down\nu2 go on\n',
  'y.trn': 'a hat sat down (u1)\ngo on (u2)\n',
  'z.ctm': 'u1 1 0 1 A 0.9\nu1 1 1 1 CAT 0.8\nu1 1 2 1 SAT 0.7\nu2 1 0 1 GO 1\nu2 1 1 1 ON 1\n',
};

describe('the misheard command', () => {
  let directory;
  beforeEach(() => (directory = createTempDirectory(FILES)));
  const readFile = (name) => readFileSync(path.join(directory, name), 'utf8');

  it('scores several systems in a table that states its settings', () => {
    const { status, stdout, stderr } = runCli(directory, 'score --ref ref.txt x.txt z.ctm');
    assert.deepEqual([status, stderr], [0, '']);
    assert.match(stdout, /^x +16\.67% +1 +6 +5 +1 +0 +0/m);
    assert.match(stdout, /^z +16\.67% +1 +6 +5 +0 +1 +0/m);
    assert.match(stdout, /normalize: basic/);
  });

  it('gives each alignment with --details', () => {
    const { stdout } = runCli(directory, 'score --ref ref.txt z.ctm --details');
    assert.match(stdout, /REF: a cat sat down\nHYP: a cat sat \*\*\*\*\n {15}D/);
    const [first] = runCliJson(directory, 'score --ref ref.txt z.ctm --details').systems[0]
      .utterances;
    assert.deepEqual([first.id, first.errors], ['u1', 1]);
    assert.deepEqual(first.alignment[3], {
      operation: 'deletion',
      reference: 'down',
      hypothesis: null,
      referenceWord: { text: 'down' },
      hypothesisWord: null,
    });
  });

  it('locates a bad line on standard error and scores the rest', () => {
    directory = createTempDirectory({
      ...FILES,
      'z.ctm': FILES['z.ctm'].replace('1 1 CAT', 'soon 1 CAT'),
    });
    const { status, stdout, stderr } = runCli(directory, 'score --ref ref.txt z.ctm --json');
    assert.equal(status, 0);
    assert.match(stderr, /^z\.ctm:2:\d+: /);
    assert.equal(JSON.parse(stdout).systems[0].deletions, 2);
  });

  for (const extension of ['txt', 'trn', 'ctm']) {
    it(`fuses into a .${extension} file that has the reported error rate`, () => {
      const fusion = runCliJson(
        directory,
        `fuse x.txt y.trn z.ctm --method frequency --ref ref.txt -o out.${extension}`,
      );
      assert.equal(fusion.fusedErrorRate, 0);
      assert.equal(
        runCliJson(directory, `score --ref ref.txt out.${extension}`).systems[0].errors,
        0,
      );
    });
  }

  it('never overwrites an input, even through a link', () => {
    symlinkSync('x.txt', path.join(directory, 'link.txt'));
    for (const commandLine of [
      'fuse x.txt y.trn -o link.txt',
      'score --ref ref.txt x.txt -o ./ref.txt',
    ]) {
      const { status, stderr } = runCli(directory, commandLine);
      assert.equal(status, 1);
      assert.match(stderr, /is one of the inputs/);
    }
    assert.deepEqual([readFile('x.txt'), readFile('ref.txt')], [FILES['x.txt'], FILES['ref.txt']]);
  });

  it('writes a result to the file named by -o', () => {
    assert.equal(
      runCli(directory, 'diversity --ref ref.txt x.txt y.trn z.ctm --json -o d.json').stdout,
      '',
    );
    const { averageError, diversity, approximateError } = JSON.parse(readFile('d.json'));
    assert.ok(Math.abs(averageError - 1 / 6) < 1e-9);
    assert.ok(Math.abs(averageError - diversity - approximateError) < 1e-9);
  });

  it('exits with 1 for input that cannot be used', () => {
    for (const commandLine of [
      'score --ref ref.txt gone.txt',
      'fuse x.txt -o out.txt',
      'fuse x.txt y.trn -o no/out.txt',
    ]) {
      const { status, stdout, stderr } = runCli(directory, commandLine);
      assert.deepEqual([status, stdout], [1, ''], commandLine);
      assert.doesNotMatch(stderr, /\n +at /);
    }
    assert.ok(!existsSync(path.join(directory, 'out.txt')));
  });

  it('exits with 2 for a usage error', () => {
    const commandLines = [
      '',
      'guess',
      'score x.txt',
      'score --ref ref.txt x.txt --normalize all',
      'fuse x.txt y.trn',
      'fuse x.txt y.trn -o out.doc',
    ];
    for (const commandLine of commandLines) {
      assert.equal(runCli(directory, commandLine).status, 2, commandLine);
    }
  });
});
