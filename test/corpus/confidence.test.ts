import assert from 'node:assert/strict';
import { evaluateFiles } from '../../scripts/evaluateFiles.ts';
import { getPrediction } from '../../src/core/confidence/prediction/prediction.ts';
import { createLabelledSegments } from '../../src/core/confidence/training/labelledSegments.ts';
import { computeConfidenceMetrics } from '../../src/core/numeric/confidenceMetrics.ts';
import { sum } from '../../src/core/numeric/vectors.ts';
import { createTempDirectory, runCliJson } from '../support/cli.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

/** Runs `annotate`, and returns the result of `score` on the confidences that it writes. */
function annotateAndScore(part: string, systems: string[], flags: string[] = []) {
  const directory = createTempDirectory();
  const paths = systems.map((name) => getSharedDataPath(part, name));
  runCliJson(directory, ['annotate', ...paths, ...flags, '-o', 'out.ctm']);
  return runCliJson(directory, ['score', '--ref', getSharedDataPath(part, 'ref.txt'), 'out.ctm'])
    .systems[0];
}

function measureWhisper(systems: string[]) {
  const evaluation = evaluateFiles({
    reference: getSharedDataPath('causes/test', 'ref.txt'),
    systems: systems.map((name) => getSharedDataPath('causes/test', name)),
  });
  const { tokenized, confidence } = evaluation.systems[0];
  const [own, predicted] = [confidence, getPrediction(evaluation, 0)].map((source) =>
    evaluation.utteranceIds.flatMap((_, utterance) => [...source.getConfidences(utterance)]),
  );
  const isCorrect = createLabelledSegments(evaluation, 0, tokenized)
    .flatMap(({ words }) => words)
    .map(({ isWrong }) => Number(!isWrong));
  const computeErrorRate = (values: number[]) => 1 - sum(values) / values.length;
  return {
    own: computeConfidenceMetrics(own, isCorrect).nce,
    predicted: computeConfidenceMetrics(predicted, isCorrect).nce,
    errorRates: { actual: computeErrorRate(isCorrect), predicted: computeErrorRate(predicted) },
  };
}

describeWithData('confidence on public corpora', function () {
  this.timeout(300_000);

  it('meets the NCE and EER targets with the built-in model on an unseen recogniser', () => {
    const { nce, eer, errors } = annotateAndScore('librispeech/test-clean', [
      'rnnt.txt',
      'espnet.txt',
      'rnnt-lm.txt',
    ]);
    const [reference, original] = ['ref.txt', 'rnnt.txt'].map((name) =>
      getSharedDataPath('librispeech/test-clean', name),
    );
    assert.equal(
      errors,
      runCliJson(createTempDirectory(), ['score', '--ref', reference, original]).systems[0].errors,
    );
    assert.ok(nce >= 0.33 && eer <= 0.21, `NCE ${nce}, EER ${eer}`);
  });

  for (const systems of [['whisper-small'], ['whisper-base', 'whisper-tiny']]) {
    it(`beats Whisper's probabilities, and estimates the error count: ${systems}`, () => {
      const { own, predicted, errorRates } = measureWhisper(systems);
      assert.ok(predicted > own + 0.15, `NCE ${predicted} against ${own}`);
      assert.ok(
        Math.abs(errorRates.predicted / errorRates.actual - 1) < 0.2,
        JSON.stringify(errorRates),
      );
    });
  }

  it('is better when trained on AN4, even without its audio', () => {
    const systems = ['m2.ctm', 'm1.ctm', 'm3.ctm'];
    const directory = createTempDirectory();
    const [reference, ...paths] = ['ref.txt', ...systems].map((name) =>
      getSharedDataPath('an4/train', name),
    );
    runCliJson(directory, [
      'train',
      'confidence',
      '--ref',
      reference,
      ...paths,
      '-o',
      'model.json',
    ]);
    const { nce, eer } = annotateAndScore('an4/test', systems, [
      '--model',
      `${directory}/model.json`,
    ]);
    assert.ok(nce >= 0.37 && eer <= 0.195, `NCE ${nce}, EER ${eer}`);
  });
});
