import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { computeConfidenceMetrics } from '../../../src/core/numeric/confidenceMetrics.ts';
import { createGroupedFolds } from '../../../src/core/learning/folds.ts';
import { computeLogLikelihoods, trainMixture } from '../../../src/core/numeric/gaussianMixture.ts';
import { quantiseValue, trainQuantiser } from '../../../src/core/numeric/quantiser.ts';
import { sum } from '../../../src/core/numeric/vectors.ts';
import { assertClose } from '../../support/gradients.ts';
import { createSeededRandom } from '../../support/random.ts';

describe('confidence metrics', () => {
  it("give sclite's NCE", () => {
    const computeNce = (confidences: number[]) =>
      computeConfidenceMetrics(confidences, [1, 1, 1, 0]).nce;
    assertClose(computeNce([0.9, 0.8, 0.7, 0.4]), 0.468, 5e-4);
    assertClose(computeNce([1, 1, 1, 1]), -6.166, 5e-4);
    assertClose(computeNce([0.9, 0.8, NaN, 0.4]), -6.539, 5e-4);
  });

  it('are null where undefined', () => {
    const { nce, eer, auc, calibrationError } = computeConfidenceMetrics([0.5, 1], [1, 1]);
    assert.deepEqual([nce, eer, auc, calibrationError], [null, null, null, 0.25]);
    assert.equal(computeConfidenceMetrics([], []).calibrationError, null);
  });

  it('give the AUC and EER of brute force, with ties', async () => {
    const scores = fc.array(
      fc.nat(8).map((eighths) => eighths / 8),
      { minLength: 1 },
    );
    const property = fc.property(scores, scores, (correct, wrong) => {
      const labels = [...correct.map(() => 1), ...wrong.map(() => 0)];
      const { auc, eer, det } = computeConfidenceMetrics([...correct, ...wrong], labels);
      const wins = correct.flatMap((high) => wrong.map((low) => (1 + Math.sign(high - low)) / 2));
      assertClose(auc, sum(wins) / wins.length);
      // Ties are broken by spreading each score evenly over a small range.
      const computeRejectionRate = (values: number[], threshold: number) =>
        sum(values.map((value) => Math.min(Math.max((threshold - value) * 16, 0), 1))) /
        values.length;
      let [low, high] = [0, 2];
      while (high - low > 1e-13) {
        const middle = (low + high) / 2;
        const isLow =
          computeRejectionRate(correct, middle) < 1 - computeRejectionRate(wrong, middle);
        [low, high] = isLow ? [middle, high] : [low, middle];
      }
      assertClose(eer, computeRejectionRate(correct, low));
      for (const { threshold, falseAcceptance, falseRejection } of det) {
        assertClose(falseRejection, computeRejectionRate(correct, threshold));
        assertClose(falseAcceptance, 1 - computeRejectionRate(wrong, threshold));
      }
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('folds', () => {
  it('keep groups together and sizes even', () => {
    const { count, foldIndices } = createGroupedFolds([...'aaaabbcdcd', 'e', 'e'], { count: 3 });
    assert.equal(count, 3);
    assert.deepEqual(
      [0, 1, 2].map((fold) => foldIndices.filter((itemFold) => itemFold === fold).length),
      [4, 4, 4],
    );
    assert.deepEqual(
      [foldIndices[0], foldIndices[6], foldIndices[7]],
      [foldIndices[3], foldIndices[8], foldIndices[9]],
    );
    assert.equal(createGroupedFolds([7, 7, 9]).count, 2);
  });
});

describe('the quantiser', () => {
  const computeSquaredError = (values: number[]) =>
    sum(values.map((value) => (value - sum(values) / values.length) ** 2));
  const computeMinSquaredError = (sorted: number[], levels: number): number =>
    levels === 1 || sorted.length === 0
      ? computeSquaredError(sorted)
      : Math.min(
          ...sorted.map(
            (_, last) =>
              computeSquaredError(sorted.slice(0, last + 1)) +
              computeMinSquaredError(sorted.slice(last + 1), levels - 1),
          ),
        );

  it('finds the best of all partitions', async () => {
    const property = fc.property(
      fc.array(fc.nat(30)),
      fc.integer({ min: 1, max: 4 }),
      (values, levels) => {
        const quantiser = trainQuantiser([...values, NaN], levels);
        const squaredErrors = Array.from({ length: levels }, (_, level) =>
          computeSquaredError(values.filter((value) => quantiseValue(quantiser, value) === level)),
        );
        assert.ok(quantiser.length < levels && quantiser.every(Number.isFinite));
        assertClose(
          sum(squaredErrors),
          computeMinSquaredError(
            values.toSorted((a, b) => a - b),
            levels,
          ),
        );
        assert.equal(quantiseValue(quantiser, NaN), -1);
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});

describe('a Gaussian mixture', () => {
  it('recovers two components, and its density integrates to 1', () => {
    const random = createSeededRandom(1);
    const sampleNormal = () => sum(Array.from({ length: 12 }, random)) - 6;
    const rows = Float32Array.from({ length: 4000 }, (_, row) =>
      row % 4 ? sampleNormal() : 10 + 2 * sampleNormal(),
    );
    const mixture = trainMixture(rows, 1, { componentCount: 2, iterations: 30 });
    const parameters = mixture.flatMap(({ weight, means, variances }) => [
      weight,
      means[0],
      Math.sqrt(variances[0]),
    ]);
    [0.75, 0, 1, 0.25, 10, 2].forEach((value, index) =>
      assertClose(parameters[index], value, 0.15),
    );
    const grid = Float32Array.from({ length: 400 }, (_, step) => step / 8 - 20);
    assertClose(sum(computeLogLikelihoods(mixture, grid).map(Math.exp)) / 8, 1, 1e-4);
  });

  it('handles constant rows', () => {
    const rows = new Float32Array(200).fill(3);
    assert.ok(computeLogLikelihoods(trainMixture(rows, 2), rows).every(Number.isFinite));
  });
});
