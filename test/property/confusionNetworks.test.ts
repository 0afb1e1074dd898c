import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { decomposeError } from '../../src/core/fusion/decomposition.ts';
import { NetworkBuilder } from '../../src/core/alignment/network/networkBuilder.ts';
import { voteByFrequency } from '../../src/core/alignment/network/voting.ts';
import { Vocabulary } from '../../src/core/transcript/vocabulary.ts';
import { computeEditDistance } from '../support/editDistance.ts';
import { injectErrors, generateRandomTokens, createSeededRandom } from '../support/random.ts';

const vocabulary = new Vocabulary();
for (let word = 0; word < 3000; word++) {
  vocabulary.intern((word * 7919).toString(26));
}
const builder = new NetworkBuilder(vocabulary);
const sentence = fc.int32Array({ min: 4, max: 9, maxLength: 12 });
const ensemble = fc.array(sentence, { minLength: 2, maxLength: 6 });
const runOptions = { seed: 7, numRuns: 1000 };

function buildNetwork(hypotheses, networkBuilder = builder) {
  const createTokenized = (tokens) => ({
    tokens,
    offsets: [0, tokens.length],
    transcript: { words: {} },
  });
  return networkBuilder.buildNetwork(
    hypotheses.map((tokens) => ({ tokenized: createTokenized(tokens) })),
    0,
  );
}

function getColumnTokens(network, hypothesisIndex) {
  return network.tokens.filter(
    (token, cell) => token !== 0 && cell % network.width === hypothesisIndex,
  );
}

function fuseHypotheses(hypotheses) {
  const network = buildNetwork(hypotheses);
  const { winners } = voteByFrequency(
    network,
    hypotheses.map(() => 0),
    vocabulary,
  );
  return winners
    .map((winner, slot) => network.tokens[slot * network.width + winner])
    .filter(Boolean);
}

/** Theorem 2's terms straight from the paper, with dense vectors. */
function computeDenseTerms(network, weights) {
  const { width, slotCount, tokens, referenceTokens } = network;
  const createVector = (token, weight) =>
    Array.from({ length: 10 }, (_, dimension) => (dimension === token ? weight : 0));
  const computeError = (a, b) =>
    a.reduce((sum, value, dimension) => sum + (value - b[dimension]) ** 2, 0) / 2;
  const terms = { averageError: 0, diversity: 0, approximateError: 0 };
  for (let slot = 0; slot < slotCount; slot++) {
    const cells = Array.from({ length: width }, (_, index) => slot * width + index);
    const vectors = cells.map((cell) => createVector(tokens[cell], weights[cell]));
    const mean = vectors[0].map(
      (_, dimension) => vectors.reduce((sum, vector) => sum + vector[dimension], 0) / width,
    );
    const referenceVector = createVector(referenceTokens[slot], 1);
    for (const vector of vectors) {
      terms.averageError += computeError(referenceVector, vector) / width;
      terms.diversity += computeError(mean, vector) / width;
    }
    terms.approximateError += computeError(referenceVector, mean);
  }
  return terms;
}

describe('confusion networks', () => {
  it('contain all tokens of every hypothesis and the reference, in order', async () => {
    const property = fc.property(ensemble, sentence, (hypotheses, reference) => {
      const network = builder.withReference(buildNetwork(hypotheses), reference);
      hypotheses.forEach((tokens, index) =>
        assert.deepEqual(getColumnTokens(network, index), tokens),
      );
      assert.deepEqual(network.referenceTokens.filter(Boolean), reference);
    });
    await fc.assert(property, runOptions);
  });

  it('fuse to the same words in any order of the systems', async () => {
    const property = fc.property(ensemble, (hypotheses) => {
      assert.deepEqual(fuseHypotheses(hypotheses.toReversed()), fuseHypotheses(hypotheses));
    });
    await fc.assert(property, runOptions);
  });

  it('let two systems that agree outvote a third', async () => {
    const property = fc.property(sentence, sentence, (majority, minority) => {
      assert.deepEqual(fuseHypotheses([minority, majority, majority]), majority);
    });
    await fc.assert(property, runOptions);
  });

  it('obey Theorem 2 with any weights, and match dense vectors', async () => {
    const property = fc.property(ensemble, sentence, fc.nat(), (hypotheses, reference, seed) => {
      const network = builder.withReference(buildNetwork(hypotheses), reference);
      const weights = Float64Array.from(network.tokens, createSeededRandom(seed));
      const sums = decomposeError(network, network.referenceTokens, weights);
      assert.ok(Math.abs(sums.averageError - sums.diversity - sums.approximateError) < 1e-9);
      for (const [term, expected] of Object.entries(computeDenseTerms(network, weights))) {
        assert.ok(Math.abs(sums[term] - expected) < 1e-9, term);
      }
    });
    await fc.assert(property, runOptions);
  });

  it('cancel most independent errors in a 10,000-word recording', () => {
    const random = createSeededRandom(8);
    const reference = generateRandomTokens(random, 10_000, 3000);
    const hypotheses = Array.from({ length: 5 }, () => injectErrors(random, reference, 0.15, 3000));
    assert.ok(computeEditDistance(reference, fuseHypotheses(hypotheses)) < 100);
  }).timeout(60_000);
});

describe('building a wide network', () => {
  it('can be cancelled, without affecting the next build', () => {
    const random = createSeededRandom(12);
    const reference = generateRandomTokens(random, 20, 500);
    const hypotheses = Array.from({ length: 300 }, () => injectErrors(random, reference, 0.2, 500));
    const expected = buildNetwork(hypotheses);
    const cancellingBuilder = new NetworkBuilder(vocabulary, {
      report: () => assert.fail('cancelled'),
    });
    assert.throws(() => buildNetwork(hypotheses, cancellingBuilder), /cancelled/);
    assert.deepEqual(buildNetwork(hypotheses), expected);
  });
});
