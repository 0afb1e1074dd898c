import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { getSteps, OPERATION_NAMES } from '../../src/core/alignment/alignment.ts';
import { summarizeEnsemble } from '../../src/core/fusion/ensembleSummary.ts';
import { Report } from '../../src/core/views/report/report.ts';
import type { TableView } from '../../src/core/views/report/reportViews.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

const FILES = {
  'ref.txt': 'u1 the cat sat\nu2 a Well-known dog\nu10 go home\nu11\n',
  'a.txt': 'u1 the hat sat\nu2 a Well-known dog\nu10 home now please\nu11 um\n',
  'b.txt': 'u1 the cat sat\nu2 a well known frog\nu10 go home\nu11\n',
  'c.txt': 'u1 the hat sat\nu2 a well known dog\nu10 go home\nu11\n',
};
const UNFILTERED_VIEW: TableView = { search: '', filter: null, sort: null };

const createReport = (files: Record<string, string>, options = {}) =>
  new Report(createTestEvaluation(files, { method: 'frequency', ...options }));
const getIds = (report: Report, view: Partial<TableView>) =>
  report
    .getUtterancePage({ ...UNFILTERED_VIEW, ...view }, 0, 100, 'quick')
    .rows.map(({ id }) => id);
const getAlignmentPage = (
  report: Report,
  id: string,
  pageIndex = 0,
  criteria = UNFILTERED_VIEW,
) => ({
  ...report.getAlignmentOutline(id, criteria, 'full')!,
  slots: report.getSlots(id, pageIndex, criteria, 'full'),
});
type AlignmentPage = ReturnType<typeof getAlignmentPage>;
const getRowWords = (page: AlignmentPage, rowIndex: number) =>
  page.slots.flatMap((cells) => cells[rowIndex].word ?? []);
const formatRows = (page: AlignmentPage) =>
  page.rows.map(({ name }, rowIndex) => {
    const words = page.slots.map((cells) => cells[rowIndex].word?.text ?? '-');
    return `${name}: ${words.join(' ')}`;
  });

describe('the report', () => {
  it('totals each system and the fusion', () => {
    const report = createReport(FILES);
    assert.deepEqual(
      report.getTotals().systems.map(({ counts }) => counts!.errors),
      [5, 1, 1],
    );
    const { counts, hypotheses } = report.getFusionTotals()!;
    assert.deepEqual(
      [counts!.errors, counts!.referenceLength, hypotheses],
      [
        report
          .getUtterancePage(UNFILTERED_VIEW, 0, 9, 'full')
          .rows.reduce(
            (sum, { id }) => sum + getAlignmentPage(report, id).rows.at(-1)!.counts!.errors,
            0,
          ),
        9,
        3,
      ],
    );
  });

  it('gives a fusion of identical systems the interval of each', () => {
    const formatTranscript = (words: string[]) =>
      words.map((word, index) => `u${index} go ${word}\n`).join('');
    const hypothesisText = formatTranscript([...'axcxxfg']);
    const report = createReport({
      'ref.txt': formatTranscript([...'abcdefg']),
      'a.txt': hypothesisText,
      'b.txt': hypothesisText,
    });
    assert.ok(report.getFusionTotals()!.interval!.high > 3 / 14);
    assert.deepEqual(report.getFusionTotals()!.interval, report.getIntervals()!.intervals[0]);
  });

  it('sorts stably, with undefined rates last in both directions', () => {
    const report = createReport(FILES);
    const getSortedIds = (key: string, descending: boolean) =>
      getIds(report, { sort: { key, descending } });
    assert.deepEqual(getSortedIds('system:a', true), ['u10', 'u1', 'u2', 'u11']);
    assert.deepEqual(getSortedIds('system:b', false), ['u1', 'u10', 'u2', 'u11']);
    assert.deepEqual(getSortedIds('id', true), ['u11', 'u10', 'u2', 'u1']);
    assert.deepEqual(getSortedIds('system:gone', true), ['u1', 'u2', 'u10', 'u11']);
  });

  it('searches ids and the words of every file, as shown and as written', () => {
    const report = createReport(FILES);
    assert.deepEqual(getIds(report, { search: 'FROG' }), ['u2']);
    assert.deepEqual(getIds(report, { search: 'well-known' }), ['u2']);
    assert.deepEqual(getIds(report, { search: ' u1  hom' }), ['u10']);
    assert.deepEqual(getIds(report, { search: '.*' }), []);
  });

  it('pages rows and finds an utterance among them', () => {
    const report = createReport(FILES);
    const { total, rows } = report.getUtterancePage(UNFILTERED_VIEW, 2, 1, 'quick');
    assert.deepEqual([total, rows.length, rows[0].preview], [4, 1, 'go home']);
    assert.deepEqual(rows[0].values, [2, 1.5, 0, 0]);
    assert.equal(report.findRowIndex(UNFILTERED_VIEW, 'u10'), 2);
    assert.equal(report.findRowIndex({ ...UNFILTERED_VIEW, search: 'cat' }, 'u10'), null);
    assert.equal(report.getAlignmentOutline('__proto__', UNFILTERED_VIEW, 'full'), null);
  });

  it('shows a single system by its own alignment', () => {
    const report = createReport({ 'ref.txt': 'u1 a b c\n', 'a.txt': 'u1 b c d\n' });
    const page = getAlignmentPage(report, 'u1');
    assert.deepEqual(formatRows(page), ['Reference: a b c -', 'a: - b c d']);
    assert.equal(page.slots[0][1].deleted, 'a');
    assert.equal(report.getFusionTotals(), null);
  });

  it('marks outvoted words, and no errors, without a reference', () => {
    const report = createReport({
      'a.txt': FILES['a.txt'],
      'b.txt': FILES['b.txt'],
      'c.txt': FILES['c.txt'],
    });
    const { slots } = getAlignmentPage(report, 'u1');
    assert.deepEqual(
      slots[1].map(({ isOutvoted }) => isOutvoted),
      [false, true, false, false],
    );
    assert.ok(slots.flat().every(({ word }) => word!.operation === undefined));
    const keys = report
      .getUtterancePage(UNFILTERED_VIEW, 0, 0, 'full')
      .columns.map(({ key }) => key);
    assert.deepEqual(keys, ['words', 'diversity', 'confidence', 'expected']);
  });

  it('shows the opened file above the N-best list that votes instead of it', () => {
    const files = {
      'ref.txt': 'u1 a b c\n',
      'm.txt': 'u1 a b x c\n',
      'm.nbest.txt': 'u1-1 a b c\nu1-2 a y c\n',
    };
    const report = createReport(files, { systems: ['m.txt'] });
    assert.deepEqual(formatRows(getAlignmentPage(report, 'u1')), [
      'Reference: a b - c',
      'm: a b x c',
      'm #1: a b - c',
      'm #2: a y - c',
      'Fusion: a b - c',
    ]);
    const location = report.locateWord({ utterance: 0, row: 1, position: 2 });
    assert.deepEqual(location, { path: 'm.txt', line: 1, column: 8, length: 1 });
  });

  it('locates a word as written, and a fused word where it got a vote', () => {
    const report = createReport(FILES);
    const location = report.locateWord({ utterance: 1, row: 0, position: 2 });
    assert.deepEqual(location, { path: 'ref.txt', line: 2, column: 6, length: 10 });
    assert.equal(report.locateWord({ utterance: 2, row: 4, position: 0 })!.path, 'b.txt');
    assert.equal(report.locateWord({ utterance: 0, row: 1, position: 3 }), null);
    assert.equal(report.locateWord({ utterance: 0, row: 9, position: 0 }), null);
    assert.equal(report.locateWord({ utterance: 9, row: 0, position: 0 }), null);
  });

  it('pages a long recording and maps its errors', () => {
    const words = Array.from({ length: 450 }, (_, index) => `w${index}`);
    const report = createReport({
      'ref.txt': `u1 ${words.join(' ')}\n`,
      'a.txt': `u1 ${words.with(250, 'x').join(' ')}\n`,
    });
    const { slots, rows, slotsPerBin, navigationTargets } = getAlignmentPage(report, 'u1', 2);
    assert.deepEqual([slots.length, navigationTargets], [50, [{ slot: 250, row: 1 }]]);
    assert.equal(rows[1].markCounts.indexOf(1), Math.floor(250 / slotsPerBin));
  });

  it('filters by a confusion and highlights its words alone', () => {
    const report = createReport(FILES);
    const { kind, reference, hypothesis } = report
      .getList({ type: 'confusions', system: 0 }, null)
      .rows.find((row) => row.reference === 'cat')!;
    const filter = { type: 'event', columns: ['system:a'], kind, reference, hypothesis } as const;
    assert.deepEqual(getIds(report, { filter }), ['u1']);
    const { slots } = getAlignmentPage(report, 'u1', 0, { ...UNFILTERED_VIEW, filter });
    const highlighted = slots.flat().filter(({ isHighlighted }) => isHighlighted);
    assert.deepEqual(
      highlighted.map(({ word }) => word!.text),
      ['hat'],
    );
  });

  it('fuses only a few subset sizes of more than ten systems', () => {
    const words = Array.from({ length: 12 }, (_, index) => `w${index}`);
    const systems = words.map((word, index) => [
      `${word}.txt`,
      `u1 ${words.with(index, 'x').join(' ')}\n`,
    ]);
    const evaluation = createTestEvaluation({
      'ref.txt': `u1 ${words.join(' ')}\n`,
      ...Object.fromEntries(systems),
    });
    const { best, contributions } = new Report(evaluation).getSubsetSummary()!;
    assert.deepEqual(
      best.map(({ names }) => names.length),
      [1, 2, 3, 5, 8, 12],
    );
    assert.equal(best.at(-1)!.fusedErrorRate, 0);
    assert.deepEqual(
      contributions.map(({ fused }) => fused),
      Array(12).fill(null),
    );
  });

  it('filters by the utterances that differ between two systems', () => {
    const report = createReport(FILES);
    const filter = { type: 'changed', better: 'system:b', worse: 'system:a' } as const;
    assert.deepEqual(report.getPairSummary(0, 1)!.wins, [1, 3]);
    assert.deepEqual(getIds(report, { filter }), ['u1', 'u10', 'u11']);
  });

  it('highlights only the characters searched for in a script without spaces', () => {
    const report = createReport({ 'ref.txt': 'u1 今天天气很好\n', 'a.txt': 'u1 今天天气真好\n' });
    assert.deepEqual(getIds(report, { search: '真好' }), ['u1']);
    const { slots } = getAlignmentPage(report, 'u1', 0, { ...UNFILTERED_VIEW, search: '真好' });
    const highlighted = slots.map((cells) => cells[1]).filter(({ isHighlighted }) => isHighlighted);
    assert.deepEqual(
      highlighted.map(({ word }) => word!.text),
      ['真', '好'],
    );
  });

  it('finds the word at a cursor, and where an utterance begins', () => {
    const report = createReport(FILES);
    const word = report.findNearestWord('a.txt', { line: 3, column: 11 });
    assert.deepEqual(word, { id: 'u10', key: 'system:a', position: 1 });
    assert.equal(report.findNearestWord('ref.txt', { line: 4, column: 1 }), null);
    assert.deepEqual(report.findUtteranceStarts('u2')[0], {
      path: 'a.txt',
      line: 2,
      column: 4,
      length: 1,
    });
  });

  it('shows a word as written where normalisation changes it', () => {
    const files = { 'ref.txt': 'u1 Colour me\n', 'a.txt': 'u1 color me\n' };
    const [word] = getRowWords(
      getAlignmentPage(createReport(files, { normalize: 'whisper' }), 'u1'),
      0,
    );
    assert.deepEqual([word.text, word.compared], ['Colour', 'color']);
  });

  it('gives the first rows and an alignment without voting or predicting', () => {
    const evaluation = createTestEvaluation(FILES);
    evaluation.ensemble!.getVote = () => assert.fail('voted');
    evaluation.withoutReference = () => assert.fail('predicted');
    const report = new Report(evaluation);
    assert.equal(report.getUtterancePage(UNFILTERED_VIEW, 0, 9, 'quick').rows.length, 4);
    assert.equal(report.getSlots('u1', 0, UNFILTERED_VIEW, 'quick')[0].length, 4);
  });

  it('marks exactly the errors of each pairwise alignment, for any confusion network', async () => {
    const sentence = fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { maxLength: 9 });
    const property = fc.property(
      fc.array(sentence, { minLength: 2, maxLength: 5 }),
      (sentences) => {
        const files = sentences.map((words, index) => [
          index === 0 ? 'ref.txt' : `s${index}.txt`,
          `u1 ${words.join(' ')}\nu2 end\n`,
        ]);
        const evaluation = createTestEvaluation(Object.fromEntries(files), { method: 'frequency' });
        const page = getAlignmentPage(new Report(evaluation), 'u1');
        sentences.forEach((words, rowIndex) =>
          assert.deepEqual(
            getRowWords(page, rowIndex).map(({ text }) => text),
            words,
          ),
        );
        evaluation.systems.forEach(({ alignment }, system) => {
          const expected = getSteps(alignment!, 0).map(
            ({ operation }) => OPERATION_NAMES[operation],
          );
          const deletions = page.slots.filter((cells) => cells[system + 1].deleted);
          const operations = getRowWords(page, system + 1).map(({ operation }) => operation);
          assert.deepEqual(
            operations,
            expected.filter((name) => name !== 'deletion'),
          );
          assert.equal(operations.length + deletions.length, expected.length);
          for (const cells of page.slots) {
            const { word, isShifted } = cells[system + 1];
            if (word && word.operation !== 'correct' && !isShifted) {
              assert.equal(word.referenceText, cells[0].word?.text);
            }
          }
        });
        if (evaluation.ensemble) {
          assert.deepEqual(
            page.rows.at(-1)!.counts,
            summarizeEnsemble(evaluation.ensemble).utterances[0].fused,
          );
        }
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 300 });
  });
});
