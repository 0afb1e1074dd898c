import assert from 'node:assert/strict';
import path from 'node:path';
import { createEngine } from '../../../src/node/engine/engine.ts';
import { createTempDirectory, runCliJson } from '../../support/cli.ts';

describe("the editor's benchmark", () => {
  it("applies a test set's unit over those of the project and the editor, as the command does", () => {
    const testSet = { reference: 'ref.txt', systems: ['hyp.txt'], unit: 'char' };
    const directory = createTempDirectory({
      'ref.txt': 'u1 the cat sat down\n',
      'hyp.txt': 'u1 the hat sat down\n',
      'misheard.json': JSON.stringify({ unit: 'word', testSets: { calls: testSet } }),
    });
    const job = { id: 1, stopFlag: new Int32Array(1) };
    const request = {
      path: path.join(directory, 'hyp.txt'),
      choice: {},
      settings: { unit: 'word' },
    };
    const engine = createEngine({ reportProgress() {} });
    const { systems } = engine.query(job, request, 'getBenchmark', ['wer']);
    assert.equal(systems[0].average, 1 / 13);
    assert.equal(systems[0].average, runCliJson(directory, ['benchmark']).systems[0].average);
  });
});
