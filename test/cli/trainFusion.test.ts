import assert from 'node:assert/strict';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { createSyntheticSpeech, formatSentences } from '../support/syntheticSpeech.ts';

describe('misheard train fusion', function () {
  this.timeout(60_000);
  const speech = createSyntheticSpeech(1, 100);
  const files = {
    'ref.txt': formatSentences(speech.said),
    'a.txt': formatSentences(speech.misheard(0.1)),
    'b.txt': formatSentences(speech.misheard(0.2)),
    'c.txt': formatSentences(speech.misheard(0.2)),
  };
  const trainCommand = 'train fusion --ref ref.txt a.txt b.txt c.txt -o';

  it('writes a model that fuse applies to the same systems only', () => {
    const directory = createTempDirectory(files);
    const { status, stdout } = runCli(directory, `${trainCommand} model.json`);
    assert.equal(status, 0);
    assert.match(stdout, /best single system \(a\)[^]*frequency[^]*built-in[^]*held out[^]*oracle/);
    const fused = runCliJson(
      directory,
      'fuse --ref ref.txt c.txt b.txt a.txt --model model.json -o out.txt',
    );
    assert.ok(fused.fusedErrorRate < 0.06);
    const rejected = runCli(directory, 'fuse a.txt b.txt --model model.json -o out.txt');
    assert.equal(rejected.status, 1);
    assert.match(rejected.stderr, /model\.json: .*Missing here: c\./);
  });

  it('never overwrites an input', () => {
    const { status, stderr } = runCli(createTempDirectory(files), `${trainCommand} ref.txt`);
    assert.equal(status, 1);
    assert.match(stderr, /is one of the inputs/);
  });
});
