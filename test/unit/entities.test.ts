import assert from 'node:assert/strict';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';

const FILES = {
  'ref.nlp': `token|speaker|ts|endTs|punctuation|case|tags|wer_tags
Jane|0||||UC|[]|['1']
Doe|0||||UC|[]|['1']
joined|0||||LC|[]|[]
in|0||||LC|[]|[]
2020|0||||CA|['0:YEAR']|['0', '2']
`,
  'classes.json': JSON.stringify({
    0: { entity_type: 'YEAR' },
    1: { entity_type: 'PERSON' },
    2: { entity_type: 'DATE' },
  }),
  'readings.json': JSON.stringify({
    0: {
      candidates: [
        { verbalization: ['twenty', 'twenty'] },
        { verbalization: ['two', 'thousand', 'twenty'] },
      ],
    },
  }),
};

function scoreText(text, settings = {}) {
  const evaluation = createTestEvaluation(
    { ...FILES, 'hyp.txt': `${text}\n` },
    { systems: ['hyp.txt'], ...settings },
  );
  return computeScoreResult(evaluation, { metrics: ['entities'] }).systems[0];
}

function getClassFractions({ metrics }) {
  return metrics.entities.classes.map(
    ({ name, errors, referenceLength }) => `${name} ${errors}/${referenceLength}`,
  );
}

describe('tagged entities', () => {
  it('have the classes of the column "tags" by default', () => {
    assert.deepEqual(getClassFractions(scoreText('jane doe joined in 2012')), ['YEAR 1/1']);
  });

  it('count an insertion only inside an entity, and a word once in the total', () => {
    const system = scoreText('oh jane the doe joined in 2012', { werTags: 'classes.json' });
    assert.deepEqual(getClassFractions(system), ['PERSON 1/2', 'YEAR 1/1', 'DATE 1/1']);
    assert.equal(system.metrics.entities.errorRate, 2 / 3);
  });

  it('accept the written form and every listed reading', () => {
    const settings = { readings: 'readings.json' };
    for (const year of ['2020', 'twenty twenty', 'two thousand twenty']) {
      assert.equal(scoreText(`jane doe joined in ${year}`, settings).errors, 0);
    }
    assert.deepEqual(
      getClassFractions(scoreText('jane doe joined in two thousand twelve', settings)),
      ['YEAR 1/3'],
    );
  });

  it('reject annotations of the wrong kind', () => {
    assert.throws(
      () => scoreText('jane doe', { readings: 'classes.json' }),
      /Expected JSON such as.*verbalization/,
    );
  });
});
