import assert from 'node:assert/strict';
import * as v from 'valibot';
import { LinearChain } from '../../../src/core/learning/crf/linearChain.ts';
import { crfSchema } from '../../../src/core/learning/crf/model.ts';
import { computeCrfMarginals } from '../../../src/core/learning/crf/predict.ts';
import { SparseRowsBuilder } from '../../../src/core/learning/crf/sparseRows.ts';
import { createCrfObjective, trainCrf } from '../../../src/core/learning/crf/train.ts';
import { minimize } from '../../../src/core/numeric/lbfgs.ts';
import { assertClose, assertGradient } from '../../support/gradients.ts';
import { createSeededRandom } from '../../support/random.ts';

const ATTRIBUTE_COUNT = 7;

function toSparseRows(dense: number[][]) {
  const builder = new SparseRowsBuilder();
  for (const row of dense) {
    row.forEach((value, attribute) => builder.add(attribute, value));
    builder.endRow();
  }
  return builder.build();
}

/** The seed also picks the label count, real or binary values, and transition attributes. */
function createRandomCase(seed: number, length: number) {
  const random = createSeededRandom(seed);
  const labelCount = 2 + (seed % 3);
  const generateValue = () => (random() < 0.3 ? 0 : seed & 1 ? 1 : Math.fround(4 * random() - 2));
  const generateTable = (width: number) =>
    Array.from({ length }, () => Array.from({ length: width }, generateValue));
  const generateWeights = (count: number) => Array.from({ length: count }, () => 2 * random() - 1);
  const transitionAttributes = seed & 2 ? 3 : 0;
  const dense = {
    states: generateTable(ATTRIBUTE_COUNT),
    transitions: generateTable(transitionAttributes),
  };
  const model = {
    labelCount,
    stateWeights: generateWeights((1 + ATTRIBUTE_COUNT) * labelCount),
    transitionWeights: generateWeights((1 + transitionAttributes) * labelCount ** 2),
  };
  const data = {
    states: toSparseRows(dense.states),
    transitions: transitionAttributes ? toSparseRows(dense.transitions) : undefined,
    sequenceStarts: [0, length],
    labels: Int32Array.from({ length }, () => random() * labelCount),
  };
  return { dense, model, data };
}

function enumeratePaths({ dense, model }: ReturnType<typeof createRandomCase>) {
  const { labelCount, stateWeights, transitionWeights } = model;
  const computeScore = (row: number[], weights: number[], width: number, outcome: number) =>
    [1, ...row].reduce(
      (total, value, index) => total + value * weights[index * width + outcome],
      0,
    );
  let paths = [{ labels: [] as number[], score: 0 }];
  dense.states.forEach((row, word) => {
    paths = paths.flatMap((path) =>
      Array.from({ length: labelCount }, (_, label) => {
        const pair = path.labels[word - 1] * labelCount + label;
        const transitionScore =
          word && computeScore(dense.transitions[word], transitionWeights, labelCount ** 2, pair);
        const stateScore = computeScore(row, stateWeights, labelCount, label);
        return {
          labels: [...path.labels, label],
          score: path.score + transitionScore + stateScore,
        };
      }),
    );
  });
  const sumPotentials = (selectedPaths: typeof paths) =>
    selectedPaths.reduce((sum, path) => sum + Math.exp(path.score), 0);
  return (predicate: (labels: number[]) => boolean) =>
    sumPotentials(paths.filter((path) => predicate(path.labels))) / sumPotentials(paths);
}

describe('the CRF', () => {
  it('gives the marginals and the loss that enumeration gives', () => {
    for (let seed = 0; seed < 24; seed++) {
      const example = createRandomCase(seed, 1 + (seed % 5));
      const { model, data } = example;
      const computeProbability = enumeratePaths(example);
      computeCrfMarginals(model, data).forEach((marginal, index) => {
        const word = Math.floor(index / model.labelCount);
        assertClose(
          marginal,
          computeProbability((labels) => labels[word] === index % model.labelCount),
        );
      });
      const chain = new LinearChain(data, model.labelCount);
      chain.setWeights(
        Float64Array.from(model.stateWeights),
        Float64Array.from(model.transitionWeights),
      );
      const likelihood = computeProbability((labels) => labels.join() === data.labels.join());
      assertClose(
        chain.runForwardBackward(0, data.labels.length, data.labels),
        -Math.log(likelihood),
      );
    }
  });

  it('has the gradient that finite differences give', () => {
    for (let seed = 0; seed < 12; seed++) {
      const { model, data } = createRandomCase(seed, 12);
      const chain = new LinearChain(
        { ...data, sequenceStarts: [0, 1, 1, 5, 12] },
        model.labelCount,
      );
      const weights = Float64Array.from([...model.stateWeights, ...model.transitionWeights]);
      assertGradient(createCrfObjective(chain, data.labels, 0.3), weights);
    }
  });

  it('stays finite over a long sequence with extreme weights', () => {
    const { model, data } = createRandomCase(2, 5000);
    model.stateWeights = model.stateWeights.map((weight) => 1000 * weight);
    model.transitionWeights = model.transitionWeights.map((weight) => 1000 * weight);
    const total = computeCrfMarginals(model, data).reduce((sum, marginal) => sum + marginal);
    assertClose(total, 5000, 1e-6);
  });

  it('as MaxEnt without a penalty, learns relative frequencies', () => {
    const states = toSparseRows([...Array(4).fill([1, 0]), ...Array(3).fill([0, 1])]);
    const labels = [0, 0, 1, 2, 0, 1, 2];
    const { model } = trainCrf({ states, labels }, { labelCount: 3, l2: 0, tolerance: 1e-12 });
    const stored = v.parse(crfSchema, JSON.parse(JSON.stringify(model)));
    const marginals = computeCrfMarginals(stored, {
      states: toSparseRows([
        [1, 0, 5],
        [0, 1],
      ]),
    });
    [1 / 2, 1 / 4, 1 / 4, 1 / 3, 1 / 3, 1 / 3].forEach((expected, index) =>
      assertClose(marginals[index], expected, 1e-4),
    );
  });
});

describe('L-BFGS', () => {
  const rosenbrock = ([x, y]: Float64Array, gradient: Float64Array) => {
    gradient.set([-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)]);
    return (1 - x) ** 2 + 100 * (y - x * x) ** 2;
  };

  it('minimises the Rosenbrock function, lowering the loss at every iteration', () => {
    const losses: number[] = [];
    const result = minimize(rosenbrock, [-1.2, 1], {
      onIteration: ({ loss }) => losses.push(loss),
    });
    result.weights.forEach((weight) => assertClose(weight, 1, 1e-6));
    assert.equal(losses.length, result.iterations);
    assert.ok(result.iterations < 60);
    assert.deepEqual(
      losses,
      losses.toSorted((first, second) => second - first),
    );
  });

  it('backtracks from points where the loss is undefined', () => {
    const barrier = ([x]: Float64Array, gradient: Float64Array) => {
      gradient[0] = 100 - 1 / x;
      return 100 * x - Math.log(x);
    };
    assertClose(minimize(barrier, [0.5]).weights[0], 0.01, 1e-6);
  });

  it('keeps the best weights when the gradient is wrong', () => {
    const wrongGradientObjective = ([x]: Float64Array, gradient: Float64Array) => {
      gradient[0] = -1;
      return x * x;
    };
    const { weights, loss, outcome } = minimize(wrongGradientObjective, [3]);
    assert.deepEqual([weights[0], loss, outcome], [3, 9, 'stuck']);
  });

  it('is cancelled by its progress reporter', () => {
    const progress = { report: () => assert.fail('cancelled') };
    assert.throws(() => minimize(rosenbrock, [0, 0], { progress }), /cancelled/);
  });
});
