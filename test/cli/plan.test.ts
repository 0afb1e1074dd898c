import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';

describe('the plan of a command', () => {
  it('is stated in a line for each file, and as inputs in JSON', () => {
    const directory = createTempDirectory({
      'ref.txt': 'go on\nstop\n',
      'hyp.txt': 'no on\nstop\n',
    });
    const { stdout } = runCli(directory, 'score -r ref.txt hyp.txt');
    assert.match(stdout, /^hyp.txt: plain lines, paired by line$/m);
    const [reference, system] = runCliJson(directory, 'score -r ref.txt hyp.txt').inputs;
    assert.equal(reference.role, 'reference');
    assert.deepEqual(
      [system.path, system.role, system.format, system.keyType, system.pairing],
      ['hyp.txt', 'system', 'lines', 'line', 'line'],
    );
    assert.deepEqual(Object.keys(system.reasons), ['role', 'format', 'pairing']);
  });

  const FILES = {
    'misheard.json':
      '{ "reference": "ref.txt", "systems": ["a.txt", "b.txt", "c.txt"], "weights": [5, 1, 1] }',
    'ref.txt': 'u1 go left\nu2 stop\n',
    'a.txt': 'u1 go left\nu2 stop\n',
    'a.nbest.txt': 'u1-1 go left\nu1-2 go\nu2-1 stop\n',
    'b.txt': 'u1 go right\nu2 stop\n',
    'c.txt': 'u1 go right\nu2 stop\n',
    'lexicon.txt': 'go G OW\n',
    utt2spk: 'u1 ann\nu2 bob\n',
  };

  it('protects every input from being replaced, read or not', () => {
    const directory = createTempDirectory(FILES);
    for (const commandLine of [
      'score --json -o misheard.json',
      'score --breakdown -o utt2spk',
      'convert b.txt -o ref.txt',
      'fuse --method frequency -o a.nbest.txt',
      'fuse -o lexicon.txt',
      'fuse a.txt b.txt -o c.txt',
    ]) {
      const output = commandLine.split(' ').at(-1);
      const { status, stderr } = runCli(directory, commandLine);
      assert.deepEqual([status, /is one of the inputs/.test(stderr)], [1, true], commandLine);
      assert.equal(readFileSync(path.join(directory, output), 'utf8'), FILES[output]);
    }
  });

  it("keeps each of the project's weights with its system, in any order", () => {
    const directory = createTempDirectory(FILES);
    for (const systems of ['a.txt b.txt c.txt', 'b.txt c.txt a.txt']) {
      assert.equal(runCliJson(directory, `fuse ${systems} -o fused.txt`).fusedErrorRate, 0);
    }
  });
});
