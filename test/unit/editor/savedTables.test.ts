import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createEngineFixture } from './engineFixture.ts';

const FILES = {
  'ref.txt': 'u1 the cat sat\n',
  'a.txt': 'u1 the hat sat\n',
  'b.txt': 'u1 the cat sad\n',
};

describe("a report's saved table", () => {
  it('replaces an earlier table, but never an input', () => {
    const { query, resolvePath } = createEngineFixture(FILES, 'a.txt');
    for (const [name, expectedText] of Object.entries(FILES)) {
      assert.throws(() => query('writeOutput', [resolvePath(name), 'x']), /one of the inputs/);
      assert.equal(readFileSync(resolvePath(name), 'utf8'), expectedText);
    }
    ['old', 'new'].forEach((text) => query('writeOutput', [resolvePath('table.csv'), text]));
    assert.equal(readFileSync(resolvePath('table.csv'), 'utf8'), 'new');
  });
});
