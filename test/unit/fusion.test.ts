import assert from 'node:assert/strict';
import { computeDiversityResult } from '../../src/core/diversity/diversityResult.ts';
import { createFusedTranscript } from '../../src/core/fusion/output/fusedTranscript.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { fuseToLines } from '../support/fuseToLines.ts';

function assertClose(actual, expected, tolerance = 1e-9) {
  [actual].flat().forEach((value, index) => {
    assert.ok(
      Math.abs(value - [expected].flat()[index]) < tolerance,
      `${actual} is not ${expected}`,
    );
  });
}

const THREE_SYSTEMS = { 'a.txt': 'u1 go on', 'b.txt': 'u1 go on', 'c.txt': 'u1 go in' };

describe('fusion', () => {
  it('finds a sentence that no system had', () => {
    const files = {
      'a.txt': 'u1 the cat sat down',
      'b.txt': 'u1 a hat sat down',
      'c.txt': 'u1 a cat sat',
    };
    assert.deepEqual(fuseToLines(files), ['u1 a cat sat down']);
  });

  it('lets a system that lacks an utterance vote for the null word', () => {
    const files = { 'a.txt': 'u1 go\nu2 um\nu3 on', 'b.txt': 'u1 go\nu3 on', 'c.txt': 'u1 go' };
    assert.deepEqual(fuseToLines(files), ['u1 go', 'u2', 'u3 on']);
  });

  it('takes no votes from the ranks that a short N-best list leaves empty', () => {
    const list = 'u1-1 go in\nu1-2 go on\nu1-3 so on\nu2-1 stop';
    assert.deepEqual(fuseToLines({ 'a.nbest.txt': list }), ['u1 go on', 'u2 stop']);
  });

  it("keeps the voters' spelling and mean times", () => {
    const files = {
      'a.ctm': 'u1 1 1 1 Paris,',
      'b.ctm': 'u1 1 2 2 Paris,',
      'c.ctm': 'u1 1 9 1 parrots',
    };
    const [{ words }] = createFusedTranscript(createTestEvaluation(files, { method: 'frequency' }));
    assert.deepEqual(words, [
      { spelling: 'Paris,', beginSeconds: 1.5, durationSeconds: 1.5, confidence: 2 / 3 },
    ]);
  });

  it('rejects a single hypothesis', () => {
    assert.throws(() => fuseToLines({ 'a.txt': 'u1 go on' }), /two or more systems/);
  });
});

describe('diversity', () => {
  it("reproduces the paper's Figure 1", () => {
    const files = { 'ref.txt': 'u1 a', 'x.txt': 'u1 a', 'y.txt': 'u1 b', 'z.txt': 'u1 c' };
    const { averageError, diversity, approximateError } = computeDiversityResult(
      createTestEvaluation(files),
      false,
    );
    assertClose([averageError, diversity, approximateError], [2 / 3, 1 / 3, 1 / 3]);
  });

  it('adds a slot for a reference word that no system recognised', () => {
    const result = computeDiversityResult(
      createTestEvaluation(
        { 'ref.txt': 'u1 go on now', ...THREE_SYSTEMS },
        { method: 'frequency' },
      ),
      false,
    );
    assertClose([result.slots, result.averageError, result.fusedErrorRate], [3, 4 / 9, 1 / 3]);
  });

  it('gives only the diversity without a reference', () => {
    const result = computeDiversityResult(createTestEvaluation(THREE_SYSTEMS), false);
    assertClose(result.diversity, 1 / 9);
    assert.deepEqual(
      [result.averageError, result.approximateError, result.fusedErrorRate],
      [null, null, null],
    );
  });
});

describe('word confidence', () => {
  function getConfidence(files, options?) {
    const { confidence } = createTestEvaluation(files, options).systems[0];
    return { source: confidence?.source, values: [...(confidence?.getConfidences(0) ?? [])] };
  }

  it("is the decoder's own where there is one", () => {
    const actual = getConfidence({
      'a.ctm': 'u1 1 0 1 go 0.9\nu1 1 1 1 on 0.4',
      'b.txt': 'u1 go on',
    });
    assert.deepEqual(actual, { source: 'decoder', values: [0.9, 0.4] });
  });

  it('falls back to the posterior in the sibling N-best list', () => {
    const files = {
      'a.txt': 'u1 go on',
      'a.nbest.txt': 'u1-1 go on\nu1-2 go in',
      'a.nbest.score': 'u1-1 2.0\nu1-2 3.0',
    };
    const { source, values } = getConfidence(files, { systems: ['a.txt'] });
    assert.equal(source, 'nbest-posterior');
    assertClose(values, [1, 0.731], 1e-3);
  });

  it('falls back to agreement between systems, or is undefined', () => {
    assert.deepEqual(getConfidence(THREE_SYSTEMS), { source: 'agreement', values: [1, 2 / 3] });
    assert.equal(getConfidence({ 'a.txt': 'u1 go on' }).source, undefined);
  });
});
