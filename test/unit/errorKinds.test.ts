import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { getSteps } from '../../src/core/alignment/alignment.ts';
import { countTotalErrors } from '../../src/core/alignment/errorCounts.ts';
import { getErrorEvents } from '../../src/core/metrics/errors/errorEvents.ts';
import { getErrorProfile } from '../../src/core/metrics/errors/errorProfile.ts';
import { lookUpPronunciations } from '../../src/core/text/pronunciation/pronunciationDictionary.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { InMemoryFileSystem } from '../support/inMemoryFileSystem.ts';

function analyzePair(referenceText, hypothesisText, { lexicon, ...settings } = {}) {
  const files = {
    'ref.trn': `${referenceText} (u1)\n`,
    'hyp.trn': `${hypothesisText} (u1)\n`,
    lexicon,
    'terms.txt': 'metformin\n',
  };
  return createTestEvaluation(files, {
    systems: ['hyp.trn'],
    lexicon: lexicon && 'lexicon',
    ...settings,
  });
}

/** Each event as `kind errors: reference > hypothesis`. */
function formatEvents(referenceText, hypothesisText, settings) {
  const events = getErrorEvents(analyzePair(referenceText, hypothesisText, settings), 0, 0);
  return events.map(({ kind, steps, reference, hypothesis }) =>
    `${kind} ${steps.length}: ${reference} > ${hypothesis}`.trim(),
  );
}

const GERMAN = 'gestern haben wir zusammen über diese schwierigen fragen gesprochen und';

const CASES = [
  ['room twenty', 'room 20', ['formatting 1: twenty > 20']],
  [
    'it cost five million dollars',
    'it cost $5 million',
    ['formatting 2: five million dollars > $5 million'],
  ],
  ['up five percent', 'up 5%', ['formatting 1: five > 5', 'formatting 1: percent > %']],
  [
    "it's the colour",
    'it is the color',
    ["formatting 2: it's > it is", 'formatting 1: colour > color'],
  ],
  ['Hello, there', 'hello there', ['formatting 1: Hello, > hello'], { normalize: 'none' }],
  ['room twenty', 'room 30', ['number 1: twenty > 30']],
  ['ice cream shop', 'icecream shop', ['splitOrMerge 2: ice cream > icecream']],
  ['over there', 'over their', ['soundAlike 1: there > their']],
  ['THE CAT SAT', 'THE HAT SAT', ['soundAlike 1: CAT > HAT'], { normalize: 'none' }],
  ['buy ice cream', 'buy i scream', ['soundAlike 2: ice cream > i scream']],
  ['run kubernetes', 'run coobernetties', ['soundAlike 1: kubernetes > coobernetties']],
  ['its cost rose', "it's costs rose", ["soundAlike 1: its > it's", 'inflection 1: cost > costs']],
  [
    'we were stopping',
    'we are stopped',
    ['inflection 1: were > are', 'inflection 1: stopping > stopped'],
  ],
  ['well um it is you know fine', 'well it is fine', ['filler 1: um >', 'filler 2: you know >']],
  ['so we are we are here', 'so we are here', ['repetition 2: we are >']],
  ['go th there', 'go there', ['repetition 1: th >']],
  [
    'well thank you',
    'well thank you thank you thank you',
    ['repetition 4:  > thank you thank you'],
  ],
  ['', 'thank you', ['nothingSaid 2:  > thank you']],
  ['goodbye', 'goodbye please like and subscribe', ['nothingSaid 4:  > please like and subscribe']],
  ['open it', '', ['droppedStretch 2: open it >']],
  ['so we went um down there today', 'so today', ['droppedStretch 5: we went um down there >']],
  [
    'press rubout now',
    'press rub at now',
    ['outOfVocabulary 2: rubout > rub at'],
    { lexicon: 'PRESS\nNOW\nRUB\nAT\n' },
  ],
  [
    'use sql',
    'use sequel',
    ['soundAlike 1: sql > sequel'],
    { lexicon: 'use Y UW1 Z\nsql S IY1 K W AH0 L\n' },
  ],
  ['the red door', 'the yellow door', ['other 1: red > yellow']],
  [
    'he walked there',
    'he walks their',
    ['inflection 2: walked > walks', 'soundAlike 2: there > their'],
    { unit: 'char' },
  ],
  [
    'ice cream',
    'icecream',
    ['splitOrMerge 1: ice cream > icecream'],
    { unit: 'char', countSpaces: true },
  ],
  ['嗯我想喝水', '我想喝茶', ['filler 1: 嗯 >', 'other 1: 水 > 茶']],
  [
    '佢来了',
    '她来了',
    ['soundAlike 1: 佢 > 她'],
    { lexicon: '佢 t a1\n她 t a1\n来了 l ai2 l e5\n' },
  ],
  ['她在家', '他再家', ['soundAlike 1: 她 > 他', 'soundAlike 1: 在 > 再']],
  ['これは他です', 'これは她です', ['other 1: 他 > 她']],
  ['spell b k l m', 'spell b k o l m', ['other 1:  > o']],
  ['打开 files', '打开 file', ['inflection 1: files > file'], { unit: 'mixed' }],
  [
    `${GERMAN} um kleinen`,
    `${GERMAN} kleiner`,
    ['functionWord 1: um >', 'inflection 1: kleinen > kleiner'],
  ],
  ['take 15 mg daily', 'take 50 mg daily', ['number 1: 15 > 50']],
  ['take fifteen now', 'take fifty now', ['number 1: fifteen > fifty']],
  ['take 5 mg daily', 'take 5 ml daily', ['number 1: mg > ml']],
  ['for two weeks', 'for two days', ['number 1: weeks > days']],
  ['for two weeks', 'for two week', ['inflection 1: weeks > week']],
  ['it was -5 outside', 'it was 5 outside', ['number 1: -5 > 5']],
  ['the red one fell', 'the red fell', ['other 1: one >']],
  ['i can swim', "i can't swim", ["negation 1: can > can't"]],
  ['there is no pain', 'there is pain', ['negation 1: no >']],
  ['it looks abnormal', 'it looks normal', ['negation 1: abnormal > normal']],
  ["it didn't hurt", "it doesn't hurt", ["soundAlike 1: didn't > doesn't"]],
  ['no no it is', 'no it is', ['repetition 1: no >']],
  [`${GERMAN} nicht mehr`, `${GERMAN} mehr`, ['negation 1: nicht >']],
  [`${GERMAN} zwanzig`, `${GERMAN} 20`, ['formatting 1: zwanzig > 20']],
  [`${GERMAN} zwanzig`, `${GERMAN} dreißig`, ['number 1: zwanzig > dreissig']],
  ['我不想喝水', '我想喝水', ['negation 1: 不 >']],
  ['Ask Dr. Patel today', 'Ask Dr. Peter today', ['name 1: patel > peter']],
  ['I SAW HARRY GO', 'I saw Larry go', ['name 1: harry > larry']],
  ['Look. Cats run', 'Look. Hats run', ['soundAlike 1: cats > hats']],
  [
    'start metformin today',
    'start met forming today',
    ['term 2: metformin > met forming'],
    { terms: 'terms.txt' },
  ],
  [
    'done',
    'done thank you thank you thank you thank you',
    ['loop 8:  > thank you thank you thank you thank you'],
  ],
  ['so we left early', 'so so so so so so so so', ['loop 7: we left early > so so so so so so so']],
  ['i think', 'i i i think', ['repetition 2:  > i i']],
  ['go to the shop', 'go to shop', ['functionWord 1: the >']],
  ['новая книга', 'новая книгу', ['inflection 1: книга > книгу']],
];

describe('error kinds', () => {
  for (const [referenceText, hypothesisText, expected, settings] of CASES) {
    it(`"${hypothesisText}" for "${referenceText}"`, () =>
      assert.deepEqual(formatEvents(referenceText, hypothesisText, settings), expected));
  }

  it('put every error in exactly one event, whatever the settings', async () => {
    const words =
      "a the uh we we're it's is has 20 twenty $5 5% dollars ice cream icecream cost costs (um) th- 水 a-b {x/y} ,".split(
        ' ',
      );
    const text = fc
      .array(fc.constantFrom(...words), { maxLength: 14, size: 'max' })
      .map((sampledWords) => sampledWords.join(' '));
    const settings = fc.record({
      normalize: fc.constantFrom('none', 'basic', 'english'),
      unit: fc.constantFrom('word', 'char', 'mixed'),
      costs: fc.constantFrom('unit', 'sclite'),
      countSpaces: fc.boolean(),
      optionalWords: fc.boolean(),
      mergeCompounds: fc.boolean(),
    });
    const property = fc.property(
      text,
      text,
      settings,
      (referenceText, hypothesisText, explicitSettings) => {
        const evaluation = analyzePair(referenceText, hypothesisText, explicitSettings);
        const errors = getSteps(evaluation.systems[0].alignment!, 0).filter(
          (step) => step.operation,
        );
        const classified = getErrorEvents(evaluation, 0, 0).flatMap(({ steps }) => steps);
        const getSortedKeys = (steps) => steps.map((step) => JSON.stringify(step)).sort();
        assert.deepEqual(getSortedKeys(classified), getSortedKeys(errors));
      },
    );
    await fc.assert(property, { seed: 11, numRuns: 400 });
  }).timeout(30_000);

  it('keep the base kind of each error, which confidence models learn', () => {
    const events = getErrorEvents(
      analyzePair('take fifteen now, not with the pill', 'take fifty now with pill'),
      0,
      0,
    );
    assert.deepEqual(events.map(({ kind }) => kind).sort(), ['functionWord', 'negation', 'number']);
    assert.deepEqual(events.flatMap(({ baseKinds }) => baseKinds).sort(), [
      'other',
      'other',
      'soundAlike',
    ]);
  });

  it('are totalled, with the most frequent confusions and their utterances', () => {
    const evaluation = createTestEvaluation({
      'ref.txt': 'u1 uh over there\nu2 go on\nu3 there it is there\n',
      'hyp.txt': 'u1 over their\nu2 go on now\nu3 their it is their\n',
    });
    const { kinds, confusions, insertions, deletions } = getErrorProfile(evaluation, 0);
    assert.deepEqual(confusions, [
      {
        kind: 'soundAlike',
        reference: 'there',
        hypothesis: 'their',
        count: 3,
        errors: 3,
        utterances: [0, 2],
      },
    ]);
    assert.deepEqual([insertions[0].hypothesis, deletions[0].reference], ['now', 'uh']);
    const total = kinds.reduce((sum, { errorRate }) => sum + errorRate!, 0);
    assert.ok(
      Math.abs(total - countTotalErrors(evaluation.systems[0].alignment!).errorRate!) < 1e-12,
    );
  });
});

describe('the pronouncing dictionary', () => {
  it('returns the pronunciations of sampled lines, including the first and last', () => {
    const fileSystem = new InMemoryFileSystem();
    const lines = fileSystem.readAsset('dist/pronunciations.txt').trimEnd().split('\n');
    for (const line of lines.filter((_, index) => index % 97 === 0 || index === lines.length - 1)) {
      const [word, ...expected] = line.split('\t');
      assert.deepEqual(
        lookUpPronunciations(fileSystem, word).map((phones) => phones.join(' ')),
        expected,
      );
    }
    for (const word of ['', '!', 'constructorx', 'zzzzzz', '水']) {
      assert.deepEqual(lookUpPronunciations(fileSystem, word), []);
    }
  });
});
