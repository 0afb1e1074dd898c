import assert from 'node:assert/strict';
import { openSession } from 'misheard';
import { METRICS } from '../../src/core/metrics/metricRegistry.ts';
import { runCli, runCliJson } from '../support/cli.ts';
import { createWorkspace } from '../unit/editor/workspace.ts';

const NLP_HEADER = 'token|speaker|ts|endTs|punctuation|case|tags\n';
const STM = 'call 1 ann 0 4 Is Zephyrine ready?\ncall 1 bob 4 10 Not yet.\n';
const FILES = {
  'stm/ref.stm': STM,
  'stm/hyp.stm': 'call 1 s1 0 8 is saffron ready not yet.\n',
  'stm/misheard.json': '{ "reference": "ref.stm", "terms": "../terms.lst" }',
  'terms.lst': 'Zephyrine\n',
  'nlp/ref.nlp': `${NLP_HEADER}In|0||||UC|[]\nNew York|0|||,|UC|[]\n2020|0|||.|CA|['0:YEAR']\n`,
  'nlp/hyp.nlp': `${NLP_HEADER}In|0||||UC|\nNew|0||||UC|\nYork|0|||,|UC|\n2021|0|||?|CA|\n`,
  'nlp/misheard.json': '{ "reference": "ref.nlp" }',
  'several/ref1.txt': 'u1 go on now\n',
  'several/ref2.txt': 'u1 go in then\n',
  'several/hyp.txt': 'u1 so in now\n',
  'several/misheard.json': '{ "reference": ["ref1.txt", "ref2.txt"] }',
  'call.uem': ';; scored spans\r\ncall 1 0 2\r\ncall 1 7 9\r\n',
  'other.uem': 'other 1 0 2\n',
};
const SYSTEM_BY_METRIC = { entities: 'nlp/hyp.nlp', mrwer: 'several/hyp.txt' };

describe('every metric', function () {
  this.timeout(60_000);
  let workspace: ReturnType<typeof createWorkspace>;
  before(() => (workspace = createWorkspace(FILES)));

  for (const { name } of METRICS.slice(1)) {
    it(`${name} has one rate in the library, the palette's list and the Utterances table`, async () => {
      const file = SYSTEM_BY_METRIC[name] ?? 'stm/hyp.stm';
      const session = await openSession({ systems: [workspace.resolve(file)] });
      const { systems } = await session.scoreSystems({ metrics: [name] });
      const { errorRate } = systems[0].metrics[name];
      assert.ok(errorRate > 0);
      const queryReport = (method: string, ...args: unknown[]) =>
        workspace.query(file, 'queryReport', [method, args]);
      const totals = queryReport('getMetricTotals', name);
      assert.ok(totals.metricOptions.some((option) => option.name === name));
      assert.equal(totals.systems[0].counts.errorRate, errorRate);
      const view = { filter: null, sort: null, search: '', metric: name };
      const { columns } = queryReport('getUtterancePage', view, 0, 9, 'full');
      assert.ok(columns.some(({ metric }) => metric === name));
    });
  }

  it("punctuation reads an NLP file's column, after the last word of a cell", () => {
    const [{ metrics }] = runCliJson(
      workspace.resolve('nlp'),
      'score hyp.nlp --metric punctuation',
    ).systems;
    const { correct, substitutions, errors } = metrics.punctuation;
    assert.deepEqual([correct, substitutions, errors], [1, 1, 1]);
  });

  it('DER scores only the spans of a UEM file, which must have every recording', () => {
    const directory = workspace.resolve('stm');
    const [{ metrics }] = runCliJson(
      directory,
      'score hyp.stm --metric der --uem ../call.uem',
    ).systems;
    // s1 is ann for 2 s, is confused with bob from 7 s to 8 s, and misses bob from 8 s to 9 s.
    const { referenceLength, confusion, missed } = metrics.der;
    assert.deepEqual([referenceLength, confusion, missed], [4, 1, 1]);
    const { status, stderr } = runCli(directory, 'score hyp.stm --metric der --uem ../other.uem');
    assert.equal(status, 1);
    assert.match(stderr, /has no span for "call"/);
  });
});
