import assert from 'node:assert/strict';
import { computeConfidenceMarks } from '../../src/core/views/editor/confidenceMarks.ts';
import { computeErrorMarks } from '../../src/core/views/editor/errorMarks.ts';
import { FileView } from '../../src/core/views/editor/fileView.ts';
import { Report } from '../../src/core/views/report/report.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

const WHOLE_FILE = [{ start: { line: 1, column: 1 }, end: { line: 3, column: 1 } }];

const createReport = (files: Record<string, string>) => new Report(createTestEvaluation(files));

/** Each paragraph as text, with errors as `[word/reference]`. */
function renderParagraphs(report: Report) {
  return report.getTranscriptPage(0, 'quick').map(({ words }) =>
    words
      .map(
        ({ text, error, referenceText = '', isJoined }) =>
          (isJoined ? '' : ' ') + (error ? `[${text}/${referenceText}]` : text),
      )
      .join('')
      .trim(),
  );
}

describe('the transcript view', () => {
  it('shows every written word, with errors and gaps', () => {
    const report = createReport({
      'ref.txt': 'u1 the well known cat sat down\nu2 yes\nu3 no\n',
      'hyp.txt': 'u1 - The well-known hat , sat\nu2 yes sir !\nu3\n',
    });
    assert.deepEqual(renderParagraphs(report), [
      '- The well-known [hat/cat] , sat [/down]',
      'yes [sir/] !',
      '[/no]',
    ]);
  });

  it('splits a long recording into paragraphs without losing a word', () => {
    const words = Array.from(
      { length: 1000 },
      (_, index) => `w${index}${index % 70 === 69 ? '.' : ''}`,
    );
    const paragraphs = renderParagraphs(createReport({ 'hyp.txt': `u1 ${words.join(' ')}\n` }));
    assert.equal(paragraphs.length, 15);
    assert.equal(paragraphs.join(' '), words.join(' '));
  });

  it('marks and locates the wrong character of unspaced text', () => {
    const evaluation = createTestEvaluation({
      'ref.txt': 'u1 今天天气很好\nu2 我们去公园\n',
      'hyp.txt': 'u1 今天天汽很好\nu2 我们公园\n',
    });
    const report = new Report(evaluation);
    assert.deepEqual(renderParagraphs(report), ['今天天[汽/气]很好', '我们 [/去]公园']);
    const { line, column, length } = report.locateTranscriptWord({ paragraph: 0, word: 3 })!;
    assert.deepEqual([line, column, length], [1, 7, 1]);
    const marks = computeErrorMarks(
      new FileView(evaluation, evaluation.systems[0].transcript.path),
      WHOLE_FILE,
    );
    assert.deepEqual(
      marks.map(({ placement, range, counterpart }) => [
        placement,
        range.start.column,
        range.end.column,
        ...counterpart,
      ]),
      [
        ['on', 7, 8, '气'],
        ['before', 6, 7, '去'],
      ],
    );
  });

  it('steps through the errors in both directions, and wraps around', () => {
    const report = createReport({
      'ref.txt': 'u1 a b c\nu2 d e\n',
      'hyp.txt': 'u1 a x c\nu2 d y\n',
    });
    const first = { paragraph: 0, word: 1 };
    const last = { paragraph: 1, word: 1 };
    assert.deepEqual(report.findTranscriptMark(null, 1), first);
    assert.deepEqual(report.findTranscriptMark(first, 1), last);
    assert.deepEqual(report.findTranscriptMark(last, 1), first);
    assert.deepEqual(report.findTranscriptMark(first, -1), last);
  });

  it('finds a phrase regardless of case, accents and punctuation', () => {
    const report = createReport({ 'hyp.txt': 'u1 Le Café, noir\nu2 un cafe vert\n' });
    assert.deepEqual(report.searchTranscript('cafe no').matches, [
      { paragraph: 0, word: 1, wordCount: 2 },
    ]);
    assert.equal(report.searchTranscript('CAFÉ').totalCount, 2);
  });

  it('does not label a correct word with a cause', () => {
    const evaluation = createTestEvaluation({
      'ref.txt': 'u1 the cat\n',
      'hyp.ctm': 'u1 1 0 0.3 the 0.01\nu1 1 0.3 0.3 hat 0.01\n',
    });
    const marks = computeConfidenceMarks(
      new FileView(evaluation, evaluation.systems[0].transcript.path),
      WHOLE_FILE,
    );
    assert.deepEqual(
      marks.map(({ isCorrect }) => isCorrect),
      [true, undefined],
    );
    assert.equal(marks[0].cause, undefined);
  });
});
