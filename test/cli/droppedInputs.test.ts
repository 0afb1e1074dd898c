import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli } from '../support/cli.ts';

describe('nothing is dropped in silence', () => {
  const FILES = {
    'ref.txt': 'u1 go on\nu2 stop\n',
    'hyp.txt': 'u1 go in\nu2 stop\n',
    'empty.txt': '',
  };

  it('rejects a repeated flag, unless it takes a list', () => {
    const directory = createTempDirectory(FILES);
    const { status, stderr } = runCli(
      directory,
      'score -r ref.txt hyp.txt --unit word --unit char',
    );
    assert.equal(status, 2);
    assert.match(stderr, /--unit.* given twice/);
    assert.equal(runCli(directory, 'score -r ref.txt hyp.txt --tags a --tags b').status, 0);
  });

  it('fails when no word is scored', () => {
    const { status, stderr } = runCli(createTempDirectory(FILES), 'score -r empty.txt hyp.txt');
    assert.equal(status, 1);
    assert.match(stderr, /No words were scored/);
  });

  it('says when a breakdown has no groups', () => {
    const { stderr } = runCli(createTempDirectory(FILES), 'score -r ref.txt hyp.txt --breakdown');
    assert.match(stderr, /no breakdown.*--conditions/);
  });

  it("converts annotate's JSON Lines back to the words", () => {
    const directory = createTempDirectory(FILES);
    runCli(directory, 'annotate hyp.txt -o words.jsonl');
    runCli(directory, 'convert words.jsonl -o out.txt');
    assert.equal(readFileSync(path.join(directory, 'out.txt'), 'utf8'), FILES['hyp.txt']);
    runCli(directory, 'convert words.jsonl -o words.ctm');
    const ctmLines = readFileSync(path.join(directory, 'words.ctm'), 'utf8').trim().split('\n');
    assert.deepEqual(
      ctmLines.map((line) => line.split(' ')[4]),
      FILES['hyp.txt'].replace(/^\S+ /gm, '').trim().split(/\s+/),
    );
  });
});
