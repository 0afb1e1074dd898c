import assert from 'node:assert/strict';
import { formatComparison } from '../../src/cli/formatComparison.ts';
import { formatScoreResult } from '../../src/cli/formatScoreResult.ts';
import { computeIntervals } from '../../src/core/metrics/comparison/bootstrapIntervals.ts';
import { compareSystems } from '../../src/core/metrics/comparison/systemComparison.ts';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { openSnapshot } from '../../src/core/views/report/browsing/storedReport.ts';
import { Report } from '../../src/core/views/report/report.ts';
import { serializeSnapshot } from '../../src/core/views/report/reportSnapshot.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { DURATION_ERROR_RATE, registerMetric } from '../support/durationErrorRate.ts';

const RECORDINGS = [0, 1, 2, 3, 4, 5, 6, 7];

function createFiles() {
  const createText = (createLines: (id: string, index: number) => string) =>
    RECORDINGS.map((index) => createLines(`r${index}`, index)).join('');
  return {
    // Each recording has two utterances by different speakers, and 4 seconds of speech.
    'ref.stm': createText((id) => `${id} 1 ann 0 2 yes\n${id} 1 bob 2 4 no\n`),
    // Recording i misses 0.25 * i seconds.
    'a.ctm': createText((id, index) => `${id} 1 0 ${2 - index / 4} yes\n${id} 1 2 2 no\n`),
    // Each recording has 0.125 seconds too many, and one wrong word.
    'b.ctm': createText((id) => `${id} 1 0 2 yes\n${id} 1 2 2.125 know\n`),
    'rooms.csv': `id,room\n${createText((id, index) => `${id},${index < 4 ? 'hall' : 'lab'}\n`)}`,
  };
}

function createEvaluation() {
  return createTestEvaluation(createFiles(), {
    systems: ['a.ctm', 'b.ctm'],
    conditions: 'rooms.csv',
  });
}

describe('a registered metric with fractional counts for each recording', () => {
  let unregister: () => void;
  before(() => void (unregister = registerMetric(DURATION_ERROR_RATE)));
  after(() => unregister());

  it('has totals, rates and details beside the word error rate', () => {
    const { systems } = computeScoreResult(createEvaluation(), { metrics: ['duration', 'wer'] });
    assert.deepEqual(JSON.parse(JSON.stringify(systems[0].metrics!.duration)), {
      errors: 7,
      referenceLength: 32,
      missed: 7,
      excess: 0,
      errorRate: 7 / 32,
      coverage: 25 / 32,
      recordingCount: 8,
    });
    assert.equal(systems[1].errorRate, 0.5);
    assert.equal(systems[1].metrics!.wer.errorRate, 0.5);
  });

  it('has breakdowns by the values that whole recordings share, and a score for each', () => {
    const options = { metrics: ['duration'], breakdown: true, details: true };
    const result = computeScoreResult(createEvaluation(), options);
    const { breakdowns, units } = result.systems[0].metrics!.duration;
    assert.deepEqual(
      breakdowns!.map(({ name, groups }) => [name, groups.map(({ errors }) => errors)]),
      [['room', [1.5, 5.5]]],
    );
    assert.deepEqual(
      units!.map(({ id, errors }) => [id, errors]),
      RECORDINGS.map((index) => [`r${index}`, index / 4]),
    );
    const text = formatScoreResult(result);
    assert.match(text, /System +DurER +Errors +Seconds +Missed +Excess +Coverage\n/);
    assert.match(text, /\na +21\.88% +7 +32 +7 +0 +78\.13%/);
    assert.match(text, /DurER by room .*\nhall +8 +16 +9\.38% +3\.13%/);
  });

  it('is compared over recordings', () => {
    const comparison = compareSystems(createEvaluation(), 'duration');
    const [{ difference, tests, kinds, mostChanged, better }] = comparison.pairs;
    assert.deepEqual([comparison.resampling.unit, comparison.resampling.groups], ['recording', 8]);
    assert.deepEqual(comparison.systems[1].interval, { low: 1 / 32, high: 1 / 32 });
    assert.equal(difference, 6 / 32);
    assert.equal(better, 'b');
    assert.equal(tests.mapsswe.segments, 8);
    // One of 8 recordings favours the first system: 2 * (1 + 8) / 256.
    assert.ok(Math.abs(tests.sign.p - 18 / 256) < 1e-9);
    assert.deepEqual(kinds, []);
    assert.equal(mostChanged[0].id, 'r7');
    assert.match(formatComparison(comparison, {}, true), /DurER[^]*\nr7 +1\.75 +0\.13/);
  });

  it('is exported only on request if it is costly', () => {
    const createCounter = (...args: Parameters<typeof DURATION_ERROR_RATE.createCounter>) => ({
      countUnit(unit: number) {
        countedUnits++;
        return DURATION_ERROR_RATE.createCounter(...args).countUnit(unit);
      },
    });
    let countedUnits = 0;
    const unregister = registerMetric({
      ...DURATION_ERROR_RATE,
      name: 'costly',
      isCostly: true,
      createCounter,
    });
    const listExportedMetrics = (metrics: string[]) => {
      const snapshot = JSON.parse([...serializeSnapshot(createEvaluation(), { metrics })].join(''));
      return openSnapshot(snapshot)('getTotals', []).metricOptions.map(({ name }) => name);
    };
    try {
      assert.deepEqual(listExportedMetrics([]), ['wer', 'duration']);
      assert.equal(countedUnits, 0);
      assert.deepEqual(listExportedMetrics(['costly']), ['wer', 'duration', 'costly']);
    } finally {
      unregister();
    }
  });

  it('has the same results in the live and the exported report', () => {
    const evaluation = createEvaluation();
    const report = new Report(evaluation);
    const querySnapshot = openSnapshot(JSON.parse([...serializeSnapshot(evaluation)].join('')));
    const query = (name: string, ...args: unknown[]) => {
      const result = JSON.parse(JSON.stringify(querySnapshot(name, args)));
      assert.deepEqual(result, JSON.parse(JSON.stringify(report[name](...args))));
      return result;
    };
    assert.equal(query('getTotals').metricOptions[1].rateName, 'DurER');
    const [{ key, counts }] = query('getMetricTotals', 'duration').systems;
    assert.equal(counts.errors, 7);
    assert.equal(query('getIntervals', 'duration').resampling.unit, 'recording');
    assert.deepEqual(query('getBreakdowns', 'duration')[0].groups[0].rates, [1.5 / 16, 1 / 32]);
    assert.deepEqual(query('getPairSummary', 0, 1, 'duration').wins, [1, 7]);

    const view = {
      search: '',
      filter: { type: 'errors', column: key, measure: 'missed' },
      sort: { key, descending: true },
    };
    const getPage = (metric?: string) =>
      query('getUtterancePage', { ...view, metric }, 0, 1, 'full');
    const findColumnIndex = ({ columns }) => columns.findIndex((column) => column.key === key);
    const page = getPage('duration');
    assert.equal(page.total, 14);
    assert.equal(page.rows[0].values[findColumnIndex(page)], 1.75 / 4);
    assert.equal(findColumnIndex(getPage()), -1);
  });

  it('is not offered for files that lack what it needs, and the message names that', () => {
    const evaluation = createTestEvaluation({ 'ref.txt': 'u1 yes\n', 'a.txt': 'u1 yes\n' });
    assert.deepEqual(new Report(evaluation).getTotals().metricOptions, [
      { name: 'wer', rateName: 'WER' },
    ]);
    assert.throws(
      () => computeScoreResult(evaluation, { metrics: ['duration'] }),
      /The metric duration needs segment times in the reference and word times in each system/,
    );
    assert.throws(() => computeIntervals(evaluation, 'bleu'), /Expected one of: wer, .*, duration/);
  });
});
