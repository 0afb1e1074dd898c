import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { resolvePlan } from '../../src/core/inputs/plan.ts';
import { computeScoreResult } from '../../src/core/metrics/scoreResult.ts';
import { createEvaluation } from '../../src/core/session/createEvaluation.ts';
import { AlignmentRowCells } from '../../src/core/views/report/browsing/alignmentRowCells.ts';
import { createAlignmentLayout } from '../../src/core/views/report/live/alignmentLayout.ts';
import { computeEditDistance } from '../support/editDistance.ts';
import { InMemoryFileSystem } from '../support/inMemoryFileSystem.ts';

const UTTERANCE_COUNT = 3;
const arbitraryFile = fc.array(fc.array(fc.constantFrom('go', 'on', 'now'), { maxLength: 4 }), {
  minLength: UTTERANCE_COUNT,
  maxLength: UTTERANCE_COUNT,
});
const formatFile = (utterances: string[][]) =>
  utterances.map((words, index) => `utt_${index} ${words.join(' ')}\n`).join('');

function evaluate(referenceTexts: string[], systemTexts: string[], format = 'kaldi') {
  const references = referenceTexts.map((_, index) => `ref${index}`);
  const systems = systemTexts.map((_, index) => `hyp${index}`);
  const texts = [...referenceTexts, ...systemTexts];
  const files = Object.fromEntries([...references, ...systems].map((name, n) => [name, texts[n]]));
  const settings = { format, refFormat: format };
  return createEvaluation(
    resolvePlan(new InMemoryFileSystem(files), { references, systems, settings }),
  );
}

function listDisplayedReference(evaluation, utterance: number) {
  const [row] = createAlignmentLayout(evaluation, utterance, 'quick').rows;
  return new AlignmentRowCells(row, []).positions.flatMap((position) => row.tokens[position] ?? []);
}

describe('several references', () => {
  it('give each system the first of those with the fewest errors, in every result', async () => {
    const property = fc.property(
      fc.array(arbitraryFile, { minLength: 2, maxLength: 4 }),
      fc.array(arbitraryFile, { minLength: 1, maxLength: 2 }),
      (references, systems) => {
        const evaluation = evaluate(references.map(formatFile), systems.map(formatFile));
        const result = computeScoreResult(evaluation, { details: true, kinds: true });
        systems.forEach((system, systemIndex) => {
          const { utterances, kinds, errors } = result.systems[systemIndex];
          assert.equal(
            kinds!.reduce((sum, kind) => sum + kind.errors, 0),
            errors,
          );
          system.forEach((words, utterance) => {
            const distances = references.map((file) => computeEditDistance(file[utterance], words));
            const expected = references[distances.indexOf(Math.min(...distances))][utterance];
            const { errors: actualErrors, alignment } = utterances![utterance];
            assert.equal(actualErrors, Math.min(...distances));
            assert.deepEqual(
              alignment.flatMap(({ referenceWord }) => referenceWord?.text ?? []),
              expected,
            );
            if (systems.length === 1) {
              assert.deepEqual(listDisplayedReference(evaluation, utterance), expected);
            }
          });
        });
      },
    );
    await fc.assert(property, { seed: 17, numRuns: 150 });
  });

  it('may have alternations, of which the report shows the chosen branch', () => {
    const references = ['stop it now (u1)\n', '{ um / @ } go { on / in } now (u1)\n'];
    const evaluation = evaluate(references, ['go in now (u1)\n', 'go in now (u1)\n'], 'trn');
    assert.equal(computeScoreResult(evaluation).systems[0].errors, 0);
    assert.deepEqual(listDisplayedReference(evaluation, 0), ['go', 'in', 'now']);
  });

  it('are refused by a metric that needs one', () => {
    const evaluation = evaluate(['u1 Go on.\n', 'u1 Go in.\n'], ['u1 go on\n']);
    const score = () => computeScoreResult(evaluation, { metrics: ['punctuation'] });
    assert.throws(score, /punctuation needs a single reference/);
  });
});
