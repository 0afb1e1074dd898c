import assert from 'node:assert/strict';
import { ResultCache } from '../../../src/core/base/resultCache.ts';
import { annotate } from '../../../src/core/confidence/prediction/annotation.ts';
import { selectModel } from '../../../src/core/confidence/training/selectModel.ts';
import { createGroupedFolds } from '../../../src/core/learning/folds.ts';
import { trainLinearCorrection } from '../../../src/core/learning/linearCorrection.ts';
import { computeConfidenceMetrics } from '../../../src/core/numeric/confidenceMetrics.ts';
import { createSeededRandom } from '../../../src/core/numeric/random.ts';
import { sigmoid } from '../../../src/core/numeric/vectors.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { createSyntheticDecodes } from './syntheticDecodes.ts';

describe('a linear correction', () => {
  it('recovers the weights that generated the labels', () => {
    const random = createSeededRandom(1);
    const values = Float32Array.from({ length: 8000 }, () => 4 * random() - 2);
    const priorScores = Float64Array.from(values, () => 2 * random() - 1);
    const labels = Uint8Array.from(values, (value, row) =>
      Number(random() < sigmoid(priorScores[row] + 0.8 * value - 1)),
    );
    const folds = createGroupedFolds([...labels.keys()]);
    const { weights } = trainLinearCorrection({ names: ['x'], values, priorScores }, labels, folds);
    assert.ok(Math.abs(weights[0] - 0.8) < 0.1 && Math.abs(weights[1] + 1) < 0.1, String(weights));
  });
});

describe('annotating with adapt', () => {
  const files = createSyntheticDecodes(1, 300);
  const referenceLines = files['ref.txt'].trimEnd().split('\n');
  const labelledCount = 60;
  const annotateFiles = (adapt: boolean) =>
    annotate(
      createTestEvaluation(
        { ...files, 'ref.txt': referenceLines.slice(0, labelledCount).join('\n') },
        { systems: ['a.ctm', 'b.txt', 'c.txt'], adapt },
      ),
    );
  const computeUnlabelledNce = ({ entries }) => {
    const words = [...entries].slice(labelledCount).flatMap((entry) => entry.words);
    const referenceWords = referenceLines
      .slice(labelledCount)
      .flatMap((line) => line.split(' ').slice(1));
    return computeConfidenceMetrics(
      words.map(({ confidence }) => confidence),
      words.map(({ spelling }, index) => Number(spelling === referenceWords[index])),
    ).nce;
  };

  it('improves the confidences of the utterances without a reference', () => {
    const [original, adapted] = [false, true].map(annotateFiles);
    assert.equal(original.source.adaptation, undefined);
    assert.equal(adapted.source.adaptation.utteranceCount, labelledCount);
    assert.ok(computeUnlabelledNce(adapted) > computeUnlabelledNce(original) + 0.02);
  });

  it('keeps the causes a partition of the error probability', () => {
    const [{ words }] = annotateFiles(true).entries;
    for (const { confidence, causes, noKnownCause } of words.map(({ prediction }) => prediction)) {
      const total = causes.reduce((sum, { withWrong }) => sum + withWrong, noKnownCause);
      assert.ok(Math.abs(total + confidence - 1) < 1e-6);
    }
  });
});

describe('selecting the model to save', () => {
  const wrong = Uint8Array.of(1, 0, 0, 1, 0, 0);
  const builtInModel = { architecture: 'built-in', stages: [], cache: new ResultCache() };
  /** Each argument is the probability that a source gives to every word's true label. */
  const selectAmong = (trained: number, builtIn: number, decoder: number, force = false) => {
    const toWrong = (accuracy) =>
      Float64Array.from(wrong, (label) => (label ? accuracy : 1 - accuracy));
    const builtInScores = toWrong(builtIn).map((value) => Math.log(value / (1 - value)));
    const collected = {
      examples: { targets: [wrong] },
      baseline: toWrong(decoder).map((value) => 1 - value),
      baselineName: 'decoder confidence',
    };
    const model = { architecture: 'trained', requiredEvidence: [] };
    return selectModel(
      { model, collected, trained: { heldOutWrong: toWrong(trained) } },
      builtInModel,
      builtInScores,
      force,
    );
  };

  it('keeps the better of the trained and built-in models', () => {
    assert.equal(selectAmong(0.9, 0.8, 0.7).model.architecture, 'trained');
    const { model, savedConfidence } = selectAmong(0.6, 0.8, 0.7);
    assert.deepEqual([model.architecture, savedConfidence], ['built-in', 'built-in']);
  });

  it('keeps the trained model with force', () => {
    assert.equal(selectAmong(0.6, 0.8, 0.9, true).model.architecture, 'trained');
  });

  it("refuses if the decoder's confidence is better than both", () => {
    assert.throws(() => selectAmong(0.7, 0.8, 0.9), /decoder confidence .* No model was saved/);
  });
});
