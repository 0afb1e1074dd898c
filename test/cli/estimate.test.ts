import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { SAMPLE_DIRECTORY } from '../../scripts/project.ts';
import { createTempDirectory, runCli, runCliJson } from '../support/cli.ts';

const readSample = (name) => readFileSync(path.join(SAMPLE_DIRECTORY, name), 'utf8');
const sumErrors = (rows) => rows.reduce((total, { errors }) => total + errors, 0);
const assertClose = (actual, expected) =>
  assert.ok(Math.abs(actual - expected) < 1e-6, `${actual} is not ${expected}`);

describe('misheard estimate', function () {
  this.timeout(120_000);
  let directory;

  before(() => {
    const referenceLines = readSample('ref.txt').trimEnd().split('\n');
    const baseline = readSample('baseline.ctm');
    directory = createTempDirectory({
      'baseline.ctm': baseline,
      'truncated.ctm': baseline
        .split('\n')
        .filter((line) => !line.startsWith('awb'))
        .join('\n'),
      'bare.txt': readSample('ref.txt'),
      'ref.txt': readSample('ref.txt'),
      'part.txt': referenceLines.filter((_, index) => index % 3 === 0).join('\n'),
      'two.txt': referenceLines.slice(0, 2).join('\n'),
      utt2spk: readSample('utt2spk'),
    });
  });

  it('lists recordings worst first, which add up to the set, as speakers do', () => {
    const [system] = runCliJson(directory, 'estimate baseline.ctm').systems;
    const rates = system.recordings.map(({ errorRate }) => errorRate);
    assert.equal(system.interval, null);
    assert.equal(rates.length, 32);
    assert.deepEqual(
      rates,
      rates.toSorted((a, b) => b - a),
    );
    assertClose(sumErrors(system.recordings), system.errorRate * system.referenceLength);
    assertClose(sumErrors(system.breakdowns[0].groups), system.errors);
  });

  it('equals score when the reference covers every recording', () => {
    const [{ errorRate }] = runCliJson(directory, 'score -r ref.txt truncated.ctm').systems;
    const [system] = runCliJson(directory, 'estimate -r ref.txt truncated.ctm').systems;
    assertClose(system.errorRate, errorRate);
    assert.deepEqual(system.interval, [system.errorRate, system.errorRate]);
  });

  it('gives an interval for a partial reference, and samples only the other recordings', () => {
    const [{ errorRate }] = runCliJson(directory, 'score -r ref.txt baseline.ctm').systems;
    const result = runCliJson(directory, 'estimate -r part.txt baseline.ctm --sample 100');
    const [{ interval, correction, recordings }] = result.systems;
    assert.deepEqual(result.problems, []);
    assert.equal(correction.recordingCount, 11);
    assert.ok(interval[0] < errorRate && errorRate < interval[1]);
    const uncovered = recordings.filter(({ measured }) => !measured).map(({ id }) => id);
    assert.deepEqual(result.sample.toSorted(), uncovered.toSorted());
  });

  it('gives no interval for too few references, and says why', () => {
    const { systems, problems } = runCliJson(directory, 'estimate -r two.txt baseline.ctm');
    assert.equal(systems[0].interval, null);
    assert.match(problems[0].message, /at least 5 recordings/);
  });

  it('counts recordings that only another system has as deletions', () => {
    const { best, systems } = runCliJson(directory, 'estimate truncated.ctm baseline.ctm');
    assert.equal(best.name, 'baseline');
    assert.deepEqual(systems[0].recordings[0].flags, ['noWords']);
  });

  it('writes spans for review that hold more than their share of the errors', () => {
    const { review } = runCliJson(directory, 'estimate baseline.ctm --review 10%');
    assert.ok(review.durationSeconds <= 0.1 * review.totalSeconds);
    assert.ok(review.errorShare > 0.15);
    const { stdout } = runCli(directory, 'estimate baseline.ctm --review 10% -o review.csv');
    assert.match(stdout, /% of the errors/);
    const lines = readFileSync(path.join(directory, 'review.csv'), 'utf8').trimEnd().split('\n');
    assert.equal(lines.length, 1 + review.spans.length);
    assert.ok(lines[1].includes(`${review.spans[0].beginSeconds},${review.spans[0].endSeconds}`));
  });

  it('refuses bare text and invalid options', () => {
    assert.match(runCli(directory, 'estimate bare.txt').stderr, /Not enough evidence/);
    for (const flags of ['--review 10', '--review some', '--sample 0']) {
      assert.equal(runCli(directory, `estimate baseline.ctm ${flags}`).status, 2, flags);
    }
  });
});
