import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';

const IDS = ['utt1', 'utt2', 'utt3'];
const createCtm = (word, confidence) =>
  IDS.map((id) => `${id} 1 0 1 The 0.9\n${id} 1 1 1 ${word} ${confidence}\n`).join('');
const FILES = {
  'ref.txt': IDS.map((id) => `${id} the hat\n`).join(''),
  'a.ctm': createCtm('cat', 0.1),
  'b.ctm': createCtm('cat', 0.1),
  'c.ctm': createCtm('hat', 0.8),
};
const FUSE_COMMAND = 'fuse a.ctm b.ctm c.ctm -o out.txt';

describe('misheard fuse', () => {
  let directory;
  const readFirstLine = () => readFileSync(path.join(directory, 'out.txt'), 'utf8').split('\n')[0];
  beforeEach(() => (directory = createTempDirectory(FILES)));

  it('shows the best system and the oracle, and reports that the fusion is worse', () => {
    const { stdout } = runCli(directory, `${FUSE_COMMAND} --ref ref.txt --method frequency`);
    assert.match(stdout, /^c +0\.00% +best single system\nfusion +50\.00%\noracle +0\.00%/m);
    assert.match(stdout, /The fusion is worse than c alone/);
  });

  it('votes by the built-in model by default', () => {
    const { settings, fusedErrorRate, confidence } = runCliJson(directory, FUSE_COMMAND);
    assert.deepEqual([settings.method, fusedErrorRate], ['auto', null]);
    assert.match(confidence, /probability/);
  });

  it("compares a fusion of lists with the system's original output", () => {
    const files = {
      'ref.txt': 'u1 go on\n',
      'a.txt': 'u1 go on\n',
      'a.nbest.txt': 'u1-1 go in\nu1-2 go in now\nu1-3 so in\n',
    };
    const result = runCliJson(
      createTempDirectory(files),
      'fuse a.txt --nbest --ref ref.txt -o out.txt',
    );
    assert.deepEqual([result.bestSystem.errorRate, result.isWorseThanBest], [0, true]);
  });

  it('tunes, and writes the fusion that it tuned', () => {
    const { tuning, settings } = runCliJson(directory, `${FUSE_COMMAND} --ref ref.txt --tune`);
    assert.deepEqual(
      [tuning.heldOutErrorRate, settings.alpha, readFirstLine()],
      [0, 0.3, 'utt1 The hat'],
    );
  });

  it("writes rover's lower-case words with --nist", () => {
    runCliJson(directory, `${FUSE_COMMAND} --nist --alpha 0.2`);
    assert.equal(readFirstLine(), 'utt1 the hat');
  });

  it('labels a vote by oracle confidences a bound', () => {
    const { stdout } = runCli(
      directory,
      `${FUSE_COMMAND} --ref ref.txt --alpha 0 --vote-confidence oracle`,
    );
    assert.match(stdout, /^fusion +0\.00% +a bound/m);
  });

  for (const flags of [
    '--tune',
    '--vote-confidence oracle',
    '--ref ref.txt --tune --method auto',
  ]) {
    it(`rejects ${flags} as a usage error`, () => {
      assert.equal(runCli(directory, `${FUSE_COMMAND} ${flags}`).status, 2);
    });
  }
});
