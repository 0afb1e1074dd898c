import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import {
  bootstrapRates,
  computePercentileInterval,
} from '../../../src/core/numeric/significance/bootstrap.ts';
import {
  computeNormalTail,
  computeStudentCriticalValue,
} from '../../../src/core/numeric/significance/distributions.ts';
import {
  computeMcNemarPValue,
  runWilcoxonTest,
  runSignTest,
  runMatchedPairsTest,
  applyHolmCorrection,
} from '../../../src/core/numeric/significance/pairedTests.ts';
import { createSeededRandom } from '../../support/random.ts';

function assertNear(actual, expected, tolerance = 1e-9) {
  assert.ok(Math.abs(actual / expected - 1) <= tolerance, `${actual} is not ${expected}`);
}

const computeSum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * Returns the fraction of all sign assignments whose sum is at least as extreme as the observed
 * one.
 */
function computeExactPValue(signedValues: number[]) {
  let extremeCount = 0;
  for (let signs = 0; signs < 2 ** signedValues.length; signs++) {
    const total = computeSum(
      signedValues.map((value, index) => ((signs >> index) & 1 ? value : -value)),
    );
    extremeCount += Number(Math.abs(total) >= Math.abs(computeSum(signedValues)));
  }
  return extremeCount / 2 ** signedValues.length;
}

describe('significance tests', () => {
  it('agree with SciPy 1.18', () => {
    assertNear(computeNormalTail(0.5), 0.3085375387259869);
    assertNear(computeNormalTail(2.999), 0.0013543365337271057);
    assertNear(computeNormalTail(3), 0.0013498980316300933);
    assertNear(computeNormalTail(20), 2.7536241186061556e-89);
    assertNear(computeStudentCriticalValue(4), 2.77644511, 0.003);
    assertNear(computeStudentCriticalValue(10), 2.22813885, 0.0001);
    assertNear(computeMcNemarPValue(4900, 5100), 0.04658552770494645);
    const tied = Array.from({ length: 300 }, (_, index) => ((index * 37) % 23) - 9);
    assertNear(runWilcoxonTest(tied).p, 1.9666645704501537e-6);
    const distinct = Array.from(
      { length: 40 },
      (_, index) => (index + 1) * (index % 3 === 2 ? -1 : 1),
    );
    assertNear(runWilcoxonTest(distinct).p, 0.06616061626664305);
  });

  it("give McNemar's exact p-values, also where sc_stats does not", () => {
    const splits = [
      [2, 10],
      [9, 11],
      [10, 11],
      [14, 16],
      [49, 51],
      [0, 0],
    ];
    assert.deepEqual(
      splits.map(([first, second]) => computeMcNemarPValue(first, second).toFixed(3)),
      ['0.039', '0.824', '1.000', '0.856', '0.920', '1.000'],
    );
  });

  it('agree with enumeration, given ties and zeros', async () => {
    const samples = fc.array(fc.integer({ min: -4, max: 4 }), { maxLength: 10 });
    const property = fc.property(samples, (differences) => {
      const magnitudes = differences.filter(Boolean).map(Math.abs);
      const computeRank = (magnitude) =>
        magnitudes.filter((other) => other < magnitude).length +
        (magnitudes.filter((other) => other === magnitude).length + 1) / 2;
      const signedRanks = differences.map(
        (difference) => Math.sign(difference) * computeRank(Math.abs(difference)),
      );
      assertNear(runWilcoxonTest(differences).p, computeExactPValue(signedRanks));
      assertNear(runSignTest(differences).p, computeExactPValue(differences.map(Math.sign)));
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
  });

  it('find a difference that is the same in every pair', () => {
    assert.equal(runMatchedPairsTest([2, 1]).z, 3);
    assertNear(runMatchedPairsTest(new Array(30).fill(1)).p, 2 ** -29);
    assert.deepEqual(runMatchedPairsTest([]), { z: null, p: 1 });
    assert.deepEqual(runMatchedPairsTest([0, 0]), { z: null, p: 1 });
  });

  it("adjust by Holm's steps, never lowering a later p-value", () => {
    assert.deepEqual(
      applyHolmCorrection([0.01, 0.04, 0.03, 0.005, 0.9]),
      [0.04, 0.09, 0.09, 0.025, 0.9],
    );
  });
});

describe('the bootstrap', () => {
  const createRate = (numerators) => ({ numerators, denominators: numerators.map(() => 10) });

  it('is deterministic for a seed, and uses the same resamples for all rates', () => {
    const rate = createRate([0, 3, 1, 7, 2, 2]);
    const [first, second] = bootstrapRates([rate, rate], 1);
    assert.deepEqual(first, second);
    assert.deepEqual(bootstrapRates([rate], 1)[0], first);
    assert.notDeepEqual(bootstrapRates([rate], 2)[0], first);
  });

  it('has the width that theory gives, also when groups are bundled', () => {
    for (const count of [400, 100_000]) {
      // Sorted, so that bundles of neighbours would be far too wide.
      const rate = createRate(
        Array.from({ length: count }, (_, group) => (group < count / 2 ? 0 : 2)),
      );
      const { low, high } = computePercentileInterval(bootstrapRates([rate], 1)[0], count)!;
      assertNear(high - low, (2 * 1.96 * 0.1) / Math.sqrt(count), 0.08);
    }
  });

  it('covers the true rate about 95% of the time with only eight groups', () => {
    const random = createSeededRandom(5);
    const trials = Array.from({ length: 400 }, (_, seed) => {
      const rate = createRate(Array.from({ length: 8 }, () => random() + random()));
      const { low, high } = computePercentileInterval(bootstrapRates([rate], seed)[0], 8)!;
      return Number(low <= 0.1 && 0.1 <= high);
    });
    assertNear(computeSum(trials) / trials.length, 0.95, 0.035);
  });

  it('gives no interval for one group, or for no words', () => {
    assert.equal(computePercentileInterval(bootstrapRates([createRate([1])], 1)[0], 1), null);
    const [empty] = bootstrapRates([{ numerators: [1, 2], denominators: [0, 0] }], 1);
    assert.equal(computePercentileInterval(empty, 2), null);
  });
});
