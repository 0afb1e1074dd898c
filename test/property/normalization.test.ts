import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { normalizeBasic } from '../../src/core/text/basicNormalization.ts';
import {
  normalizeLines,
  formatUtterances,
  analyzeReferenceLines,
} from '../support/normalizeLines.ts';

const RUN_OPTIONS = { seed: 3, numRuns: 300 };

const SMALL = `one two three four five six seven eight nine ten eleven twelve thirteen fourteen
  fifteen sixteen seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const SCALES = { billion: 1e9, million: 1e6, thousand: 1e3, hundred: 100 };

/** Spells a number in full, independently of the code under test. */
function spellNumber(value: number, conjunction: string): string {
  for (const [name, scale] of Object.entries(SCALES)) {
    if (value >= scale) {
      const rest = value % scale;
      const tail =
        rest === 0 ? '' : ` ${rest < 100 ? conjunction : ''}${spellNumber(rest, conjunction)}`;
      return `${spellNumber(Math.floor(value / scale), conjunction)} ${name}${tail}`;
    }
  }
  const units = value % 10 === 0 ? '' : `-${SMALL[(value % 10) - 1]}`;
  return value < 20 ? SMALL[value - 1] : TENS[Math.floor(value / 10) - 2] + units;
}

const group = fc.oneof(fc.constant(0), fc.nat(20), fc.nat(999));
const number = fc
  .array(group, { minLength: 1, maxLength: 4 })
  .map((groups) => groups.reduce((sum, groupValue) => 1000 * sum + groupValue))
  .filter((value) => value > 1);

const EDGE_CASE_WORDS = `a and point oh one twenty hundred million first $ $5 2.50 1,250 10% dollars cents half
  minus double it's been 's um u s (so) (one) th- [long tag] <unk> ... well-known 水 {a/one} {um/@}`;
const word = fc.oneof(
  { weight: 9, arbitrary: fc.constantFrom(...EDGE_CASE_WORDS.split(/\s+/)) },
  { weight: 1, arbitrary: fc.stringMatching(/^[a-z0-9$%.,:'-]{1,8}$/) },
);
const lines = fc.array(
  fc.array(word).map((words) => `x ${words.join(' ')}`),
  { minLength: 1, maxLength: 4 },
);
const GLM = ';;\n[A AND] => [{X / Y Z}] / [ ] __ [ ]\n[ ONE ] => [ ]\n[Y H] => YH\nUM =>';
const settings = fc.record({
  normalize: fc.constantFrom('none', 'nist', 'basic', 'english', 'whisper'),
  unit: fc.constantFrom('word', 'char', 'mixed'),
  countSpaces: fc.boolean(),
  optionalWords: fc.boolean(),
  fragments: fc.boolean(),
  glm: fc.constantFrom(undefined, 'my.glm'),
  files: fc.constant({ 'my.glm': GLM }),
});

describe('normalisation, for any input', () => {
  for (const normalize of ['english', 'whisper']) {
    it(`reads a spelled number as its digits under ${normalize}`, async () => {
      const property = fc.property(number, (value) => {
        const forms = [
          `${value}`,
          value.toLocaleString('en-US'),
          spellNumber(value, ''),
          spellNumber(value, 'and '),
        ];
        const results = normalizeLines(
          forms.map((form) => `some ${form} cats`),
          { normalize },
        );
        assert.equal(new Set(results).size, 1, results.join('\n'));
      });
      await fc.assert(property, RUN_OPTIONS);
    });
  }

  it('never normalises two numbers to the same text under english', async () => {
    const values = [
      ...Array(12_000).keys(),
      ...(await fc.sample(number, { ...RUN_OPTIONS, numRuns: 5000 })),
    ];
    const distinct = [...new Set(values)].map(String);
    assert.equal(new Set(normalizeLines(distinct, { normalize: 'english' })).size, distinct.length);
  });

  it('is idempotent on numbers under english', async () => {
    const digits = (await fc.sample(number, { ...RUN_OPTIONS, numRuns: 5000 })).map(String);
    const once = normalizeLines(digits, { normalize: 'english' });
    assert.deepEqual(normalizeLines(once, { normalize: 'english' }), once);
  });

  it('is idempotent under basic, in any script and Unicode form', async () => {
    const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      const once = normalizeBasic(text);
      assert.deepEqual(once.flatMap(normalizeBasic), once);
      assert.deepEqual(normalizeBasic(text.normalize('NFD')), once);
    });
    await fc.assert(property, { ...RUN_OPTIONS, numRuns: 3000 });
  });

  it('maps tokens to source words in order, within the same utterance', async () => {
    const property = fc.property(lines, settings, (texts, inputSettings) => {
      const {
        offsets,
        words,
        lastWords = words,
        transcript,
      } = analyzeReferenceLines(texts, inputSettings).reference;
      const { wordOffsets } = transcript.entries;
      texts.forEach((_, utterance) => {
        let previous = wordOffsets[utterance];
        for (let token = offsets[utterance]; token < offsets[utterance + 1]; token++) {
          assert.ok(previous <= words[token] && words[token] <= lastWords[token]);
          assert.ok(lastWords[token] < wordOffsets[utterance + 1]);
          previous = words[token];
        }
      });
    });
    await fc.assert(property, RUN_OPTIONS);
  });

  it('gives an utterance the same tokens alone as among others', async () => {
    const property = fc.property(lines, settings, (texts, inputSettings) => {
      const { reference, vocabulary } = analyzeReferenceLines(texts, inputSettings);
      const separateResults = texts.flatMap((text) => normalizeLines([text], inputSettings));
      assert.deepEqual(formatUtterances(reference, vocabulary), separateResults);
    });
    await fc.assert(property, { ...RUN_OPTIONS, numRuns: 100 });
  });
});
