import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';
import { injectErrors, generateRandomTokens, createSeededRandom } from '../support/random.ts';
import { describeWithSctk, runSctk } from '../support/sctk.ts';

function createTestSet(seed: number, rates = [0.12, 0.15]) {
  const random = createSeededRandom(seed);
  const referenceTokens = Array.from({ length: 40 }, () =>
    generateRandomTokens(random, 1 + Math.floor(14 * random()), 30),
  );
  const formatTrn = (utterances) =>
    utterances
      .map(
        (tokens, index) =>
          `${Array.from(tokens, (token) => `w${token}`).join(' ')} (s${index % 8}-${index})\n`,
      )
      .join('');
  const [a, b] = rates.map((rate) =>
    formatTrn(referenceTokens.map((tokens) => injectErrors(random, tokens, rate, 30))),
  );
  return createTempDirectory({ 'ref.trn': formatTrn(referenceTokens), 'a.trn': a, 'b.trn': b });
}

const COMMAND_LINE = 'compare --ref ref.trn a.trn b.trn';

describe('misheard compare', () => {
  it('prints the significance result and the resampling unit', () => {
    const { status, stdout } = runCli(createTestSet(1, [0.05, 0.5]), COMMAND_LINE);
    assert.equal(status, 0);
    assert.match(stdout, /a is better than b/);
    assert.match(stdout, /over 8 speakers/);
  });

  it('is deterministic for a given seed', () => {
    const directory = createTestSet(1);
    const result = runCliJson(directory, COMMAND_LINE);
    assert.deepEqual(runCliJson(directory, COMMAND_LINE), result);
    assert.notDeepEqual(runCliJson(directory, `${COMMAND_LINE} --seed 2`).systems, result.systems);
  });

  it('rejects a single system', () => {
    const { status, stderr } = runCli(createTestSet(1), 'compare --ref ref.trn a.trn');
    assert.equal(status, 2);
    assert.match(stderr, /two systems/);
  });

  it('accepts an empty reference', () => {
    const directory = createTempDirectory({
      'ref.trn': '(u1)\n',
      'a.trn': 'hello (u1)\n',
      'b.trn': '(u1)\n',
    });
    assert.equal(runCliJson(directory, COMMAND_LINE).pairs[0].difference, null);
  });
});

describeWithSctk('misheard compare against sc_stats', () => {
  for (const seed of [1, 2, 3, 4, 5, 6]) {
    it(`finds the same MAPSSWE segments and z with seed ${seed}`, () => {
      const directory = createTestSet(seed);
      const alignments = ['a', 'b'].map((name) =>
        runSctk(
          directory,
          `sclite -r ref.trn trn -h ${name}.trn trn ${name} -i spu_id -f 0 -o sgml stdout`,
        ),
      );
      runSctk(directory, 'sc_stats -p -t mapsswe -v -n pair', alignments.join(''));
      const report = readFileSync(path.join(directory, 'pair.stats.mapsswe'), 'utf8');
      const [, segments, z] = /# segs: (\d+).*Z Stat: (-?[\d.]+)/.exec(report)!;
      const { mapsswe } = runCliJson(directory, `${COMMAND_LINE} --nist`).pairs[0].tests;
      assert.deepEqual([mapsswe.segments, mapsswe.z.toFixed(3)], [Number(segments), z]);
    });
  }
});
