import assert from 'node:assert/strict';
import { compareSystems } from '../../src/core/metrics/comparison/systemComparison.ts';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

function scoreMetric(metric, files, settings = {}) {
  const evaluation = createTestEvaluation(files, { systems: [Object.keys(files)[1]], ...settings });
  return computeScoreResult(evaluation, { metrics: [metric] }).systems[0].metrics[metric];
}

const MEETING = {
  'ref.stm': 'm 1 ann 0 2 good morning all\nm 1 bob 2 4 hello ann\nm 1 ann 4 6 let us begin\n',
  'hyp.stm': 'm 1 s1 0 4 good morning all hello ann\nm 1 s1 4 6 let us begin\n',
};

describe('the speaker metrics', () => {
  it('show all the errors of a speaker whose words went to another', () => {
    const { errors, missedSpeakers, mapping } = scoreMetric('cpwer', MEETING);
    assert.deepEqual([errors, missedSpeakers], [4, 1]);
    assert.deepEqual(
      mapping.map(({ reference, hypothesis, errors }) => [reference, hypothesis, errors]),
      [
        ['ann', 's1', 2],
        ['bob', null, 2],
      ],
    );
    assert.equal(scoreMetric('wder', MEETING).errorRate, 2 / 8);
    assert.equal(scoreMetric('orcwer', MEETING).errors, 0);
  });

  it('leave out the collar on each side of every reference boundary', () => {
    const { confusion, referenceLength } = scoreMetric('der', MEETING, { collar: 0.25 });
    assert.deepEqual([confusion, referenceLength], [1.5, 4.5]);
  });

  it('name what the files lack', () => {
    const files = { 'ref.txt': 'u1 go\n', 'hyp.txt': 'u1 go\n' };
    assert.throws(
      () => scoreMetric('tcpwer', files),
      /tcpwer needs speakers in the reference.*times/,
    );
    assert.throws(() => scoreMetric('punctuation', files), /needs punctuation in the reference/);
    assert.throws(() => scoreMetric('case', files), /needs both upper and lower case/);
  });

  it('compare systems by recording', () => {
    const evaluation = createTestEvaluation({ ...MEETING, 'exact.stm': MEETING['ref.stm'] });
    assert.equal(compareSystems(evaluation, 'cpwer').pairs[0].difference, 0.5);
  });
});

describe('the term metric', () => {
  const FILES = {
    'ref.txt': 'u1 take Metformin at noon\nu2 call New York Life in New York\n',
    'hyp.txt': 'u1 take met forming at noon\nu2 call new york life in new york metformin\n',
  };
  const scoreTerms = (terms) =>
    scoreMetric('terms', { ...FILES, 'terms.txt': terms }, { terms: 'terms.txt' });

  it('counts the longest matches, and insertions of terms', () => {
    const score = scoreTerms('metformin\r\n\r\nNew York\r\n"New York Life"\r\nA&T\r\n');
    const { errors, referenceLength, otherErrors, recall, precision, terms } = score;
    assert.deepEqual(
      [errors, referenceLength, otherErrors, recall, precision],
      [2, 6, 1, 2 / 3, 2 / 3],
    );
    assert.deepEqual(terms[0], {
      term: 'metformin',
      occurrences: 1,
      recognized: 0,
      falseAlarms: 1,
      recognizedAs: [{ text: 'met forming', count: 1 }],
    });
  });

  it('reads a table by utterance, however its lists are written', () => {
    for (const table of [
      'u1\t["metformin", "noon"]\nu2\t[]\n',
      "id,terms\nu1,\"['metformin', 'noon']\"\n",
      'u1,"metformin, noon"\n',
      'u1\tmetformin\nu1\tnoon\n',
    ]) {
      const { errors, referenceLength } = scoreTerms(table);
      assert.deepEqual([errors, referenceLength], [1, 2], table);
    }
  });

  it('refuses an empty list', () => {
    assert.throws(() => scoreTerms('\n'), /holds no terms/);
  });
});

describe('punctuation and case', () => {
  const FILES = {
    'ref.txt': 'u1 Well, is Ann in Paris? She is.\nu2 你好，世界。\n',
    'hyp.txt': 'u1 well is Ann, in Paris. She Is.\nu2 你好,世界。\n',
  };

  it('counts marks of any script apart from the words', () => {
    const { correct, substitutions, deletions, insertions, errorRate } = scoreMetric(
      'punctuation',
      FILES,
    );
    assert.deepEqual([correct, substitutions, deletions, insertions, errorRate], [3, 1, 1, 1, 0.5]);
    assert.equal(scoreMetric('punctuation', FILES, { punctuationMarks: '?' }).errorRate, 1);
  });

  it('counts the correct words whose capitals differ', () => {
    const { errors, precision, recall } = scoreMetric('case', FILES);
    assert.deepEqual([errors, precision, recall], [2, 3 / 4, 3 / 4]);
  });
});
