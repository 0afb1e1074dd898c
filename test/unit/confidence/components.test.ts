import assert from 'node:assert/strict';
import { NO_PROGRESS } from '../../../src/core/base/progressReporter.ts';
import { ResultCache } from '../../../src/core/base/resultCache.ts';
import { FeatureExtractor } from '../../../src/core/confidence/features/featureExtractor.ts';
import { describeFeature } from '../../../src/core/confidence/features/featureNames.ts';
import {
  estimateFromBestLabel,
  marginalize,
} from '../../../src/core/confidence/model/jointLabels.ts';
import { trainCounts } from '../../../src/core/confidence/training/trainCounts.ts';
import {
  computeActivations,
  computeNetworkScores,
  computeOutputScore,
  fillInputs,
  getInputCount,
} from '../../../src/core/learning/multilayerPerceptron.ts';
import { Backpropagation, Layer } from '../../../src/core/learning/trainPerceptron.ts';
import { createSeededRandom } from '../../../src/core/numeric/random.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';

const roundValues = (values: ArrayLike<number>) =>
  Array.from(values, (value) => Number(value.toFixed(3)));

function createFeatureGetter(files: Record<string, string>, systems: string[]) {
  const evaluation = createTestEvaluation(files, { systems });
  const [system, ...others] = evaluation.systems;
  const extractor = new FeatureExtractor(evaluation, {
    system,
    tokenized: system.tokenized,
    others,
  });
  return (feature: string) =>
    roundValues(extractor.createRows(extractor.getBatch(0), [feature]).values);
}

describe('confidence features', () => {
  it('weighs the entries of an N-best list by their scores', () => {
    const scores = [0.5, 0.3, 0.2].map(
      (probability, rank) => `u-${rank + 1} ${Math.log(probability)}\n`,
    );
    const getFeature = createFeatureGetter(
      {
        'a.nbest.txt': 'u-1 the cat sat\nu-2 the hat sat\nu-3 cat sat down\n',
        'a.nbest.score': scores.join(''),
      },
      ['a.nbest.txt'],
    );
    assert.deepEqual(getFeature('scores.posterior'), [0.8, 0.7, 1]);
    assert.deepEqual(getFeature('nbest.omitted'), [0.2, 0, 0]);
    assert.deepEqual(getFeature('nbest.gapAfter'), [0, 0, 0.2]);
    assert.equal(
      getFeature('scores.margin')[1],
      Number(Math.log1p(Math.log(0.5 / 0.3)).toFixed(3)),
    );
    assert.deepEqual(getFeature('scores.posterior@next'), [0.7, 1, NaN]);
    assert.deepEqual(getFeature('scores.posterior@wide'), [0.833, 0.833, 0.833]);
  });

  it('counts the other systems, and leaves absent evidence missing', () => {
    const files = {
      'a.txt': 'u1 the cat sat\n',
      'b.txt': 'u1 the hat sat\n',
      'c.txt': 'u1 a hat sat\n',
    };
    const getFeature = createFeatureGetter(files, Object.keys(files));
    assert.deepEqual(getFeature('systems.share'), [0.5, 0, 1]);
    assert.deepEqual(getFeature('witness.2'), [0, 0, 1]);
    assert.deepEqual(getFeature('decoder.confidence'), [NaN, NaN, NaN]);
    assert.equal(describeFeature('witness.2@next', ['b', 'c']), 'agreement of c (next word)');
  });

  it("excludes a word's fold from its count features", () => {
    const words = ['cat', 'cat', 'cat'];
    const rows = {
      names: [],
      values: new Float32Array(),
      offsets: Int32Array.of(0, 1, 3),
      words,
      competitors: ['', '', ''],
    };
    const computeFeatures = (firstIsWrong: number, firstReferenceWord: string) => {
      const examples = {
        rows,
        causes: [],
        targets: [Uint8Array.of(firstIsWrong, 0, 1)],
        kinds: [],
        groups: [],
        referenceWords: [[firstReferenceWord], ['cat', 'hat']],
      };
      const { names, values } = trainCounts(
        examples,
        { count: 2, foldIndices: Int32Array.of(0, 1) },
        NO_PROGRESS,
      ).rows;
      return [values.slice(0, names.length), values.slice(names.length)];
    };
    assert.deepEqual(computeFeatures(0, 'cat')[0], computeFeatures(1, 'dog')[0]);
    assert.notDeepEqual(computeFeatures(0, 'cat')[1], computeFeatures(1, 'dog')[1]);
  });
});

describe('joint labels', () => {
  // Bits: wrong, oov, noise.
  const labels = [0b000, 0b100, 0b001, 0b101, 0b011, 0b111];
  const distribution = Float64Array.of(0.1, 0.3, 0.05, 0.15, 0.15, 0.25);

  it('marginalises', () => {
    const { marginals, withWrong, withoutCause } = marginalize(labels, distribution, [
      'oov',
      'noise',
    ]);
    assert.deepEqual(marginals.flatMap(roundValues), [0.6, 0.4, 0.7]);
    assert.deepEqual(withWrong.flatMap(roundValues), [0.4, 0.4]);
    assert.deepEqual(roundValues(withoutCause), [0.05]);
  });

  it('gives each target the probability of the best label', () => {
    const { marginals } = estimateFromBestLabel(labels, distribution, ['oov', 'noise']);
    assert.deepEqual(marginals.flatMap(roundValues), [0.7, 0.7, 0.3]);
  });
});

describe('the multilayer perceptron', () => {
  it('predicts exactly the scores of the forward pass in training, at any size', () => {
    const random = createSeededRandom(5);
    const createNumbers = (length: number) => Array.from({ length }, () => 2 * random() - 1);
    for (const [featureCount, units, targetCount, rowCount] of [
      [1, 1, 1, 1],
      [7, 19, 3, 300],
      [40, 32, 1, 513],
    ]) {
      const flagged = [...Array(featureCount).keys()].filter((feature) => feature % 3 === 1);
      const network = {
        means: createNumbers(featureCount),
        deviations: createNumbers(featureCount).map(Math.abs),
        flagged,
        units,
        hidden: createNumbers((featureCount + flagged.length + 1) * units),
        output: createNumbers(targetCount * (units + 1)),
        cache: new ResultCache(),
      };
      const values = Float32Array.from(createNumbers(rowCount * featureCount), (value) =>
        value > 0.7 ? NaN : value < -0.95 ? -Infinity : value,
      );
      const inputs = new Float64Array(getInputCount(network));
      const activations = new Float64Array(units);
      const [hidden, output] = [new Float64Array(network.hidden), new Float64Array(network.output)];
      const expected = Array.from({ length: targetCount }, (_, target) =>
        Float64Array.from({ length: rowCount }, (__, row) => {
          fillInputs(inputs, network, values, row);
          computeActivations(activations, hidden, inputs);
          return computeOutputScore(activations, output, target);
        }),
      );
      assert.deepEqual(computeNetworkScores(network, values), expected);
    }
  });

  it('has the gradient that finite differences give', () => {
    const random = createSeededRandom(3);
    const units = 6;
    const inputs = Float64Array.of(0.5, -1.2, 0, 2, 1);
    const targets = [Uint8Array.of(1), Uint8Array.of(0)];
    const hidden = new Layer(inputs.length * units, 1, random);
    const output = new Layer(targets.length * (units + 1), 1, random);
    const computeLoss = () => {
      const activations = new Float64Array(units);
      computeActivations(activations, hidden.weights, inputs);
      const losses = targets.map(([label], target) =>
        Math.log1p(
          Math.exp((label ? -1 : 1) * computeOutputScore(activations, output.weights, target)),
        ),
      );
      return losses[0] + losses[1];
    };
    new Backpropagation(hidden, output, units).addGradients(inputs, targets, 0);
    assert.ok(hidden.gradients.some(Boolean));
    for (const { weights, gradients } of [hidden, output]) {
      weights.forEach((weight, index) => {
        weights[index] = weight + 1e-6;
        const upperLoss = computeLoss();
        weights[index] = weight - 1e-6;
        const lowerLoss = computeLoss();
        weights[index] = weight;
        assert.ok(Math.abs((upperLoss - lowerLoss) / 2e-6 - gradients[index]) < 1e-6);
      });
    }
  });
});
