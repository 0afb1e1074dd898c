import assert from 'node:assert/strict';
import { summarizeEnsemble } from '../../../src/core/fusion/ensembleSummary.ts';
import { trainFusion } from '../../../src/core/fusion/training/trainFusion.ts';
import { createEvaluation } from '../../../src/core/session/createEvaluation.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { createSyntheticSpeech, formatSentences } from '../../support/syntheticSpeech.ts';

/** Two systems share a systematic error, which no reference-free vote can correct. */
function createCorpus(seed: number, count: number) {
  const { said: referenceTokens, misheard } = createSyntheticSpeech(seed, count);
  const withSystematicError = (sentences: Int32Array[]) =>
    sentences.map((tokens) => tokens.map((token) => (token < 44 ? token + 1000 : token)));
  return {
    'ref.txt': formatSentences(referenceTokens),
    'a.txt': formatSentences(withSystematicError(misheard(0.1))),
    'b.txt': formatSentences(withSystematicError(misheard(0.1))),
    'c.txt': formatSentences(misheard(0.15)),
  };
}

describe('training a fusion model', function () {
  this.timeout(60_000);
  const training = createCorpus(1, 200);
  const unseen = createCorpus(2, 100);
  const systems = ['a.txt', 'b.txt', 'c.txt'];
  let trained;
  before(() => (trained = trainFusion(createTestEvaluation(training))));

  function countFusedErrors(options, files = unseen) {
    const settings = { systems, fusionModel: 'model.json', ...options };
    return summarizeEnsemble(
      createTestEvaluation({ ...files, 'model.json': trained.model }, settings).ensemble,
    ).fused.errors;
  }

  it('learns a systematic error and generalises to new data', () => {
    const { heldOut, frequency, builtIn, oracle } = trained.summary;
    assert.ok(
      oracle.errors <= heldOut.errors &&
        heldOut.errors < builtIn.errors &&
        heldOut.errors < frequency.errors / 2,
    );
    assert.ok(
      countFusedErrors({}) < countFusedErrors({ method: 'frequency', fusionModel: undefined }) / 2,
    );
  });

  it('reports the error counts that fusing gives', () => {
    const { builtIn, frequency } = trained.summary;
    assert.equal(builtIn.errors, countFusedErrors({ fusionModel: undefined }, training));
    assert.equal(
      frequency.errors,
      countFusedErrors({ method: 'frequency', fusionModel: undefined }, training),
    );
  });

  it('cannot predict held-out references that match one of two systems at random', () => {
    const { said: referenceTokens, misheard } = createSyntheticSpeech(3, 300);
    const other = misheard(1);
    const mixed = referenceTokens.map((tokens, index) =>
      tokens.map((token, tokenIndex) => (tokenIndex % 2 ? token : (other[index][tokenIndex] ?? 4))),
    );
    const ref = referenceTokens.map((tokens, index) =>
      (other[index][0] ?? 0) % 2 ? tokens : mixed[index],
    );
    const a = referenceTokens.map((tokens, index) => (tokens[1] % 2 ? tokens : mixed[index]));
    const b = referenceTokens.map((tokens, index) => (tokens[1] % 2 ? mixed[index] : tokens));
    const files = {
      'ref.txt': formatSentences(ref),
      'a.txt': formatSentences(a),
      'b.txt': formatSentences(b),
    };
    const { heldOut, bestSystem } = trainFusion(createTestEvaluation(files)).summary;
    assert.ok(heldOut.errors > 0.8 * bestSystem.errors, `${heldOut.errors} ${bestSystem.errors}`);
  });

  it('never saves a model that cross-validates worse than the built-in one', () => {
    // With independent random errors there is nothing to learn beyond the vote.
    const summaries = [4, 5, 6].map((seed) => {
      const { said, misheard } = createSyntheticSpeech(seed, 50);
      const entries = systems.map((name) => [name, formatSentences(misheard(0.12))]);
      const files = { 'ref.txt': formatSentences(said), ...Object.fromEntries(entries) };
      const { model, summary } = trainFusion(createTestEvaluation(files));
      assert.ok(summary.heldOut.errors <= summary.builtIn.errors);
      if (summary.trainedPasses === 0) {
        const settings = { systems, fusionModel: 'model.json' };
        const { ensemble } = createTestEvaluation({ ...files, 'model.json': model }, settings);
        assert.equal(summarizeEnsemble(ensemble).fused.errors, summary.builtIn.errors);
      }
      return summary;
    });
    assert.ok(summaries.some(({ trainedPasses }) => trainedPasses === 0));
  });

  it('gives the same model for the same seed, in any order of the systems', () => {
    assert.equal(
      trainFusion(createTestEvaluation(training, { systems: systems.toReversed() })).model,
      trained.model,
    );
    assert.notEqual(trainFusion(createTestEvaluation(training, { seed: 2 })).model, trained.model);
  });

  it('matches systems by name', () => {
    assert.equal(countFusedErrors({ systems: systems.toReversed() }), countFusedErrors({}));
    const renamed = { ...unseen, 'd.txt': unseen['c.txt'] };
    assert.throws(
      () => countFusedErrors({ systems: ['a.txt', 'b.txt', 'd.txt'] }, renamed),
      /Missing here: c\. Unknown to it: d\./,
    );
  });

  it('rejects a different normalisation', () => {
    assert.throws(
      () => countFusedErrors({ normalize: 'none' }),
      /trained with --normalize basic, but this run has --normalize none/,
    );
  });

  it('rejects a model with an unknown feature', () => {
    for (const name of ['votesLead', 'weightWithin3']) {
      const files = { ...unseen, 'model.json': trained.model.replace(`"${name}"`, '"unknown"') };
      const settings = { systems, fusionModel: 'model.json' };
      assert.throws(
        () => summarizeEnsemble(createTestEvaluation(files, settings).ensemble!),
        /cues\.\d+": Unknown feature "unknown"/,
      );
    }
  });

  it('rejects too little data', () => {
    assert.throws(
      () => trainFusion(createTestEvaluation(createCorpus(1, 5))),
      /Too little data: the hypotheses disagree in \d+ slots/,
    );
    assert.throws(
      () => trainFusion(createTestEvaluation(createCorpus(1, 1))),
      /at least 2 recordings/,
    );
  });

  it('can be cancelled while it grows trees', () => {
    const report = (task: string) => assert.ok(!task.startsWith('Learning'), 'cancelled');
    assert.throws(
      () =>
        trainFusion(
          createEvaluation(createTestEvaluation(training).plan, { progress: { report } }),
        ),
      /cancelled/,
    );
  });
});
