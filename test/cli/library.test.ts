import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import * as library from 'misheard';
import { ROOT } from '../../scripts/project.ts';
import { createTempDirectory, runCliJson } from '../support/cli.ts';
import { computeEditDistance } from '../support/editDistance.ts';

const { InputError, openSession, scoreTranscripts, UsageError } = library;

function countErrors(options) {
  const { errors, referenceLength } = scoreTranscripts(options).systems[0];
  return [errors, referenceLength];
}

describe('scoreTranscripts', () => {
  it('returns what score --json prints for the same lines', () => {
    const reference = ['The cat sat down.', '', 'on the red mat'];
    const hypothesis = ['the hat sat down', 'um', 'on the mat'];
    const directory = createTempDirectory({
      reference: reference.join('\n'),
      hypothesis: hypothesis.join('\n'),
    });
    const expected = runCliJson(directory, 'score -r reference hypothesis --details');
    const result = JSON.parse(
      JSON.stringify(scoreTranscripts({ reference, hypothesis, details: true })),
    );
    assert.deepEqual({ ...result, inputs: undefined }, { ...expected, inputs: undefined });
  });

  it('counts the edit distance of any arrays, whatever their words look like', async () => {
    const word = fc.constantFrom('a', 'b', 'u1', '1', ';;', '#', '{', '}', '(x-1)', '"a",', '-->');
    const pair = fc.tuple(fc.array(word), fc.array(word));
    const property = fc.property(
      fc.array(pair),
      fc.constantFrom(' ', '\n', '\t'),
      (pairs, space) => {
        const [reference, hypothesis] = [0, 1].map((side) =>
          pairs.map((texts) => texts[side].join(space)),
        );
        const expected = pairs.reduce(
          (sum, [first, second]) => sum + computeEditDistance(first, second),
          0,
        );
        assert.equal(countErrors({ reference, hypothesis, normalize: 'none' })[0], expected);
      },
    );
    await fc.assert(property, { seed: 1 });
  });

  it('pairs records by id, and reports the ids that one side lacks', () => {
    const reference = { 'call 1': 'go left', b: 'stop now', c: 'wait' };
    const hypothesis = { b: 'stop now', 'call 1': 'go right', d: 'extra' };
    const { systems, problems } = scoreTranscripts({ reference, hypothesis });
    const [{ errors, missingUtterances, extraUtterances }] = systems;
    assert.deepEqual([errors, missingUtterances, extraUtterances, problems.length], [2, 1, 1, 2]);
  });

  it('applies settings', () => {
    assert.deepEqual(countErrors({ reference: 'The cat', hypothesis: 'the cat' }), [0, 2]);
    assert.deepEqual(countErrors({ reference: 'cat', hypothesis: 'cut', unit: 'char' }), [1, 3]);
    assert.deepEqual(countErrors({ reference: '', hypothesis: 'um' }), [1, 0]);
  });

  it('names what is wrong with its arguments', () => {
    for (const [options, message] of [
      [{ reference: ['a', 'b'], hypothesis: ['a'] }, /2 texts and hypothesis has 1/],
      [{ reference: ['a'], hypothesis: { u: 'a' } }, /both be records/],
      [{ reference: ['a'], hypothesis: [null] }, /hypothesis must be a string.*item 0/],
      [{ reference: new Map([['u', 'a']]), hypothesis: {} }, /reference must be/],
      [{ reference: 'a' }, /hypothesis must be/],
      [{ reference: 'a', hypothesis: 'a', normalise: 'none' }, /no setting "normalise"/],
      [{ reference: 'a', hypothesis: 'a', unit: 'letter' }, /"unit"/],
    ]) {
      assert.throws(
        () => scoreTranscripts(options),
        (error) => error instanceof UsageError && message.test(error.message),
      );
    }
  });
});

describe('openSession', () => {
  async function openFiles(files, settings = {}) {
    const directory = createTempDirectory(files);
    const [reference, ...systems] = Object.keys(files).map((name) => path.join(directory, name));
    return { reference, systems, session: await openSession({ reference, systems, ...settings }) };
  }

  it('gives the times, speakers, confidences and spelling of aligned words', async () => {
    const { session } = await openFiles({
      'ref.stm': 'call A ann 0 2 Hello, Paris.\n',
      'hyp.ctm': 'call A 0.25 0.5 hello 0.9\ncall A 1 0.5 Harris 0.4\n',
    });
    const [, pair] = session.scoreSystems({ details: true }).systems[0].utterances[0].alignment;
    assert.deepEqual([pair.referenceWord.text, pair.referenceWord.speaker], ['Paris.', 'ann']);
    assert.deepEqual(JSON.parse(JSON.stringify(pair.hypothesisWord)), {
      text: 'Harris',
      beginSeconds: 1,
      endSeconds: 1.5,
      confidence: 0.4,
    });
  });

  it('follows changes to the files, and keeps the settings of a call to that call', async () => {
    const { session, systems } = await openFiles({
      'ref.txt': 'u1 Go on\n',
      'a.txt': 'u1 go on\n',
    });
    const getErrors = (options?) => session.scoreSystems(options).systems[0].errors;
    assert.deepEqual([getErrors({ settings: { normalize: 'none' } }), getErrors()], [1, 0]);
    writeFileSync(systems[0], 'u1 no\n');
    assert.equal(getErrors(), 2);
  });

  it('rejects files that cannot be used, and never replaces an input', async () => {
    await assert.rejects(openFiles({ 'ref.txt': 'u1 a\nu1 b\n', 'a.txt': 'u1 a\n' }), InputError);
    const files = { 'ref.txt': 'u1 go\n', 'a.txt': 'u1 go\n', 'b.txt': 'u1 no\n' };
    const { session, reference } = await openFiles(files);
    assert.throws(() => session.fuseSystems({ output: reference }), /one of the inputs/);
  });
});

describe('the library', () => {
  it('exports only what its manual documents', () => {
    const manual = readFileSync(path.join(ROOT, 'docs/reference/library.md'), 'utf8');
    const names = Object.keys(library.default);
    assert.deepEqual(names.sort(), [
      'InputError',
      'UsageError',
      'openSession',
      'runBenchmark',
      'scoreTranscripts',
    ]);
    assert.ok(names.every((name) => manual.includes(`\`${name}`)));
  });
});
