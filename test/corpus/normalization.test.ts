import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { getErrorFraction } from '../support/createTestEvaluation.ts';
import { normalizeLines } from '../support/normalizeLines.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

const SCTK_BIN_DIRECTORY = '/usr/lib/sctk/bin';

const readDataFile = (...parts: string[]) => readFileSync(getSharedDataPath(...parts), 'utf8');
const withoutIds = (trn: string) =>
  trn
    .trim()
    .split('\n')
    .map((line) => line.replace(/\(\S+\)\s*$/, ''));

/**
 * Creates a line with each rule's left side, as a whole word and inside a word. The filter does not
 * accept brackets or `/`.
 */
function createTriggerLines(glm: string) {
  const leftSides = glm.match(/^[^;\n]*(?==>)/gm).map((side) => side.replace(/[[\]]/g, '').trim());
  return leftSides
    .filter((side) => !/[(){}/]/.test(side))
    .map((side) => `so ${side} ${side} x${side}s`);
}

describeWithData('normalisation of real text', function () {
  this.timeout(60_000);

  it('scores unspaced Mandarin by character by default', () => {
    const files = {
      'ref.txt': readDataFile('aishell', 'ref.txt'),
      'hyp.txt': readDataFile('aishell', 'hyp.txt'),
    };
    assert.equal(getErrorFraction(files), '6400/216758');
  });

  for (const name of ['en20030506.glm', 'example.glm']) {
    const test = existsSync(SCTK_BIN_DIRECTORY) ? it : it.skip;
    test(`rewrites as csrfilt.sh does with ${name} (needs sctk)`, () => {
      const glm = readDataFile('nist', name);
      const lines = [...withoutIds(readDataFile('nist', 'csrnab.ref')), ...createTriggerLines(glm)];
      const filtered = execFileSync('csrfilt.sh', ['-i', 'trn', getSharedDataPath('nist', name)], {
        input: lines.map((line, index) => `${line} (u-${index})\n`).join(''),
        env: { PATH: SCTK_BIN_DIRECTORY + path.delimiter + process.env.PATH },
        encoding: 'utf8',
      });
      assert.deepEqual(
        normalizeLines(lines, { normalize: 'nist', glm: name, files: { [name]: glm } }),
        normalizeLines(withoutIds(filtered), { normalize: 'nist' }),
      );
    });
  }
});
