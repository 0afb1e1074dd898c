import assert from 'node:assert/strict';
import { GraphAligner } from '../../src/core/alignment/graph/graphAligner.ts';
import { ScliteAligner } from '../../src/core/alignment/graph/scliteAligner.ts';
import { STEP_COSTS } from '../../src/core/alignment/graph/stepCosts.ts';
import { NO_PROGRESS } from '../../src/core/base/progressReporter.ts';
import { Vocabulary } from '../../src/core/transcript/vocabulary.ts';
import { createSeededRandom, generateRandomTokens, injectErrors } from '../support/random.ts';

const scliteAligner = new ScliteAligner(new Vocabulary(), NO_PROGRESS);
const graphAligner = new GraphAligner(STEP_COSTS.sclite, new Vocabulary(), NO_PROGRESS);

function assertEqualsUndividedTable(reference: Int32Array, hypothesis: Int32Array) {
  const operations = new Uint8Array(reference.length + hypothesis.length);
  const length = scliteAligner.alignInto(reference, hypothesis, operations, 0);
  assert.deepEqual(
    [...operations.subarray(0, length)],
    graphAligner.align({ tokens: reference }, { tokens: hypothesis }).operations,
  );
}

describe('ScliteAligner', () => {
  it('breaks ties as one undivided table does, at any error rate', () => {
    const random = createSeededRandom(1);
    for (let run = 0; run < 300; run++) {
      const vocabularySize = [2, 5, 20, 2000][run % 4];
      const reference = generateRandomTokens(random, Math.floor(500 * random()), vocabularySize);
      const hypothesis = injectErrors(random, reference, random(), vocabularySize);
      assertEqualsUndividedTable(reference, hypothesis);
    }
  });

  it('breaks ties as one undivided table does where a passage is repeated or dropped', () => {
    const random = createSeededRandom(2);
    for (let run = 0; run < 100; run++) {
      const reference = generateRandomTokens(random, 400, 300);
      const hypothesis = [...injectErrors(random, reference, 0.1, 300)];
      const start = Math.floor(300 * random());
      hypothesis.splice(start, 0, ...hypothesis.slice(start, start + 2 * run));
      hypothesis.splice(Math.floor(400 * random()), Math.floor(100 * random()));
      assertEqualsUndividedTable(reference, Int32Array.from(hypothesis));
      assertEqualsUndividedTable(Int32Array.from(hypothesis), reference);
    }
  });
});
