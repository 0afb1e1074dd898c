import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { openSnapshot } from '../../src/core/views/report/browsing/storedReport.ts';
import { Report } from '../../src/core/views/report/report.ts';
import { serializeSnapshot } from '../../src/core/views/report/reportSnapshot.ts';
import { createTableFileName, serializeTable } from '../../webview/parts/serializeTable.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

const UNFILTERED_VIEW = { search: '', filter: null, sort: null };
const roundTripJson = (value: unknown) => JSON.parse(JSON.stringify(value));

const createSnapshot = (evaluation, maxWords?: number) =>
  JSON.parse([...serializeSnapshot(evaluation, { maxWords })].join(''));

describe("an exported report's data", () => {
  it('sorts, filters and aligns as the panel does', async function () {
    this.timeout(60_000);
    const sentence = fc.array(fc.constantFrom('a', 'Bee', 'sea', 'see', 'uh'), {
      minLength: 1,
      maxLength: 6,
    });
    const file = fc
      .array(sentence, { minLength: 4, maxLength: 4 })
      .map((lines) => lines.map((words, index) => `u${index} ${words.join(' ')}\n`).join(''));
    const filters = [
      null,
      { type: 'errors', column: 'fusion', measure: 'deletions' },
      { type: 'changed', better: 'system:a', worse: 'system:b' },
      { type: 'event', columns: ['system:b'], kind: 'soundAlike' },
      { type: 'confidence', low: 0, high: 0.5 },
      { type: 'group', breakdown: 'room', value: 'hall', metric: 'wer' },
    ];
    const property = fc.property(file, file, file, (reference, a, b) => {
      const files = {
        'ref.txt': reference,
        'a.txt': a,
        'b.txt': b,
        'c.tsv': 'id\troom\nu0\thall\nu1\tcar\nu2\thall\nu3\tcar\n',
      };
      const evaluation = createTestEvaluation(files, {
        systems: ['a.txt', 'b.txt'],
        conditions: 'c.tsv',
      });
      const liveReport = new Report(evaluation);
      const querySnapshot = openSnapshot(createSnapshot(evaluation));
      const assertSameResult = (name: string, ...args: unknown[]) =>
        assert.deepEqual(
          roundTripJson(querySnapshot(name, args)),
          roundTripJson(liveReport[name](...args)),
        );
      for (const filter of filters) {
        for (const search of ['', 'bee']) {
          assertSameResult(
            'getUtterancePage',
            { search, filter, sort: { key: 'diversity', descending: true } },
            0,
            9,
            'full',
          );
          assertSameResult('getSlots', 'u1', 0, { search, filter }, 'full');
        }
      }
      assertSameResult('getPairSummary', 0, 1, 'wer');
      for (const type of [
        'confusions',
        'deletions',
        'changedWords',
        'changedUnits',
        'reviewQueue',
      ]) {
        assertSameResult('getList', { type, system: 1, first: 1, second: 0, metric: 'wer' }, 3);
      }
    });
    await fc.assert(property, { seed: 6, numRuns: 15 });
  });

  it('keeps the worst alignments when not all fit, and every row', () => {
    const evaluation = createTestEvaluation({
      'ref.txt': 'u1 a b\nu2 a b\nu3 a b\n',
      'a.txt': 'u1 a x\nu2 a b\nu3 x y\n',
    });
    const querySnapshot = openSnapshot(createSnapshot(evaluation, 24));
    const { utterances, includedUtteranceCount, systems } = querySnapshot('getTotals', []);
    assert.deepEqual(
      [utterances, includedUtteranceCount, systems[0].counts.referenceLength],
      [3, 2, 6],
    );
    assert.deepEqual(
      querySnapshot('getUtterancePage', [UNFILTERED_VIEW, 0, 9, 'full']).rows.map(({ id }) => id),
      ['u1', 'u2', 'u3'],
    );
    const hasAlignment = (id: string) =>
      querySnapshot('getAlignmentOutline', [id, UNFILTERED_VIEW, 'full']) !== null;
    assert.deepEqual(['u1', 'u2', 'u3'].map(hasAlignment), [true, false, true]);
  });
});

describe('a saved table', () => {
  const table = {
    titles: ['__proto__', '=n'],
    rows: [
      ['=1+1', -0.5],
      ['@a,"b"', null],
    ],
  };

  it('escapes formulas in CSV, but not negative numbers', () => {
    assert.equal(
      serializeTable(table, 'csv'),
      '\ufeff__proto__,\'=n\n\'=1+1,-0.5\n"\'@a,""b""",\n',
    );
  });

  it('keeps any title as a key in JSON', () => {
    assert.deepEqual(Object.entries(JSON.parse(serializeTable(table, 'json'))[0]), [
      ['__proto__', '=1+1'],
      ['=n', -0.5],
    ]);
  });

  it('has a file name without path separators', () => {
    assert.equal(createTableFileName('WER by ../x', 'csv'), 'wer-by-x.csv');
  });
});
