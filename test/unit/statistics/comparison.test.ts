import assert from 'node:assert/strict';
import { compareSystems } from '../../../src/core/metrics/comparison/systemComparison.ts';
import { computeIntervals } from '../../../src/core/metrics/comparison/bootstrapIntervals.ts';
import { computeSegmentDifferences } from '../../../src/core/metrics/comparison/mapssweSegments.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';

const createLines = (count, getText) =>
  Array.from({ length: count }, (_, index) => `u${index} ${getText(index)}\n`).join('');

/**
 * Compares systems on `count` two-word utterances. A system has one error in each utterance for
 * which its entry in `errorPredicates` returns true.
 */
function compareSyntheticSystems(count, errorPredicates, extraFiles = {}) {
  const systems = Object.entries(errorPredicates).map(([name, isWrong]) => [
    `${name}.txt`,
    createLines(count, (index) => (isWrong(index) ? 'go in' : 'go on')),
  ]);
  const files = {
    'ref.txt': createLines(count, () => 'go on'),
    ...Object.fromEntries(systems),
    ...extraFiles,
  };
  return compareSystems(createTestEvaluation(files, { systems: systems.map(([name]) => name) }));
}

describe('MAPSSWE segments', () => {
  const PERFECT = 'a b c d e f g h';
  for (const [first, second, expected, reference = PERFECT] of [
    ['x b y d e f g h', PERFECT, [2]],
    ['x b c y e f g h', PERFECT, [1, 1]],
    ['x b c y e f g h', 'a z c d e f g h', [1]],
    ['x b i c y e f g h', PERFECT, [3]],
    ['x y c d z f g h', PERFECT, [2, 1]],
    ['x b y', 'a b d z', [1], 'a { b / c } d'],
  ]) {
    it(`of "${first}" and "${second}"`, () => {
      const { systems } = createTestEvaluation({
        'ref.trn': `${reference} (u1)`,
        'a.trn': `${first} (u1)`,
        'b.trn': `${second} (u1)`,
      });
      assert.deepEqual(
        computeSegmentDifferences(systems[0].alignment!, systems[1].alignment!),
        expected,
      );
    });
  }
});

describe('a comparison', () => {
  it('finds no significant difference in 10 utterances against 11', () => {
    const [pair] = compareSyntheticSystems(21, {
      a: (index) => index < 10,
      b: (index) => index >= 10,
    }).pairs;
    assert.deepEqual(pair.tests.mcNemar, {
      onlyFirstWrong: 10,
      onlySecondWrong: 11,
      p: 1,
      adjustedP: 1,
    });
    assert.equal(pair.better, null);
    assert.match(pair.verdict, /could be chance/);
  });

  it('names the better system, the kinds and the utterances, and corrects for three pairs', () => {
    const { pairs } = compareSyntheticSystems(60, {
      a: (index) => index < 30,
      b: () => false,
      c: () => false,
    });
    assert.deepEqual(
      pairs.map(({ better }) => better),
      ['b', 'c', null],
    );
    const [{ difference, interval, tests, kinds, mostChanged }] = pairs;
    assert.equal(difference, 0.25);
    assert.ok(interval!.low > 0.15 && interval!.high < 0.35);
    assert.equal(tests.mapsswe.adjustedP, 3 * tests.mapsswe.p);
    assert.deepEqual(kinds, [{ kind: 'soundAlike', firstErrors: 30, secondErrors: 0, difference }]);
    assert.deepEqual(mostChanged[0], { utterance: 0, id: 'u0', firstErrors: 1, secondErrors: 0 });
  });

  it('does not report a difference from one speaker as significant', () => {
    const utt2spk = createLines(120, (index) => `s${Math.floor(index / 20)}`);
    const { resampling, pairs } = compareSyntheticSystems(
      120,
      { a: (index) => index < 20, b: () => false },
      { utt2spk },
    );
    assert.deepEqual([resampling.unit, resampling.groups], ['speaker', 6]);
    assert.ok(pairs[0].tests.mapsswe.p < 0.001);
    assert.match(pairs[0].verdict, /may not hold/);
  });

  it('reports when there is too little data', () => {
    const { systems, pairs } = compareSyntheticSystems(3, { a: () => true, b: () => false });
    assert.equal(systems[0].interval, null);
    assert.match(pairs[0].verdict, /too little data/);
  });

  it('resamples one long recording by blocks', () => {
    const words = Array.from({ length: 6000 }, (_, index) => `w${index}`);
    const hypothesisWords = words.map((word, index) =>
      index < 3000 && index % 5 === 0 ? 'x' : word,
    );
    const evaluation = createTestEvaluation({
      'ref.txt': `call1 ${words.join(' ')}`,
      'hyp.txt': `call1 ${hypothesisWords.join(' ')}`,
    });
    const { resampling, intervals } = computeIntervals(evaluation);
    assert.deepEqual(
      [resampling.unit, resampling.groups, resampling.blockLength],
      ['block', 30, 200],
    );
    // Half the blocks at 20% and half at 0: a standard error of 0.1 / sqrt(30).
    assert.ok(Math.abs(intervals[0]!.high - intervals[0]!.low - 0.076) < 0.012);
  });
});
