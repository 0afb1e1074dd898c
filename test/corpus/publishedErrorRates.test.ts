import assert from 'node:assert/strict';
import path from 'node:path';
import { createTempDirectory, runCliJson } from '../support/cli.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

function scoreSystems(part: string, systems: string[]) {
  const commandLine = ['score', '--normalize', 'none', '--ref', 'ref.txt', ...systems];
  return runCliJson(getSharedDataPath(part), commandLine).systems.map(
    (system) => `${system.errors}/${system.referenceLength}`,
  );
}

describeWithData('published error rates', () => {
  it('librispeech/test-clean', () => {
    const actual = scoreSystems('librispeech/test-clean', [
      'espnet.txt',
      'rnnt.txt',
      'rnnt-lm.txt',
      'espnet.nbest.txt',
    ]);
    assert.deepEqual(actual, ['3376/52576', '1921/52576', '1467/52576', '3376/52576']);
  });

  it('the oracle of its 10-best lists', () => {
    const commandLine = 'score --normalize none --oracle --ref ref.txt espnet.txt';
    const { list } = runCliJson(getSharedDataPath('librispeech/test-clean'), commandLine)
      .systems[0];
    assert.equal((100 * list.oracle.errorRate).toFixed(2), '4.17');
  });

  it('earnings21/test', () => {
    const actual = scoreSystems('earnings21/test', [
      'amazon.txt',
      'rev-kaldi.txt',
      'kaldi-libri.txt',
    ]);
    assert.deepEqual(actual, ['14956/87631', '14519/87631', '47061/87631']);
  });

  it('earnings21/test fused by frequency is below 14.5%', () => {
    const systems = ['amazon', 'google', 'microsoft', 'rev-espnet', 'rev-kaldi', 'speechmatics'];
    const output = path.join(createTempDirectory(), 'fused.txt');
    const flags = ['--method', 'frequency', '--normalize', 'none', '-o', output];
    runCliJson(getSharedDataPath('earnings21/test'), [
      'fuse',
      ...flags,
      ...systems.map((name) => `${name}.txt`),
    ]);
    const [errors, words] = scoreSystems('earnings21/test', [output])[0].split('/');
    assert.ok(errors / words < 0.145, `${errors}/${words}`);
  });
});
