import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { createTempDirectory, runCliJson } from '../support/cli.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

function scoreSystems(directory: string, commandLine: string) {
  return runCliJson(getSharedDataPath(directory), `score ${commandLine}`).systems;
}

function assertPercent(rate: number, expected: number): void {
  assert.ok(Math.abs(100 * rate - expected) <= 0.3, `${100 * rate} is not ${expected}`);
}

describeWithData("the other metrics, against other tools' figures", () => {
  it('equal MeetEval on Earnings-21', () => {
    const [{ metrics }] = scoreSystems(
      'earnings21/test/speakers',
      '-r ref.stm amazon.stm --normalize none --metric cpwer,tcpwer --metric tcorcwer,wder',
    );
    const { cpwer, tcpwer, tcorcwer, wder } = metrics;
    assert.deepEqual(
      [cpwer.referenceLength, cpwer.errors, tcpwer.errors, tcorcwer.errors],
      [88026, 84452, 105928, 19932],
    );
    assertPercent(wder.errorRate, 57.4);
  });

  it('equal MeetEval on PriMock57', () => {
    const [{ metrics }] = scoreSystems(
      'primock57/test/speakers/plain',
      '-r ref.stm multitalker-parakeet.stm --normalize none --metric cpwer,orcwer',
    );
    assert.deepEqual([metrics.cpwer.errors, metrics.orcwer.errors], [5691, 5603]);
  });

  it('equal pyannote on RTTM files', () => {
    for (const [collar, expected] of [
      [0, 64.5],
      [0.25, 58.3],
    ]) {
      const [{ metrics }] = scoreSystems(
        'earnings21/test/speakers',
        `-r ref.rttm amazon.rttm --metric der --collar ${collar}`,
      );
      assertPercent(metrics.der.errorRate, expected);
    }
  });

  it('give the published biased and unbiased WER', () => {
    const table = readFileSync(getSharedDataPath('biasing/test-clean/biasing_100.tsv'), 'utf8');
    const rows = table
      .trim()
      .split('\n')
      .map((line) => line.split('\t'));
    const selectColumn = (column) =>
      rows.map((cells) => `${cells[0]}\t${cells[column]}\n`).join('');
    const directory = createTempDirectory({
      'ref.txt': selectColumn(1),
      'terms.tsv': selectColumn(2),
    });
    const [{ metrics }] = scoreSystems(
      'biasing/test-clean',
      `-r ${path.join(directory, 'ref.txt')} b1.rnnt_baseline.tsv --terms ${path.join(directory, 'terms.tsv')}`,
    );
    assert.equal(metrics.terms.referenceLength, 5761);
    assertPercent(metrics.terms.errorRate, 14.08);
    assertPercent(metrics.terms.otherErrorRate, 2.37);
  });

  it("recall Earnings-21's terms", () => {
    const systems = scoreSystems(
      'earnings21/test',
      '-r ref.txt rev-kaldi.txt microsoft.txt amazon.txt --terms annotations/bias_lists/oracle_list.txt',
    );
    assert.equal(systems[0].metrics.terms.occurrences, 904);
    [65.7, 63.4, 60.3].forEach((recall, index) =>
      assertPercent(systems[index].metrics.terms.recall, recall),
    );
  });

  it("equal NeMo's punctuation error rate", () => {
    const systems = scoreSystems(
      'fleurs/en/test',
      '-r ref.txt whisper.txt gemini-pro.txt --metric punctuation',
    );
    [24.9, 25.5].forEach((rate, index) =>
      assertPercent(systems[index].metrics.punctuation.errorRate, rate),
    );
  });

  it('take the best of four references for each utterance', () => {
    const [system] = scoreSystems(
      'mgb3/test',
      '-r ref-1.txt -r ref-2.txt -r ref-3.txt -r ref-4.txt tdnn.txt --normalize none --metric mrwer',
    );
    assert.deepEqual([system.errors, system.referenceLength], [19297, 32194]);
    assert.deepEqual(
      system.references.map(({ errors }) => errors),
      [20558, 20592, 20280, 20444],
    );
    assertPercent(system.metrics.mrwer.errorRate, 57.7);
  });
});
