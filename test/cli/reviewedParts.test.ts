import assert from 'node:assert/strict';
import { createTempDirectory, runCliJson } from '../support/cli.ts';

describe('a reference of some plain lines', () => {
  const lines = 'the cat sad\nthe dog ran off\nthe bird flew by\n';
  const directory = createTempDirectory({
    'part.trn': 'the cat sat (line_1)\nthe bird flew by (line_3)\n',
    'a.txt': lines,
    'b.txt': lines.replace('flew', 'blew'),
    'c.txt': lines.replace('dog', 'hog'),
  });

  for (const output of ['fused.txt', 'fused.trn']) {
    it(`adapts a fusion of all lines to ${output}, and scores only its own`, () => {
      const { utteranceCount, fused } = runCliJson(
        directory,
        `fuse --ref part.trn --adapt a.txt b.txt c.txt -o ${output}`,
      );
      assert.deepEqual([utteranceCount, fused.errors, fused.referenceLength], [3, 1, 7]);
    });
  }
});
