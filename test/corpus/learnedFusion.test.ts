import assert from 'node:assert/strict';
import path from 'node:path';
import { createTempDirectory, runCliJson } from '../support/cli.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

const EARNINGS_SYSTEMS = [
  'amazon',
  'google',
  'microsoft',
  'rev-espnet',
  'rev-kaldi',
  'speechmatics',
].map((name) => `${name}.txt`);

function runCommand(part: string, command: string[], systems: string[], output: string) {
  const flags = ['--normalize', 'none', '--ref', 'ref.txt', '-o', output];
  return runCliJson(getSharedDataPath(part), [...command, ...flags, ...systems]);
}

function computeFusedErrorRate(part: string, systems: string[], flags: string[] = []) {
  return runCommand(
    part,
    ['fuse', ...flags],
    systems,
    path.join(createTempDirectory(), 'fused.txt'),
  ).fusedErrorRate;
}

function trainModel(part: string, systems: string[]) {
  return runCommand(
    part,
    ['train', 'fusion'],
    systems,
    path.join(createTempDirectory(), 'model.json'),
  );
}

describeWithData('learned fusion', function () {
  this.timeout(600_000);

  it('crowdspeech/test-clean: at most 5.8% by default and 5.4% trained', () => {
    const { output } = trainModel('crowdspeech/dev-clean', ['crowd.tsv']);
    assert.ok(computeFusedErrorRate('crowdspeech/test-clean', ['crowd.tsv']) <= 0.058);
    assert.ok(
      computeFusedErrorRate('crowdspeech/test-clean', ['crowd.tsv'], ['--model', output]) <= 0.054,
    );
  });

  it('earnings21/test: at most 11% by default, and a very bad system costs at most 0.2 points', () => {
    const rate = computeFusedErrorRate('earnings21/test', EARNINGS_SYSTEMS);
    assert.ok(rate <= 0.11);
    assert.ok(
      computeFusedErrorRate('earnings21/test', [...EARNINGS_SYSTEMS, 'kaldi-libri.txt']) <=
        rate + 0.002,
    );
  });

  it('earnings21/test: at most 9.8% trained', () => {
    const { output } = trainModel('earnings21/train', EARNINGS_SYSTEMS);
    assert.ok(
      computeFusedErrorRate('earnings21/test', EARNINGS_SYSTEMS, ['--model', output]) <= 0.098,
    );
  });

  it('librispeech/test-clean: below the best system when cross-validated by speaker', () => {
    const { foldsBy, heldOut, bestSystem } = trainModel('librispeech/test-clean', [
      'espnet.txt',
      'rnnt.txt',
      'rnnt-lm.txt',
    ]);
    assert.equal(foldsBy, 'speaker');
    assert.ok(heldOut.errors < bestSystem.errors);
  });
});
