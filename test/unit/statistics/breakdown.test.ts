import assert from 'node:assert/strict';
import { getBreakdowns } from '../../../src/core/metrics/breakdown/breakdowns.ts';
import { getGroupings } from '../../../src/core/metrics/breakdown/utteranceGroupings.ts';
import { WORD_ERROR_RATE } from '../../../src/core/metrics/wordErrorRate.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';

const PAIR_FILES = {
  'ref.txt': 'u1 go on\nu2 open it now\nu3 stop\n',
  'hyp.txt': 'u1 go in\nu2 open it now\nu3\n',
};

function analyzeFiles(files) {
  const systems = Object.keys(files).filter((name) => name.startsWith('hyp'));
  return createTestEvaluation(files, { systems, conditions: files['table.csv'] && 'table.csv' });
}

/** For each breakdown, its rows as `value errors/words`. */
function summarizeBreakdowns(files) {
  const entries = getBreakdowns(analyzeFiles(files), WORD_ERROR_RATE).map(({ name, rows }) => [
    name,
    rows.map(({ value, counts: [first] }) => `${value} ${first.errors}/${first.referenceLength}`),
  ]);
  return Object.fromEntries(entries);
}

describe('breakdowns', () => {
  it('pool by the speakers and genders of a Kaldi directory', () => {
    assert.deepEqual(
      summarizeBreakdowns({
        ...PAIR_FILES,
        utt2spk: 'u1 ann\nu2 ann\nu3 bob\n',
        spk2gender: 'ann f\nbob m\n',
      }),
      {
        speaker: ['ann 1/5', 'bob 1/1'],
        gender: ['f 1/5', 'm 1/1'],
      },
    );
    assert.deepEqual(summarizeBreakdowns({ ...PAIR_FILES, utt2spk: 'u1 u1\nu2 u2\nu3 u3\n' }), {});
  });

  it("pool by an STM's speakers and each of its labels", () => {
    const files = {
      'ref.stm': 'f a ann 0 1 <o,f> go on\nf a bob 1 2 <o,m> stop\n',
      'hyp.ctm': 'f a 0.1 0.2 go\nf a 0.5 0.2 in\nf a 1.2 0.2 stop\n',
    };
    assert.deepEqual(summarizeBreakdowns(files), {
      speaker: ['ann 1/2', 'bob 0/1'],
      label: ['f 1/2', 'm 0/1', 'o 1/3'],
    });
    assert.equal(getGroupings(createTestEvaluation(files, { longForm: true })).speakers, undefined);
  });

  it('take speakers from TRN ids only where those form groups', () => {
    const inferSpeakers = (...ids) => {
      const text = ids.map((id) => `go (${id})\n`).join('');
      return getGroupings(analyzeFiles({ 'ref.trn': text, 'hyp.trn': text })).speakers;
    };
    assert.deepEqual(inferSpeakers('a_1', 'a_2', 'b_1'), ['a', 'a', 'b']);
    assert.equal(inferSpeakers('utt_1', 'utt_2', 'utt_3'), undefined);
    assert.equal(inferSpeakers('a-1', 'b-1', 'c-1'), undefined);
  });

  it('match rows by utterance or speaker, and report what matches nothing', () => {
    const files = {
      ...PAIR_FILES,
      utt2spk: 'u1 ann\nu2 ann\nu3 bob\n',
      'table.csv': 'id,noise,age\nu1,cafe,\nann,clean,30\nu9,car,\n',
    };
    const { noise, age } = summarizeBreakdowns(files);
    assert.deepEqual(noise, ['cafe 1/2', 'clean 0/3', 'null 1/1']);
    assert.deepEqual(age, ['30 1/5', 'null 1/1']);
    const [rows, utterances] = getGroupings(analyzeFiles(files)).problems;
    assert.match(rows.message, /^Rows .*: 1 \(u9\)/);
    assert.match(utterances.message, /^Utterances .*: 1 \(u3\)/);
  });

  it('bin a column of many numbers', () => {
    const values = [...Array.from({ length: 20 }, (_, index) => index - 5), 'NA'];
    const text = values.map((_, index) => `u${index} go\n`).join('');
    const table = `id,snr\n${values.map((value, index) => `u${index},${value}\n`).join('')}`;
    assert.deepEqual(
      summarizeBreakdowns({ 'ref.txt': text, 'hyp.txt': text, 'table.csv': table }).snr,
      ['-5 to -2 0/4', '-1 to 2 0/4', '3 to 6 0/4', '7 to 10 0/4', '11 to 14 0/4', 'NA 0/1'],
    );
  });
});
