import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { computeDiversityResult } from '../../src/core/diversity/diversityResult.ts';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

const line = fc.array(fc.constantFrom('go', 'Go,', 'on', 'in', 'well-known', '<unk>'), {
  maxLength: 4,
});
const file = fc
  .array(fc.option(line), { minLength: 4, maxLength: 4 })
  .map((lines) => lines.flatMap((words, index) => (words ? `u${index} ${words.join(' ')}` : [])))
  .map((lines) => [...lines, 'u9 always here'].join('\n'));
const files = fc.record({ 'ref.txt': file, 'a.txt': file, 'b.txt': file, 'c.txt': file });

const computeResults = (evaluation) => [
  computeScoreResult(evaluation, { details: true }),
  computeDiversityResult(evaluation, true),
];

describe('an evaluation after an edit', () => {
  it('equals one made from scratch', async () => {
    const name = fc.constantFrom('ref.txt', 'a.txt', 'c.txt');
    const property = fc.property(files, name, file, (before, editedName, text) => {
      const previous = createTestEvaluation(before);
      computeResults(previous);
      const after = { ...before, [editedName]: text };
      assert.deepEqual(
        computeResults(createTestEvaluation(after, { previous: previous })),
        computeResults(createTestEvaluation(after)),
      );
    });
    await fc.assert(property, { seed: 9, numRuns: 300 });
  });

  it('rebuilds confusion networks only where the words changed', () => {
    const before = { 'a.txt': 'u1 go on\nu2 stop it', 'b.txt': 'u1 go in\nu2 stop' };
    const previous = createTestEvaluation(before);
    const networks = [0, 1].map((utterance) => previous.ensemble.getNetwork(utterance));
    const { ensemble } = createTestEvaluation(
      { ...before, 'a.txt': 'u1 go on now\nu2 stop it' },
      { previous: previous },
    );
    assert.notEqual(ensemble.getNetwork(0), networks[0]);
    assert.equal(ensemble.getNetwork(1), networks[1]);
  });
});
