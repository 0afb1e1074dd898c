import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { CLI_PATH, createTempDirectory } from '../support/cli.ts';

const PASSAGE = Array.from({ length: 60 }, (_, index) => 'z'.repeat(index + 3)).join(' ');

function scoreKinds(...flags: string[]): string {
  const directory = createTempDirectory();
  writeFileSync(path.join(directory, 'ref.txt'), 'u1 it is not sore\nu2 take 15 mg\nu3 end\n');
  writeFileSync(
    path.join(directory, 'hyp.txt'),
    `u1 it is sore\nu2 take 50 mg\nu3 end ${PASSAGE}\n`,
  );
  const commandLine = [CLI_PATH, 'score', '--kinds', '--ref', 'ref.txt', 'hyp.txt', ...flags];
  return spawnSync(process.execPath, commandLine, { cwd: directory, encoding: 'utf8' }).stdout;
}

describe('score --kinds', () => {
  it('begins with the errors that change the meaning, and fits a long insertion', () => {
    const lines = scoreKinds().split('\n');
    assert.match(lines[1], /^changed number or unit +15 +50 +hyp.txt:2:9$/);
    assert.match(lines[2], /^negation lost or added +not +- +ref.txt:1:10$/);
    assert.match(lines[3], /^text where nothing was said .*… +hyp.txt:3:/);
    assert.ok(lines.every((line) => line.length <= 100));
  });

  it('lists those errors in full in JSON', () => {
    const [{ meaningErrors, kinds }] = JSON.parse(scoreKinds('--json')).systems;
    assert.deepEqual(meaningErrors[0], {
      kind: 'number',
      reference: '15',
      hypothesis: '50',
      errors: 1,
      utteranceId: 'u2',
      file: 'hyp.txt',
      line: 2,
      column: 9,
    });
    const sumErrors = (rows) => rows.reduce((sum, { errors }) => sum + errors, 0);
    assert.equal(sumErrors(meaningErrors), sumErrors(kinds.filter((kind) => kind.changesMeaning)));
  });
});
