import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { runCliJson } from '../support/cli.ts';
import { createWorkspace } from '../unit/editor/workspace.ts';

/** Each reference alone gives "a" 3 errors. The better one for each utterance gives 1 in 11 words. */
const FILES = {
  'ann.txt': 'u1 we are going to go\nu2 shut the door\nu3 thank you\n',
  'bob.txt': 'u1 we are gonna go\nu2 shut that door now\nu3 thank you\n',
  'a.txt': 'u1 we are going to go\nu2 shut that door now\nu3 thank\n',
  'b.txt': 'u1 we are gonna go\nu2 shut the door\nu3 thank you\n',
  'misheard.json': '{ "reference": ["ann.txt", "bob.txt"], "systems": ["a.txt", "b.txt"] }',
};
const EXPECTED_COUNTS = [1, 11];
const getCounts = ({ errors, referenceLength }) => [errors, referenceLength];

describe('several references in misheard.json', function () {
  this.timeout(60_000);

  it('serve score, compare, benchmark, fuse and report', () => {
    const directory = createWorkspace(FILES).resolve('.');
    for (const command of ['score', 'compare']) {
      assert.deepEqual(getCounts(runCliJson(directory, command).systems[0]), EXPECTED_COUNTS);
    }
    const { systems } = runCliJson(directory, 'benchmark');
    const cell = systems.find(({ name }) => name === 'a').results.test;
    assert.deepEqual(getCounts(cell), EXPECTED_COUNTS);
    assert.equal(runCliJson(directory, 'fuse -o fused.txt').bestSystem.errorRate, 0);
    runCliJson(directory, 'report -o report.html');
    assert.ok(readFileSync(path.join(directory, 'report.html'), 'utf8').length > 0);
  });

  it('serve the editor from any of the files, and none of them votes', () => {
    const workspace = createWorkspace(FILES);
    for (const name of ['a.txt', 'ann.txt', 'bob.txt']) {
      assert.deepEqual(getCounts(workspace.query(name, 'getStatus').counts!), EXPECTED_COUNTS);
      assert.deepEqual(workspace.getPlan(name).siblings, ['b.txt']);
    }
    const totals = workspace.query('a.txt', 'queryReport', ['getTotals', []]);
    assert.deepEqual(getCounts(totals.systems[0].counts), EXPECTED_COUNTS);
    assert.deepEqual(
      totals.metricOptions.map(({ name }) => name),
      ['wer', 'mrwer'],
    );
  });
});
