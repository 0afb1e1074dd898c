import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { findAlternatives } from '../../src/core/review/alternatives.ts';
import { CorrectedTranscript } from '../../src/core/review/correctedTranscript.ts';
import { estimateRemainingErrors } from '../../src/core/review/reviewProgress.ts';
import { Report } from '../../src/core/views/report/report.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

const CTM = ['the', 'cover', 'it', 'test', 'and', 'cover', 'it.', 'again']
  .map((word, index) => `call1 A ${index} 1 ${word} ${word === 'cover' ? 0.05 : 0.99}\n`)
  .join('');

const createDecision = (firstWord: number, endWord: number, text: string, options = {}) => ({
  firstWord,
  endWord,
  text,
  expectedErrors: 1,
  isRecurring: false,
  ...options,
});
const createReport = () => new Report(createTestEvaluation({ 'hyp.ctm': CTM }));
const { transcript } = createTestEvaluation({ 'hyp.ctm': CTM }).systems[0];

describe('review', () => {
  it('replaces a span with exactly the typed words', async () => {
    const word = fc.constantFrom('the', 'cover', 'it', 'It,', 'x');
    await fc.assert(
      fc.property(fc.array(word, { maxLength: 8 }), (words) => {
        const corrected = new CorrectedTranscript(transcript, [
          createDecision(1, 4, words.join(' ')),
        ]);
        const spellings = corrected.toOutputUtterances()[0].words.map(({ spelling }) => spelling);
        assert.deepEqual(spellings, ['the', ...words, 'and', 'cover', 'it.', 'again']);
      }),
      { seed: 1 },
    );
  });

  it('keeps the times of unchanged words, and divides those of a split word', () => {
    const lines = createReport()
      .writeReviewOutput('worst', [createDecision(2, 4, 'it te st')], 'transcript', '.ctm')
      .split('\n');
    assert.deepEqual(lines.slice(2, 6), [
      'call1 A 2.000 1.000 it 1.000000',
      'call1 A 3.000 0.500 te 1.000000',
      'call1 A 3.500 0.500 st 1.000000',
      'call1 A 4.000 1.000 and 0.990000',
    ]);
  });

  it('replaces a name wherever it recurs, with the punctuation of each occurrence', () => {
    const corrected = new CorrectedTranscript(transcript, [
      createDecision(0, 4, 'the Covid test', { isRecurring: true }),
    ]);
    assert.equal(corrected.getText(0, 8), 'the Covid test and Covid. again');
    assert.deepEqual(
      [corrected.foundErrors, corrected.recurringErrors, corrected.recurrenceCount],
      [2, 2, 1],
    );
  });

  it('inserts dropped speech at its time', () => {
    const gap = { id: 'call1', channel: 'A', beginSeconds: 3.5, endSeconds: 4 };
    const text = createReport().writeReviewOutput(
      'worst',
      [createDecision(0, 0, 'was negative', { gap })],
      'transcript',
      '.txt',
    );
    assert.match(text, /the cover it test was negative and cover it\. again\n$/);
  });

  it('recognises dropped speech that was stored with its context', () => {
    const gap = { id: 'call1', channel: 'A', beginSeconds: 3.25, endSeconds: 5.25 };
    const corrected = new CorrectedTranscript(transcript, [createDecision(0, 0, 'no', { gap })]);
    const isReviewed = (beginSeconds: number, endSeconds: number) =>
      corrected.isReviewed({ firstWord: 0, endWord: 0, gap: { ...gap, beginSeconds, endSeconds } });
    assert.deepEqual([isReviewed(3.5, 5), isReviewed(5, 7)], [true, false]);
  });

  it('counts a corrected Chinese character as one error, and punctuation as none', () => {
    const chinese = createTestEvaluation({ 'hyp.txt': 'u1 今天天汽很号\nu2 好\n' }).systems[0]
      .transcript;
    assert.equal(
      new CorrectedTranscript(chinese, [createDecision(0, 1, '今天天气很好。')]).foundErrors,
      2,
    );
  });

  it('lists what other systems have, the most frequent first', () => {
    const lines = ['a b c d', 'a x c d', 'a y z c d', 'a y z c e', 'a b c e', 'a c d'];
    const files = Object.fromEntries(
      lines.map((line, index) => [`s${index}.txt`, `u1 ${line}\nu2 end\n`]),
    );
    const evaluation = createTestEvaluation(files);
    const { tokenized } = evaluation.systems[0];
    const alternatives = findAlternatives(evaluation, {
      tokenized,
      utterance: 0,
      firstToken: 1,
      endToken: 2,
    });
    assert.deepEqual(
      alternatives.map(({ text, sources }) => [text, ...sources]),
      [
        ['y z', 's2', 's3'],
        ['x', 's1'],
        ['', 's5'],
      ],
    );
  });

  it('starts at a low-confidence word, and ends after every span is decided', () => {
    const report = createReport();
    const decisions = [];
    let state = report.getReviewState({ mode: 'worst' }, []);
    const { pendingCount } = state;
    assert.match(state.item!.text, /cover/);
    while (state.item) {
      decisions.push({ ...state.item.target, text: state.item.text, isRecurring: false });
      state = report.getReviewState({ mode: 'worst' }, decisions);
    }
    assert.deepEqual([state.reviewedCount, state.correctedErrors], [pendingCount, 0]);
  });

  it('revises the remaining errors by what was found', () => {
    assert.equal(estimateRemainingErrors(100, 0, 0), 100);
    assert.equal(estimateRemainingErrors(100, 30, 30), 70);
    assert.equal(estimateRemainingErrors(100, 30, 10), 35);
  });
});
