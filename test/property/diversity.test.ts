import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { analyzeDiversity } from '../../src/core/diversity/diversityAnalysis.ts';
import { rankSubsets } from '../../src/core/diversity/subsetSearch.ts';
import { countOracleErrors } from '../../src/core/fusion/oracleErrors.ts';
import { sum } from '../../src/core/numeric/vectors.ts';
import { Markup } from '../../src/core/transcript/transcript.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { computeEditDistance } from '../support/editDistance.ts';
import { assertClose } from '../support/gradients.ts';

const fraction = fc.nat(1000).map((thousandths) => thousandths / 1000);
const word = fc.constantFrom('a', 'b', 'c', 'd');
const words = fc.array(word, { minLength: 1, maxLength: 6 });
const timedWords = fc.array(fc.tuple(word, fraction), { minLength: 1, maxLength: 6 });
const mean = (values: number[]) => sum(values) / values.length;

function createTextEvaluation(referenceWords: string[], hypotheses: string[][]) {
  const systems = hypotheses.map((hypothesisWords, index) => [
    `s${index}.txt`,
    `u1 ${hypothesisWords.join(' ')}\n`,
  ]);
  const files = { 'ref.txt': `u1 ${referenceWords.join(' ')}\n`, ...Object.fromEntries(systems) };
  return createTestEvaluation(files, { method: 'frequency', format: 'kaldi', refFormat: 'kaldi' });
}

describe('diversity', () => {
  it('obeys Theorem 2 for any α, with the terms that dense vectors give', async () => {
    const systems = fc.array(timedWords, { minLength: 2, maxLength: 5 });
    const origin = fc.constantFrom('decoder', 'oracle');
    const property = fc.property(
      words,
      systems,
      fraction,
      fraction,
      origin,
      (referenceWords, hypotheses, alpha, nullConfidence, voteConfidence) => {
        const ctms = hypotheses.map((hypothesisWords, index) => [
          `s${index}.ctm`,
          hypothesisWords
            .map(([text, confidence], wordIndex) => `u1 1 ${wordIndex} 1 ${text} ${confidence}\n`)
            .join(''),
        ]);
        const files = {
          'ref.txt': `u1 ${referenceWords.join(' ')}\n`,
          ...Object.fromEntries(ctms),
        };
        const evaluation = createTestEvaluation(files, {
          method: 'average',
          alpha,
          nullConfidence,
          voteConfidence,
        });
        const { averageError, diversity, approximateError, theory } = analyzeDiversity(evaluation);
        assertClose(approximateError, averageError! - diversity!);

        const network = evaluation.ensemble!.getReferencedNetwork(0)!;
        const weights = evaluation.ensemble!.computeWeights(0, network);
        const createDenseVector = (token: number, length: number) =>
          evaluation.vocabulary.words.map((_, id) => (id === token ? length : 0));
        const computeDistance = (first: number[], second: number[]) =>
          sum(first.map((value, id) => (value - second[id]) ** 2)) / 2;
        const terms = Array.from(network.referenceTokens, (token, slot) => {
          const cells = hypotheses.map((_, voter) => slot * network.width + voter);
          const vectors = cells.map((cell) =>
            createDenseVector(network.tokens[cell], weights[cell]),
          );
          const centre = vectors[0].map((_, id) => mean(vectors.map((vector) => vector[id])));
          return [createDenseVector(token, 1), centre].map((target) =>
            mean(vectors.map((vector) => computeDistance(target, vector))),
          );
        });
        assertClose(averageError, mean(terms.map(([error]) => error)));
        assertClose(diversity, mean(terms.map(([, slotDiversity]) => slotDiversity)));
        // The triangle inequality, which needs no independence.
        assert.equal(theory!.bounds.theorem3.lower.holdsOn, 1);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('matches brute force on oracle errors and pairwise distances', async () => {
    const property = fc.property(
      words,
      fc.array(words, { minLength: 2, maxLength: 3 }),
      (referenceWords, hypotheses) => {
        const evaluation = createTextEvaluation(referenceWords, hypotheses);
        const network = evaluation.ensemble!.getReferencedNetwork(0)!;
        const { width, slotCount, tokens } = network;
        let paths: number[][] = [[]];
        for (let slot = 0; slot < slotCount; slot++) {
          const candidates = [...new Set(tokens.subarray(slot * width, (slot + 1) * width))];
          paths = paths.flatMap((path) =>
            candidates.map((token) => (token === Markup.Null ? path : [...path, token])),
          );
        }
        const minErrors = Math.min(
          ...paths.map((path) =>
            computeEditDistance(evaluation.reference!.tokens, Int32Array.from(path)),
          ),
        );
        assert.equal(countOracleErrors(network), minErrors);
        const { oracleErrorRate, pairwise } = analyzeDiversity(evaluation);
        assertClose(oracleErrorRate, minErrors / referenceWords.length);
        const [first, second] = evaluation.systems.map(({ tokenized }) => tokenized.tokens);
        assertClose(
          pairwise.distances[0][1],
          computeEditDistance(first, second) / referenceWords.length,
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('ranks every subset of up to ten systems', () => {
    const computeCost = (subset: readonly number[]) =>
      Math.sin(sum(subset.map((member) => 2 ** member)));
    const subsets = Array.from({ length: 1024 }, (_, bits) =>
      [...Array(10).keys()].filter((member) => bits & (1 << member)),
    );
    rankSubsets(10, computeCost).forEach(([best], index) => {
      const subsetsOfSize = subsets.filter(({ length }) => length === index + 1);
      assert.equal(computeCost(best), Math.min(...subsetsOfSize.map(computeCost)));
    });
  });
});
