import assert from 'node:assert/strict';
import { countTotalErrors } from '../../../src/core/alignment/errorCounts.ts';
import { fuseSystems } from '../../../src/core/fusion/fusionResult.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { createSyntheticSpeech, formatSentences } from '../../support/syntheticSpeech.ts';

const LABELLED_COUNT = 30;
const { said: referenceTokens, misheard } = createSyntheticSpeech(1, 200);
// Three weak systems share many errors, so they outvote the one strong system.
const commonErrors = misheard(0.12);
const systemFiles = {
  'strong.txt': formatSentences(misheard(0.02)),
  'weak1.txt': formatSentences(misheard(0.12, commonErrors)),
  'weak2.txt': formatSentences(misheard(0.12, commonErrors)),
  'weak3.txt': formatSentences(misheard(0.12, commonErrors)),
};

function fuse(settings, labelledCount = LABELLED_COUNT) {
  const references =
    labelledCount > 0
      ? { 'ref.txt': formatSentences(referenceTokens.slice(0, labelledCount)) }
      : {};
  const evaluation = createTestEvaluation({ ...references, ...systemFiles }, settings);
  return fuseSystems(evaluation, { output: 'fused.txt', extension: '.txt' });
}

function countAllErrors(text: string): number {
  const files = { 'ref.txt': formatSentences(referenceTokens), 'system.txt': text };
  return countTotalErrors(createTestEvaluation(files).systems[0].alignment).errors;
}

describe('fusion with adapt', () => {
  it('finds a dominant system from a reference for some utterances', () => {
    const { text, result } = fuse({ adapt: true });
    assert.equal(result.utteranceCount, referenceTokens.length);
    assert.ok(countAllErrors(text) <= 1.05 * countAllErrors(systemFiles['strong.txt']));
    assert.ok(countAllErrors(text) < countAllErrors(fuse({}).text));
  });

  it('reports what it learned from, and does not warn of the unlabelled utterances', () => {
    const { adaptation, problems } = fuse({ adapt: true }).result;
    assert.equal(adaptation.utteranceCount, LABELLED_COUNT);
    assert.ok(adaptation.heldOut.errors < adaptation.before.errors);
    assert.deepEqual(problems, []);
  });

  it('gives the same words in any order of the systems', () => {
    const systems = Object.keys(systemFiles).toReversed();
    assert.equal(fuse({ adapt: true, systems }).text, fuse({ adapt: true }).text);
  });

  it('has no held-out rate with one labelled utterance', () => {
    assert.equal(fuse({ adapt: true }, 1).result.adaptation.heldOut, null);
  });

  it('needs a reference', () => {
    assert.throws(() => fuse({ adapt: true }, 0), /--adapt needs a reference/);
  });

  it('warns that a formula is not adapted', () => {
    const { adaptation, problems } = fuse({ adapt: true, method: 'frequency' }).result;
    assert.equal(adaptation, undefined);
    assert.ok(problems.some(({ message }) => message.includes('--adapt has no effect')));
  });
});
