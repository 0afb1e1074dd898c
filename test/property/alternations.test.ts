import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { countErrors } from '../../src/core/alignment/errorCounts.ts';
import { Scorer } from '../../src/core/alignment/scorer.ts';
import { NO_PROGRESS } from '../../src/core/base/progressReporter.ts';
import { Markup } from '../../src/core/transcript/transcript.ts';
import { Vocabulary } from '../../src/core/transcript/vocabulary.ts';
import { computeEditDistance } from '../support/editDistance.ts';
import { injectErrors, generateRandomTokens, createSeededRandom } from '../support/random.ts';

const vocabulary = new Vocabulary();
[...'abcdefgh'].forEach((word) => vocabulary.intern(word));
const scorer = new Scorer({ costs: 'unit' }, vocabulary, NO_PROGRESS);

/** A phrase is a list of words and alternations, and an alternation a list of phrases. */
function createPhraseArbitrary(depth: number, minLength = 0) {
  const word = fc.integer({ min: 4, max: 7 });
  if (depth === 0) {
    return fc.array(word, { minLength, maxLength: 3 });
  }
  const branch = fc.oneof(fc.constant([Markup.Null]), createPhraseArbitrary(depth - 1, 1));
  const item = fc.oneof(word, word, fc.array(branch, { minLength: 1, maxLength: 3 }));
  return fc.array(item, { minLength, maxLength: 2 * depth + 1 });
}

function toTokens(phrase): number[] {
  return phrase.flatMap((item) => {
    if (!Array.isArray(item)) {
      return item;
    }
    const branches = item.flatMap((branch) => [Markup.Next, ...toTokens(branch)]);
    return [Markup.Open, ...branches.slice(1), Markup.Close];
  });
}

function enumeratePaths([item, ...rest]): number[][] {
  if (item === undefined) {
    return [[]];
  }
  const heads = Array.isArray(item)
    ? item.flatMap(enumeratePaths)
    : [item === Markup.Null ? [] : [item]];
  const tails = enumeratePaths(rest as never);
  return heads.flatMap((head) => tails.map((tail) => [...head, ...tail]));
}

function computeErrorCount(reference: number[], hypothesis: ArrayLike<number>) {
  const phrases = [reference, hypothesis].map((tokens) => ({ tokens: Int32Array.from(tokens) }));
  return countErrors(scorer.score(phrases[0], phrases[1])).errors;
}

describe('alternations', () => {
  it('give the minimum edit distance over all pairs of paths', async () => {
    const property = fc.property(
      createPhraseArbitrary(2),
      createPhraseArbitrary(1),
      (reference, hypothesis) => {
        const distances = enumeratePaths(reference).flatMap((referencePath) =>
          enumeratePaths(hypothesis).map((hypothesisPath) =>
            computeEditDistance(referencePath, hypothesisPath),
          ),
        );
        const minDistance = distances.reduce((a, b) => Math.min(a, b));
        assert.equal(computeErrorCount(toTokens(reference), toTokens(hypothesis)), minDistance);
      },
    );
    await fc.assert(property, { seed: 10, numRuns: 2000 });
  });

  it('score exactly in recordings that need a wider band or several pages', () => {
    const random = createSeededRandom(11);
    for (const [length, rate] of [
      [300, 0.1],
      [900, 0.5],
      [2000, 0.2],
      [7000, 1],
    ]) {
      const reference = generateRandomTokens(random, length, 500);
      const hypothesis = injectErrors(
        random,
        rate < 1 ? reference : generateRandomTokens(random, length, 500),
        rate,
        500,
      );
      // The added branch is a token that is not in `hypothesis`, so it changes the graph but not
      // the distance.
      const phrase = [...reference].map((token, index) => (index % 7 ? token : [[9999], [token]]));
      assert.equal(
        computeErrorCount(toTokens(phrase), hypothesis),
        computeEditDistance(reference, hypothesis),
      );
    }
  });
});
