import assert from 'node:assert/strict';
import { computeScoreResult } from '../../../src/core/metrics/scoreResult.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';

const REFERENCE = 'call 1 ann 0 3 is the release ready\ncall 1 bob 3 5 not yet\n';

function scoreBySpeaker(name: string, hypothesis: string, reference = REFERENCE) {
  const evaluation = createTestEvaluation({ 'ref.stm': reference, [name]: hypothesis });
  const [{ errors, breakdowns }] = computeScoreResult(evaluation, { breakdown: true }).systems;
  const { groups, note } = breakdowns![0];
  const rows = groups.map((group) => `${group.value} ${group.errors}/${group.referenceLength}`);
  return { errors, rows, hasNote: note !== undefined };
}

describe('WER by speaker', () => {
  it('counts the words that went to another speaker, whatever the segments', () => {
    const expected = { errors: 0, rows: ['ann 0/4', 'bob 2/2'], hasNote: true };
    const oneSegment = 'call 1 s1 0 5 is the release ready not yet\n';
    assert.deepEqual(scoreBySpeaker('hyp.stm', oneSegment), expected);
    assert.deepEqual(scoreBySpeaker('hyp.stm', REFERENCE.replace(/ann|bob/g, 's1')), expected);
  });

  it('accepts other names for the speakers, and one name on two channels', () => {
    const expected = { errors: 1, rows: ['ann 0/4', 'bob 1/2'], hasNote: false };
    const hypothesis = REFERENCE.replace('yet', 'jet');
    assert.deepEqual(scoreBySpeaker('hyp.stm', hypothesis.replace('ann', 'x')), expected);
    const [twoChannels, unnamed] = [REFERENCE, hypothesis].map((text) =>
      text.replace('1 bob', '2 bob'),
    );
    assert.deepEqual(
      scoreBySpeaker('hyp.stm', unnamed.replace(/ann|bob/g, 'unknown'), twoChannels),
      expected,
    );
  });

  it('divides a recording that is aligned whole among its speakers', () => {
    assert.deepEqual(scoreBySpeaker('hyp.txt', 'so is the release ready not jet again'), {
      errors: 3,
      rows: ['ann 1/4', 'bob 2/2'],
      hasNote: false,
    });
  });
});

describe('an ignored segment', () => {
  it('gives a warning if the system has no times that could exclude its words', () => {
    const reference = `${REFERENCE}call 1 x 5 9 IGNORE_TIME_SEGMENT_IN_SCORING\n`;
    const files = { 'ref.stm': reference, 'hyp.txt': 'is the release ready not yet thank you' };
    assert.match(createTestEvaluation(files).problems[0].message, /count as insertions/);
  });
});
