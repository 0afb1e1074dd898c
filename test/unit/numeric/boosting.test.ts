import assert from 'node:assert/strict';
import * as v from 'valibot';
import { boostedTreesSchema } from '../../../src/core/learning/boosting/model.ts';
import {
  predictProbabilities,
  predictScores,
  computeFeatureContributions,
} from '../../../src/core/learning/boosting/predict.ts';
import { trainBoostedTrees } from '../../../src/core/learning/boosting/train.ts';
import { readModel, writeModel } from '../../../src/core/learning/modelFile.ts';
import { assertClose } from '../../support/gradients.ts';
import { createSeededRandom } from '../../support/random.ts';

function createExamples(
  seed: number,
  count: number,
  getLabel: (row: Float32Array, randomValue: number) => number,
) {
  const random = createSeededRandom(seed);
  const values = Float32Array.from({ length: 3 * count }, () => (random() < 0.1 ? NaN : random()));
  const labels = Array.from({ length: count }, (_, row) =>
    getLabel(values.subarray(3 * row), random()),
  );
  return { values, labels };
}

const binaryOptions = {
  task: 'binary',
  featureCount: 3,
  rounds: 80,
  featureFraction: 1,
  learningRate: 0.2,
} as const;
const exclusiveOr = ([first, second]: Float32Array) => Number(first > 0.3 !== second > 0.6);

describe('boosted trees', () => {
  it('choose the split and the values that brute force chooses', () => {
    for (let seed = 1; seed <= 10; seed++) {
      const { values, labels } = createExamples(seed, 61, (_, randomValue) =>
        Number(randomValue < 0.4),
      );
      const initialScores = labels.map(() => 0);
      const stump = { rounds: 1, leafCount: 2, rowFraction: 1, l2: 1, minHessian: 0.1 };
      const model = trainBoostedTrees(
        { values, labels, initialScores },
        { ...binaryOptions, ...stump },
      );
      const computeNewtonStep = (side: number[]) =>
        side.reduce((sum, label) => sum + label - 0.5, 0) / (side.length / 4 + 1);
      const computeGain = (sides: number[][]) =>
        sides.reduce((sum, side) => sum + computeNewtonStep(side) ** 2 * (side.length / 4 + 1), 0);
      const partitionLabels = (feature: number, threshold: number, missingSide: number) =>
        [0, 1].map((side) =>
          labels.filter((_, row) => {
            const value = values[3 * row + feature];
            return side === (Number.isNaN(value) ? missingSide : Number(value >= threshold));
          }),
        );
      const gains = [...values, 2, 2, 2].flatMap((threshold, index) =>
        [0, 1].map((missingSide) =>
          computeGain(partitionLabels(index % 3, threshold, missingSide)),
        ),
      );
      const [, feature, threshold, missingSide] = model.trees[0].splits[0];
      const chosen = partitionLabels(feature, threshold, missingSide);
      assertClose(computeGain(chosen), Math.max(...gains));
      chosen.forEach((side, index) =>
        assertClose(model.trees[0].values[1 + index], 0.2 * computeNewtonStep(side), 1e-3),
      );
    }
  });

  it('learn an interaction, are deterministic for a seed, and round-trip through a model file', () => {
    const training = createExamples(1, 3000, exclusiveOr);
    const model = trainBoostedTrees(training, binaryOptions);
    assert.deepEqual(trainBoostedTrees(training, binaryOptions), model);
    assert.notDeepEqual(trainBoostedTrees(training, { ...binaryOptions, seed: 2 }), model);
    const stored = readModel(writeModel('fusion', model), 'm.json', 'fusion', boostedTreesSchema);
    const unseen = createExamples(2, 999, exclusiveOr);
    const misclassified = predictProbabilities(stored, unseen).filter(
      (p, row) => Math.round(p) !== unseen.labels[row],
    );
    assert.ok(misclassified.length < 25, `${misclassified.length} wrong`);
  });

  it('score any number of rows as a direct tree traversal does', () => {
    const training = createExamples(
      1,
      2000,
      (row, randomValue) => exclusiveOr(row) + Number(randomValue < 0.2),
    );
    const model = trainBoostedTrees(training, {
      ...binaryOptions,
      task: 'classes',
      classCount: 3,
      rounds: 20,
    });
    const edges = model.trees.flatMap(({ splits }) => splits.map((split) => split[2]));
    const pool = [...edges, ...edges.map(() => NaN).slice(0, 99), Infinity, -Infinity];
    const findLeafValue = ({ splits, values }, row: Float32Array, node = 0) => {
      const splitIndex = splits.findIndex((split) => split[0] === node);
      if (splitIndex < 0) {
        return values[node];
      }
      const [, feature, threshold, side] = splits[splitIndex];
      const childOffset = Number.isNaN(row[feature]) ? side : Number(row[feature] >= threshold);
      return findLeafValue({ splits, values }, row, 2 * splitIndex + 1 + childOffset);
    };
    const random = createSeededRandom(5);
    for (const count of [0, 1, 31, 32, 33, 200]) {
      const values = Float32Array.from(
        { length: 3 * count },
        () => pool[Math.floor(random() * pool.length)],
      );
      predictScores(model, { values }).forEach((score, cell) => {
        const output = cell % 3;
        const leaves = model.trees
          .filter((_, index) => index % 3 === output)
          .map((tree) => findLeafValue(tree, values.subarray(cell - output)));
        assert.equal(score, model.baseScores[output] + leaves.reduce((sum, leaf) => sum + leaf));
      });
    }
  });

  it('decompose a score into feature contributions', () => {
    const model = trainBoostedTrees(createExamples(1, 2000, exclusiveOr), binaryOptions);
    const values = Float32Array.of(0.9, NaN, 0.5);
    const [first, second, irrelevant] = computeFeatureContributions(model, values);
    const constant = model.trees.reduce((sum, tree) => sum + tree.values[0], model.baseScores[0]);
    assertClose(constant + first + second + irrelevant, predictScores(model, { values })[0]);
    assert.ok(Math.abs(irrelevant) < 0.1 * (first + second));
  });

  it('separate classes, one of them by a missing value', () => {
    const training = createExamples(3, 1500, ([feature]) =>
      Number.isNaN(feature) ? 2 : Number(feature > 0.5),
    );
    const model = trainBoostedTrees(training, { ...binaryOptions, task: 'classes', classCount: 4 });
    const values = Float32Array.of(0.1, 0, 0, 0.9, 0, 0, NaN, 0, 0);
    const probabilities = predictProbabilities(model, { values });
    [0, 1, 2].forEach((label) => assertClose(probabilities[4 * label + label], 1, 0.05));
  });

  it('choose among candidates', () => {
    const random = createSeededRandom(4);
    const values = Float32Array.from({ length: 3000 }, random);
    const groupStarts = Array.from({ length: 1001 }, (_, group) => 3 * group);
    const labels = values.map((value, row) =>
      Number(value === Math.max(...values.subarray(row - (row % 3)).subarray(0, 3))),
    );
    const model = trainBoostedTrees(
      { values, labels, groupStarts },
      { ...binaryOptions, task: 'choice', featureCount: 1 },
    );
    const probabilities = predictProbabilities(model, {
      values: Float32Array.of(0.2, 0.5, 0.5),
      groupStarts: [0, 2, 3],
    });
    assertClose(probabilities[1], 1, 0.05);
    assertClose(probabilities[0] + probabilities[1], 1);
    assert.equal(probabilities[2], 1);
  });

  it('apply example weights', () => {
    const labels = Array.from({ length: 400 }, (_, row) => row % 2);
    const training = {
      values: new Float32Array(1200),
      labels,
      weights: labels.map((label) => 1 + 2 * label),
    };
    const model = trainBoostedTrees(training, { ...binaryOptions, rowFraction: 1 });
    assertClose(predictProbabilities(model, training)[0], 0.75, 1e-3);
  });

  it('stop early on noise', () => {
    const createNoiseExamples = (seed: number) =>
      createExamples(seed, 1000, (_, randomValue) => Number(randomValue < 0.5));
    assert.ok(
      trainBoostedTrees(createNoiseExamples(5), {
        ...binaryOptions,
        validation: createNoiseExamples(6),
      }).trees.length < 5,
    );
  });
});

describe('a model file', () => {
  const text = writeModel('fusion', { size: 1 });
  const createReader = (stored: string) => () =>
    readModel(stored, 'm.json', 'fusion', v.object({ size: v.number() }));

  it('is rejected with the reason', () => {
    assert.throws(createReader('u1 hello'), /m\.json: This is not a Misheard model/);
    assert.throws(createReader(text.slice(0, -4)), /cut short/);
    assert.throws(
      createReader(writeModel('confidence', {})),
      /a confidence model, but a fusion model/,
    );
    assert.throws(createReader(text.replace(/"version":\d+/, '"version":99')), /version 99/);
    assert.throws(createReader(text.replace('"size":1', '"size":null')), /damaged at "size"/);
  });

  it('cannot contain a tree with a cycle', () => {
    const trees = [{ splits: [[2, 0, 0.5, 0]], values: [0, 0, 0] }];
    assert.ok(
      !v.is(boostedTreesSchema, { task: 'binary', featureCount: 1, baseScores: [0], trees }),
    );
  });
});
