import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import type { ReviewDecision, ReviewItem, ReviewMode } from '../../src/core/review/reviewTypes.ts';
import { FileView } from '../../src/core/views/editor/fileView.ts';
import { computeWordFacts } from '../../src/core/views/editor/wordFacts.ts';
import { Report } from '../../src/core/views/report/report.ts';
import { createTestEvaluation, getErrorFraction } from '../support/createTestEvaluation.ts';

const createReport = (files: Record<string, string>) => new Report(createTestEvaluation(files));

/** Decides up to `itemCount` items with the text that `getText` returns. */
function reviewItems(
  report: Report,
  mode: ReviewMode,
  getText: (item: ReviewItem) => string,
  itemCount = Infinity,
) {
  const decisions: ReviewDecision[] = [];
  let { item } = report.getReviewState({ mode }, decisions);
  while (item && decisions.length < itemCount) {
    decisions.push({ ...item.target, text: getText(item), isRecurring: false });
    ({ item } = report.getReviewState({ mode }, decisions));
  }
  return decisions;
}

describe('the review of suspect references', () => {
  const settleSuspects = (name: string, reference: string, hypothesis: string, suffix = 'txt') => {
    const report = createReport({
      [name]: reference,
      [`a.${suffix}`]: hypothesis,
      [`b.${suffix}`]: hypothesis,
    });
    const decisions = reviewItems(report, 'reference', (item) => item.alternatives[0].text);
    const [extension] = report.getReviewedFile('reference').extensions.transcript;
    return report.writeReviewOutput('reference', decisions, 'transcript', extension);
  };

  it("keeps the reference's case and punctuation", () => {
    assert.equal(
      settleSuspects(
        'ref.txt',
        'u1 Well, the cat sad.\r\nu2 Quick fox, jump.\r\nu3 So, well, it ends\r\n',
        'u1 the cat sat\nu2 the quick fox jump\nu3 so it ends here\n',
      ),
      'u1 The cat sat.\r\nu2 The quick fox, jump.\r\nu3 So, it ends here\r\n',
    );
  });

  it("keeps an STM's comments, labels, alternations and ignored segments", () => {
    const createStm = (word: string) =>
      `;; note\nc 1 ann 0 3 <o,f0> { the / a } cat ${word}\nc 1 gap 3 4 IGNORE_TIME_SEGMENT_IN_SCORING\n`;
    const ctm = ['the', 'cat', 'sat', 'noise'].map((word, index) => `c 1 ${index} 1 ${word}\n`);
    assert.equal(
      settleSuspects('ref.stm', createStm('sad'), ctm.join(''), 'ctm'),
      createStm('sat'),
    );
  });

  it('settles several characters of one unspaced sentence at once', () => {
    const hypothesis = 'u1 今天天气很好我们去公园\nu2 再见\n';
    assert.equal(
      settleSuspects('ref.txt', 'u1 今天天汽很好我门去公园\nu2 再见\n', hypothesis),
      hypothesis,
    );
  });

  it('leaves no error when every suspect of identical systems is accepted', async () => {
    const word = fc.constantFrom('red', 'green', 'blue');
    const edit = fc.oneof(fc.constant([]), fc.array(word, { minLength: 1, maxLength: 2 }));
    await fc.assert(
      fc.property(fc.array(fc.tuple(edit, edit), { minLength: 1, maxLength: 5 }), (pairs) => {
        const [reference, hypothesis] = [0, 1].map((side) => {
          const words = pairs.flatMap((pair, index) => [
            ...pair[side],
            ...['one', 'two', 'six'].map((stem) => stem + 'abcde'[index]),
          ]);
          return `u1 ${words.join(' ')}\nu2 end\n`;
        });
        assert.equal(settleSuspects('ref.txt', reference, hypothesis), hypothesis);
      }),
      { seed: 1, numRuns: 50 },
    );
  });
});

describe('the parts reviewed in full', () => {
  const correctText = ({ text }: ReviewItem) => text.replaceAll('sad', 'sat');
  const writeParts = (files: Record<string, string>, itemCount: number) => {
    const report = createReport(files);
    const decisions = reviewItems(report, 'sequential', correctText, itemCount);
    const [extension] = report.getReviewedFile('sequential').extensions.reviewedParts;
    return {
      [`ref${extension}`]: report.writeReviewOutput('worst', decisions, 'reviewedParts', extension),
    };
  };
  const SENTENCE = 'the old grey cat sad on the mat by the door all day.'.split(' ');
  const words = [...SENTENCE, ...SENTENCE, ...SENTENCE].map((word, index) => ({
    word: ` ${word}`,
    start: index / 4,
    end: (index + 1) / 4,
    probability: 0.9,
  }));
  const text = words.map(({ word }) => word).join('');
  const decodes = {
    'hyp.txt': `u1 ${SENTENCE.join(' ')}\nu2 ${SENTENCE.join(' ')}\nu3 ${text}\n`,
    'lines.txt': `${SENTENCE.join(' ')}\n${SENTENCE.toReversed().slice(1).join(' ')} cat\nsad end\n`,
    'hyp.ctm': words.map(({ word, start }) => `call A ${start} 0.25${word} 0.9\n`).join(''),
    'my call.json': JSON.stringify({ text, segments: [{ start: 0, end: 10, text, words }] }),
  };

  for (const [name, decode] of Object.entries(decodes)) {
    it(`score only their own words of ${name}`, () => {
      const files = { [name]: decode };
      assert.equal(getErrorFraction({ ...writeParts(files, 2), ...files }), '2/26');
    });
  }

  it('exclude a recording that is reviewed only in part', () => {
    const files = { 'hyp.txt': decodes['hyp.txt'] };
    assert.deepEqual(writeParts(files, 4), writeParts(files, 2));
    assert.throws(() => writeParts(files, 0), /No recording is reviewed in full/);
  });
});

describe('the review of bare text', () => {
  const report = createReport({ 'hyp.txt': 'the cat sad\n\na dog ran\nbirds fly south\n' });

  it('goes in order, and extrapolates the errors found', () => {
    const state = report.getReviewState({ mode: 'worst' }, []);
    assert.deepEqual([state.mode, state.remainingErrors], ['sequential', null]);
    const decisions = reviewItems(report, 'worst', () => 'the cat sat', 1);
    assert.equal(report.getReviewState({ mode: 'worst' }, decisions).remainingErrors, 2);
    assert.equal(
      report.writeReviewOutput('worst', decisions, 'transcript', '.txt'),
      'the cat sat\n\na dog ran\nbirds fly south\n',
    );
  });

  it('reopens a reviewed passage with its correction, and then continues after it', () => {
    const decisions = [
      { firstWord: 3, endWord: 6, text: 'a hog ran', expectedErrors: 0, isRecurring: false },
    ];
    const getText = (reopensStart: boolean) =>
      report.getReviewState({ mode: 'sequential', startWord: 4, reopensStart }, decisions).item!
        .text;
    assert.deepEqual([getText(true), getText(false)], ['a hog ran', 'birds fly south']);
  });
});

describe('unspaced text', () => {
  const files = {
    'ref.txt': 'u1 今天天气很好\nu2 再见\n',
    'hyp.txt': 'u1 今天天汽很好\nu2 再见\n',
  };

  it('shows a correction at its character', () => {
    const report = createReport({ 'hyp.txt': files['hyp.txt'] });
    const decisions = reviewItems(report, 'sequential', () => '今天天气好', 1);
    const changes = report
      .listWordCorrections(decisions)
      .filter(({ replacement }) => replacement !== undefined);
    assert.deepEqual(
      [changes.map(({ word }) => word), changes.map(({ replacement }) => replacement).join('')],
      [[3, 4], '气'],
    );
  });

  it('has a hover for each character', () => {
    const evaluation = createTestEvaluation(files);
    const view = new FileView(evaluation, evaluation.systems[0].transcript.path);
    const summaries = [6, 7].map((column) => {
      const { word, range, alignment } = computeWordFacts(view, { line: 1, column })!;
      return [word, range.start.column, range.end.column, ...alignment!.counterpart];
    });
    assert.deepEqual(summaries, [
      ['天', 6, 7, '天'],
      ['汽', 7, 8, '气'],
    ]);
  });
});
