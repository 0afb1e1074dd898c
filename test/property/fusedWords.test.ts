import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { createFusedTranscript } from '../../src/core/fusion/output/fusedTranscript.ts';
import { createTestEvaluation } from '../support/createTestEvaluation.ts';
import { fuseToLines } from '../support/fuseToLines.ts';

const WORDS =
  "a A The the THE well-known Well known, known. don't Don’t <unk> 3.5 -- 你好 好。 ok你".split(
    ' ',
  );
const sentence = fc
  .array(fc.constantFrom(...WORDS), { maxLength: 8 })
  .map((words) => words.join(' '));
const systems = fc.array(sentence, { minLength: 2, maxLength: 5 });
const runOptions = { seed: 5, numRuns: 300 };

function createFiles(sentences) {
  return Object.fromEntries(sentences.map((text, index) => [`s${index}.txt`, `utt1 ${text}`]));
}

describe('the written words of a fusion', () => {
  for (const unit of ['word', 'char', 'mixed']) {
    const settings = { unit, format: 'kaldi', method: 'frequency' };

    it(`normalise to the fused ${unit} tokens`, async () => {
      const property = fc.property(systems, (sentences) => {
        const evaluation = createTestEvaluation(createFiles(sentences), settings);
        const fusedTokens = Array.from(
          evaluation.ensemble.getFusedTokens(0),
          (token) => evaluation.vocabulary.words[token],
        );
        const written = createFusedTranscript(evaluation)[0].words.map(({ spelling }) => spelling);
        const reanalysis = createTestEvaluation(createFiles([written.join(' ')]), settings);
        const rereadTokens = Array.from(
          reanalysis.systems[0].tokenized.tokens,
          (token) => reanalysis.vocabulary.words[token],
        );
        // By character, an apostrophe that ends up beside a space is no longer inside a word.
        const filterComparable = (tokens) =>
          tokens.filter((token) => unit === 'word' || !/^['.]$/.test(token));
        assert.deepEqual(filterComparable(rereadTokens), filterComparable(fusedTokens));
      });
      await fc.assert(property, runOptions);
    });

    it(`are the same by ${unit} in any order of the systems`, async () => {
      const property = fc.property(systems, (sentences) => {
        const files = createFiles(sentences);
        const reversed = Object.fromEntries(Object.entries(files).reverse());
        assert.deepEqual(fuseToLines(reversed, settings), fuseToLines(files, settings));
      });
      await fc.assert(property, runOptions);
    });
  }
});
