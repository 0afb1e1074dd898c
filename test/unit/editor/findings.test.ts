import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { annotate } from '../../../src/core/confidence/prediction/annotation.ts';
import { createEngine } from '../../../src/node/engine/engine.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { createSyntheticDecodes } from '../confidence/syntheticDecodes.ts';
import { createEngineFixture, FULL_RANGE } from './engineFixture.ts';

/**
 * Returns the reference after the fix for its first suspected error, which must leave no error;
 * undefined without a fix.
 */
function applyFirstCorrection(
  name: string,
  reference: string,
  hypothesis: string,
  extraFiles = {},
): string | undefined {
  const files = {
    [name]: reference,
    'a.txt': `u1 ${hypothesis}\n`,
    'b.txt': `u1 ${hypothesis}\n`,
    ...extraFiles,
  };
  const { query, resolvePath, engine } = createEngineFixture(files, 'a.txt');
  const choice = { reference: resolvePath(name), systems: [resolvePath('b.txt')] };
  const [{ correction }] = query('getFindings', [], choice).suspectedErrors.listed;
  if (!correction) {
    return undefined;
  }
  const { start, end } = correction.range;
  const lines = reference.split('\n');
  const line = lines[start.line - 1];
  assert.equal(line.slice(start.column - 1, end.column - 1), correction.oldText);
  lines[start.line - 1] =
    line.slice(0, start.column - 1) + correction.text + line.slice(end.column - 1);
  engine.setText(resolvePath(name), lines.join('\n'));
  assert.equal(query('getStatus', [], choice).counts?.errors, 0);
  return lines.join('\n');
}

describe('suspected reference errors', () => {
  const createCtm = (words: string) =>
    words
      .split(' ')
      .map((word, index) => `u1 1 ${index} 1 ${word}\n`)
      .join('');
  const cases: [string, string, string, string | undefined][] = [
    ['ref.txt', 'u1 The Hat, sat down.\n', 'THE CAT SAT DOWN', 'u1 The Cat, sat down.\n'],
    ['ref.txt', 'u1 THE CAT SAT\n', 'the cat sat down', 'u1 THE CAT SAT DOWN\n'],
    ['ref.txt', 'u1 so the cat sat\n', 'the cat sat', 'u1 the cat sat\n'],
    ['ref.txt', 'u1 the cat sat down.\n', 'the cat sat', 'u1 the cat sat.\n'],
    ['ref.txt', 'u1 Quick brown fox.\n', 'the quick brown fox', 'u1 The quick brown fox.\n'],
    ['ref.txt', 'u1 Go. Dogs bark.\n', 'go the dogs bark', 'u1 Go. The dogs bark.\n'],
    ['ref.txt', 'u1 I see it.\n', 'so i see it', 'u1 So I see it.\n'],
    ['ref.txt', 'u1 Ann, my dear Ann.\n', 'oh ann my dear ann', 'u1 Oh Ann, my dear Ann.\n'],
    ['ref.txt', 'u1 Well, we can go.\n', 'we can go', 'u1 We can go.\n'],
    ['ref.txt', 'u1 Go. Well, we can.\n', 'go we can', 'u1 Go. We can.\n'],
    ['ref.txt', 'u1 So, well, we can.\n', 'so we can', 'u1 So, we can.\n'],
    ['ref.txt', 'u1 We can go. Right?\n', 'we can go', 'u1 We can go.\n'],
    ['ref.trn', 'the cats at down (u1)\n', 'the cat sat down', 'the cat sat down (u1)\n'],
    [
      'ref.stm',
      'u1 1 ann 0 4 <o,f> cat sat down\n',
      'the cat sat down',
      'u1 1 ann 0 4 <o,f> the cat sat down\n',
    ],
    ['ref.ctm', createCtm('the hat sat'), 'the cat sat', createCtm('the cat sat')],
    ['ref.csv', 'id,text\nu1,"well, the hat"\n', 'well the cat', 'id,text\nu1,"well, the cat"\n'],
    ['ref.ctm', createCtm('the sat down'), 'the cat sat down', undefined],
    [
      'ref.jsonl',
      '{"id": "u1", "text": "the caf\\u00e9 is shut"}\n',
      'the old café is shut',
      undefined,
    ],
    [
      'ref.jsonl',
      '{"id": "u1", "text": "the bar is shut"}\n',
      'the old bar is shut',
      '{"id": "u1", "text": "the old bar is shut"}\n',
    ],
    ['ref.txt', 'u1 a well-known cat\n', 'a well shown cat', undefined],
    ['ref.txt', 'u1 the big <noise> hat sat\n', 'the cat sat', undefined],
    ['ref.trn', '{ a / the } hat sat (u1)\n', 'the cat sat', undefined],
  ];
  for (const [name, reference, hypothesis, expected] of cases) {
    it(`${expected ? 'corrects' : 'offers no fix for'} ${JSON.stringify(reference)}`, () =>
      assert.equal(applyFirstCorrection(name, reference, hypothesis), expected));
  }

  it('needs every system to agree, and to have a non-empty hypothesis', () => {
    const files = {
      'ref.txt': 'u1 the hat sat down\nu2 we walked home\nu3 yes\n',
      'a.txt': 'u1 the cat sat down\nu2 we talked home\nu3\n',
      'b.txt': 'u1 the cat sat down\nu2 we stalked home\nu3\n',
    };
    const { listed } = createEngineFixture(files, 'a.txt').query('getFindings').suspectedErrors;
    assert.deepEqual(
      listed.map(({ referenceWords, hypothesisWords: hypothesis }) => [referenceWords, hypothesis]),
      [[['hat'], ['cat']]],
    );
  });
});

describe('predictions in the editor', () => {
  const createAdaptedFixture = (labelledCount: number) => {
    const { 'a.ctm': decode, 'ref.txt': reference } = createSyntheticDecodes(1, 200);
    const partialReference = reference.split('\n').slice(0, labelledCount).join('\n');
    const files = { 'a.ctm': decode, 'ref.txt': partialReference };
    const fixture = createEngineFixture(
      { ...files, 'misheard.json': '{ "adapt": true }' },
      'a.ctm',
    );
    const choice = { reference: fixture.resolvePath('ref.txt') };
    return { files, query: (name, ...args) => fixture.query(name, args, choice) };
  };

  it('have the confidences of annotate with adapt, also where the reference ends', () => {
    const { files, query } = createAdaptedFixture(60);
    const { entries, source } = annotate(
      createTestEvaluation(files, { systems: ['a.ctm'], adapt: true }),
    );
    assert.equal(source.adaptation!.isApplied, true);
    const expected = [...entries].flatMap(({ words }) => words.map((word) => word.confidence));
    const marks = query('getConfidenceMarks', [FULL_RANGE]);
    assert.ok(marks.at(-1).range.start.line > expected.length / 2);
    for (const { range, confidence } of marks) {
      assert.equal(confidence, expected[range.start.line - 1]);
    }
    const { predicted } = query('getWordEvidence', marks.at(-1).range.start);
    assert.deepEqual(predicted.source.adaptation, source.adaptation);
  });

  it('are not adapted to too few utterances, and say so', () => {
    const { query } = createAdaptedFixture(1);
    assert.match(query('getFindings').problems[0].message, /^The confidences are not adapted/);
    assert.ok(query('getConfidenceMarks', [FULL_RANGE]).length > 0);
  });

  it('colours nothing in a bare transcript, and says why', () => {
    const { query } = createEngineFixture(
      { 'a.txt': 'u1 the cat sat down\nu2 we walked home\n' },
      'a.txt',
    );
    assert.deepEqual(query('getConfidenceMarks', [[FULL_RANGE]]), []);
    assert.match(
      query('getWordEvidence', [{ line: 1, column: 9 }])!.reason!,
      /Not enough evidence/,
    );
  });

  it("falls back to the raw score, under its own name, if the user's model cannot be read", () => {
    const files = {
      'a.ctm': 'u1 1 0 1 the 0.8\nu1 1 1 1 cat 0.25\n',
      'misheard.json': '{ "confidenceModel": "damaged.json" }',
      'damaged.json': '{',
    };
    const { query } = createEngineFixture(files, 'a.ctm');
    const [{ word, confidence, rawScoreName }] = query('getLowConfidenceWords').words;
    assert.deepEqual([word, confidence, rawScoreName], ['cat', 0.25, 'decoder confidence']);
    assert.match(query('getFindings').problems[0].message, /Nothing is predicted.*damaged\.json/);
  });

  it("flags a loop and text on silence, and gives Whisper's segment features", () => {
    const createSegment = (start: number, text: string, noSpeechProbability: number) => ({
      start,
      end: start + 1,
      text,
      avg_logprob: -0.8,
      no_speech_prob: noSpeechProbability,
      compression_ratio: 1.2,
    });
    const segments = [
      createSegment(0, 'go on and on '.repeat(5), 0.1),
      createSegment(1, 'Bye now.', 0.9),
    ];
    const text = JSON.stringify({ segments });
    const { query } = createEngineFixture({ 'talk.json': text }, 'talk.json');
    assert.deepEqual(
      query('getFindings').flaggedRuns.map(({ label, wordCount }) => [label, wordCount]),
      [
        ['repetition loop', 16],
        ['likely text on silence', 2],
      ],
    );
    const { segmentFeatures } = query('getWordEvidence', [
      { line: 1, column: text.indexOf('Bye') + 1 },
    ])!;
    assert.deepEqual(segmentFeatures[1], ['no_speech_prob', 0.9]);
  });
});

describe('a cancelled task', () => {
  it('writes nothing, however late the request comes', () => {
    const files = {
      'ref.txt': 'u1 the cat sat\n',
      'a.txt': 'u1 the hat sat\n',
      'b.txt': 'u1 the cat sat\n',
    };
    const { resolvePath } = createEngineFixture(files, 'a.txt');
    const request = { path: resolvePath('a.txt'), choice: {}, settings: {} };
    const stopFlag = new Int32Array(1);
    const fusionRequest = {
      output: resolvePath('fused.txt'),
      get nbest() {
        stopFlag[0] = 1;
        return false;
      },
    };
    const engine = createEngine({ reportProgress: () => undefined });
    assert.throws(
      () =>
        engine.query({ id: 0, stopFlag }, request, 'runCommand', ['fuseSystems', fusionRequest]),
      /Cancelled/,
    );
    assert.ok(!existsSync(resolvePath('fused.txt')));
  });
});
