import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { Aligner } from '../../src/core/alignment/aligner.ts';
import { Operation } from '../../src/core/alignment/alignment.ts';
import { computeEditDistance } from '../support/editDistance.ts';
import { injectErrors, generateRandomTokens, createSeededRandom } from '../support/random.ts';

const aligner = new Aligner();

/**
 * Asserts that the operations transform `reference` into `hypothesis`, and returns the error count.
 */
function verifyAndCountErrors(reference: Int32Array, hypothesis: Int32Array) {
  let row = 0;
  let column = 0;
  let errorCount = 0;
  for (const operation of aligner.align(reference, hypothesis)) {
    if (operation <= Operation.Substitution) {
      assert.equal(reference[row] === hypothesis[column], operation === Operation.Correct);
    }
    row += Number(operation !== Operation.Insertion);
    column += Number(operation !== Operation.Deletion);
    errorCount += Number(operation !== Operation.Correct);
  }
  assert.deepEqual([row, column], [reference.length, hypothesis.length]);
  return errorCount;
}

function assertMinimal(reference: Int32Array, hypothesis: Int32Array) {
  assert.equal(
    verifyAndCountErrors(reference, hypothesis),
    computeEditDistance(reference, hypothesis),
  );
}

describe('Aligner', () => {
  it('finds the edit distance of short sequences with many ties', async () => {
    const tokens = fc.int32Array({ min: 4, max: 7, maxLength: 80, size: 'max' });
    await fc.assert(fc.property(tokens, tokens, assertMinimal), { seed: 1, numRuns: 3000 });
  });

  it('finds the edit distance when the band must widen, at any error rate', () => {
    const random = createSeededRandom(2);
    for (let run = 0; run < 150; run++) {
      const vocabularySize = [2, 20, 2000][run % 3];
      const reference = generateRandomTokens(random, Math.floor(1200 * random()), vocabularySize);
      assertMinimal(reference, injectErrors(random, reference, random(), vocabularySize));
    }
  });

  it('finds the edit distance with long runs of deletions and insertions', () => {
    const random = createSeededRandom(3);
    for (let run = 0; run < 40; run++) {
      const reference = generateRandomTokens(random, 1500, 300);
      const hypothesis = [...injectErrors(random, reference, 0.1, 300)];
      hypothesis.splice(Math.floor(random() * 1500), Math.floor(random() * 500));
      hypothesis.splice(
        Math.floor(random() * 1000),
        0,
        ...generateRandomTokens(random, 10 * run, 300),
      );
      assertMinimal(reference, Int32Array.from(hypothesis));
    }
  });

  it('finds the edit distance of unrelated texts whose table fills several pages', () => {
    const random = createSeededRandom(4);
    assertMinimal(
      generateRandomTokens(random, 31_000, 5000),
      generateRandomTokens(random, 27_000, 5000),
    );
  }).timeout(120_000);

  it('aligns 130,000 words with every tenth replaced', () => {
    const reference = generateRandomTokens(createSeededRandom(5), 130_000, 5000);
    const hypothesis = reference.map((token, index) => (index % 10 === 0 ? 9999 : token));
    assert.equal(verifyAndCountErrors(reference, hypothesis), 13_000);
  });

  it('can be cancelled within one long recording', () => {
    const random = createSeededRandom(6);
    const cancellingAligner = new Aligner({ report: () => assert.fail('cancelled') });
    const texts = [
      generateRandomTokens(random, 40_000, 5000),
      generateRandomTokens(random, 40_000, 5000),
    ];
    assert.throws(() => cancellingAligner.align(texts[0], texts[1]), /cancelled/);
  });
});
