import assert from 'node:assert/strict';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

function getPairs(files: Record<string, string>, settings = {}) {
  const evaluation = createTestEvaluation(files, settings);
  return computeScoreResult(evaluation, { details: true }).systems[0].utterances![0].alignment;
}

describe('the source words of an alignment', () => {
  it('have the written text, times, speaker and confidence, and no unknown field', () => {
    const pairs = getPairs({
      'ref.stm': 'call 1 alice 0 5 Hello, big World\n',
      'hyp.ctm': 'call 1 0.1 0.2 HELLO 0.9\ncall 1 2 0.5 world 0.25\n',
    });
    assert.deepEqual(
      pairs.map(({ referenceWord }) => referenceWord),
      ['Hello,', 'big', 'World'].map((text) => ({ text, speaker: 'alice' })),
    );
    assert.deepEqual(
      pairs.map(({ hypothesisWord }) => hypothesisWord),
      [
        { text: 'HELLO', beginSeconds: 0.1, endSeconds: 0.3, confidence: 0.9 },
        null,
        { text: 'world', beginSeconds: 2, endSeconds: 2.5, confidence: 0.25 },
      ],
    );
  });

  it('span all the words that are normalised into one token', () => {
    const [{ hypothesisWord }] = getPairs(
      { 'ref.txt': 'call 21\n', 'hyp.ctm': 'call 1 1 1 Twenty\ncall 1 2 1 one\n' },
      { normalize: 'whisper' },
    );
    assert.deepEqual(hypothesisWord, { text: 'Twenty one', beginSeconds: 1, endSeconds: 3 });
  });

  it('do not repeat a long unspaced text for each character', () => {
    const text = `utt1 ${'你好'.repeat(100)}\n`;
    const pairs = getPairs({ 'ref.txt': text, 'hyp.txt': text });
    assert.deepEqual(pairs[1].referenceWord, { text: '好' });
  });
});
