import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { createPaddedLists } from '../support/paddedLists.ts';

const LIST_FILES = 'a.nbest.txt b.nbest.txt c.nbest.txt';

describe('misheard diversity', () => {
  const directory = createTempDirectory(createPaddedLists(1, 20));

  it('votes by frequency by default', () => {
    const { settings, gamma } = runCliJson(directory, `diversity --ref ref.txt ${LIST_FILES}`);
    assert.deepEqual([settings.method, typeof gamma], ['frequency', 'number']);
    assert.equal(
      runCliJson(directory, `diversity ${LIST_FILES} --alpha 0.5`).settings.method,
      'average',
    );
  });

  it('prints subsets and rules, which need a reference', () => {
    const { stdout } = runCli(directory, `diversity --ref ref.txt ${LIST_FILES} --subsets --rules`);
    assert.match(stdout, /Theorem 1[^]*Best of each size[^]*oracle confidence \(a bound\)/);
    assert.doesNotMatch(stdout, /NaN|undefined/);
    assert.equal(runCli(directory, `diversity ${LIST_FILES} --subsets`).status, 2);
  });
});

describe('misheard train rescoring', () => {
  const directory = createTempDirectory(createPaddedLists(1, 20));
  const readFile = (name: string) => readFileSync(path.join(directory, name), 'utf8');

  it('writes gradients, and a model that fuse applies', () => {
    runCliJson(
      directory,
      `train rescoring --ref ref.txt ${LIST_FILES} -o m.json --gradients g.jsonl`,
    );
    assert.equal(JSON.parse(readFile('g.jsonl').split('\n')[1]).entry, 'u0-2');
    for (const lists of [LIST_FILES, 'b.nbest.txt']) {
      runCliJson(directory, `fuse ${lists} --model m.json -o out.txt`);
      assert.equal(readFile('out.txt'), readFile('ref.txt'));
    }
  });

  it('overwrites no input', () => {
    assert.equal(
      runCli(directory, `train rescoring --ref ref.txt ${LIST_FILES} -o a.nbest.score`).status,
      1,
    );
  });
});
