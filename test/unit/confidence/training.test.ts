import assert from 'node:assert/strict';
import { annotate } from '../../../src/core/confidence/prediction/annotation.ts';
import { getPrediction } from '../../../src/core/confidence/prediction/prediction.ts';
import { parseCauseRule } from '../../../src/core/confidence/training/causeRules.ts';
import { trainConfidence } from '../../../src/core/confidence/training/trainConfidence.ts';
import { computeConfidenceMetrics } from '../../../src/core/numeric/confidenceMetrics.ts';
import { createEvaluation } from '../../../src/core/session/createEvaluation.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { createSyntheticDecodes } from './syntheticDecodes.ts';

const systems = ['a.ctm', 'b.txt', 'c.txt'];
const settings = { systems, lexicon: 'lexicon.txt', conditions: 'conditions.tsv' };
const farRule = parseCauseRule('far:place!=near')!;
const heldOutFiles = createSyntheticDecodes(2);

const trainModel = (options = {}, files = createSyntheticDecodes(1)) =>
  trainConfidence(createTestEvaluation(files, settings), { causes: [farRule], ...options });
const createEvaluationWithModel = (
  model: string,
  files = heldOutFiles,
  selectedSystems = systems,
) =>
  createTestEvaluation(
    { ...files, 'model.json': model },
    { systems: selectedSystems, confidenceModel: 'model.json' },
  );

describe('training a confidence model', function () {
  this.timeout(120_000);
  let model: string;
  before(() => (model = trainModel().text));

  for (const [recipe, joint] of [
    ['stacked', 'jnt'],
    ['paper', 'jnt'],
    ['maxent', 'sep'],
  ]) {
    it(`learns correctness and causes that hold on new data: ${recipe}, ${joint}`, () => {
      const text = recipe === 'stacked' ? model : trainModel({ recipe, joint, force: true }).text;
      const { entries } = annotate(createEvaluationWithModel(text), { explain: true });
      const referenceWords = heldOutFiles['ref.txt']
        .split('\n')
        .map((line) => line.split(' ').slice(1));
      const words = [...entries].flatMap(({ words }, utterance) =>
        words.map((word, index) => ({
          ...word,
          referenceWord: referenceWords[utterance][index],
          utterance,
        })),
      );
      const computeAuc = (getScore, getLabel) =>
        computeConfidenceMetrics(
          words.map(getScore),
          words.map((word) => Number(getLabel(word))),
        ).auc!;
      const createCauseGetter = (name: string) => (word) =>
        word.prediction.causes.find((candidate) => candidate.name === name).probability;
      assert.ok(
        computeAuc(
          (word) => word.prediction.confidence,
          (word) => word.spelling === word.referenceWord,
        ) > 0.95,
      );
      assert.ok(
        computeAuc(createCauseGetter('oov'), (word) => word.referenceWord === 'zebra') > 0.95,
      );
      assert.ok(computeAuc(createCauseGetter('far'), (word) => word.utterance % 2) > 0.95);
      assert.ok(words.every(({ topFeatures }) => topFeatures!.length > 0));
    });
  }

  it('is repeatable, and compares the three modes by speaker', () => {
    const { text, summary } = trainModel();
    assert.equal(text, model);
    assert.deepEqual([summary.groupedBy, summary.groupCount], ['speaker', 16]);
    assert.deepEqual(
      summary.targets.map(({ name }) => name),
      ['correct', 'oov', 'far'],
    );
    const [{ nce }] = summary.targets[0].modes;
    assert.ok(nce! > summary.baseline!.nce! && nce! > summary.builtIn!.nce!);
    const [, ...others] = summary.targets[2].modes;
    assert.ok(others.length === 2 && others.every(({ p }) => p! > 0 && p! <= 1));
  });

  it('gives the same confidences with and without causes', () => {
    const evaluation = createTestEvaluation(createSyntheticDecodes(1), { systems });
    const [withCauses, withoutCauses] = [model, trainConfidence(evaluation).text].map((text) => {
      const prediction = getPrediction(createEvaluationWithModel(text), 0);
      return [0, 1, 2, 3].map((utterance) => prediction.getConfidences(utterance));
    });
    assert.deepEqual(withCauses, withoutCauses);
  });

  it('learns more than four causes, but none from one recording', () => {
    const files = createSyntheticDecodes(1);
    const rows = Array.from({ length: 160 }, (_, index) => `u${index}\tr${index % 6}\tt${index}\n`);
    files['conditions.tsv'] = `utt\troom\ttake\n${rows.join('')}`;
    const causes = [0, 1, 2, 3, 4, 5].map((room) => parseCauseRule(`room${room}:room=r${room}`));
    const { summary } = trainModel({ causes, recipe: 'maxent' }, files);
    assert.deepEqual(
      summary.targets.slice(2).map(({ name }) => name),
      causes.map(({ name }) => name),
    );
    assert.throws(
      () => trainModel({ causes: [parseCauseRule('odd:take=t7')] }, files),
      /"odd" needs at least 3 recordings that have it; found 1/,
    );
  });

  it('matches the other systems by name, in any order', () => {
    const swapped = createEvaluationWithModel(model, heldOutFiles, ['a.ctm', 'c.txt', 'b.txt']);
    assert.deepEqual(
      getPrediction(swapped, 0).getConfidences(3),
      getPrediction(createEvaluationWithModel(model), 0).getConfidences(3),
    );
  });

  it('rejects input that lacks required evidence, and names the evidence', () => {
    assert.throws(
      () => annotate(createEvaluationWithModel(model, heldOutFiles, ['a.ctm', 'b.txt'])),
      /other systems \(c\)/,
    );
    const textOnly = createEvaluationWithModel(
      model,
      { ...heldOutFiles, 'a.txt': heldOutFiles['b.txt'] },
      ['a.txt', 'b.txt', 'c.txt'],
    );
    assert.match(getPrediction(textOnly, 0).source.reason!, /decoder's confidences/);
    assert.equal(getPrediction(textOnly, 0).getWordPrediction(0, 0), undefined);
  });

  it('falls back to the built-in model for an utterance without required evidence', () => {
    const removeUtterance = (name: string) => heldOutFiles[name].replace(/^u1 .*\n/m, '');
    const prediction = getPrediction(
      createEvaluationWithModel(model, {
        ...heldOutFiles,
        'b.txt': removeUtterance('b.txt'),
        'c.txt': removeUtterance('c.txt'),
      }),
      0,
    );
    assert.deepEqual(
      [0, 1].map((utterance) => prediction.getWordPrediction(utterance, 0)!.isFallback),
      [false, true],
    );
  });

  it('rejects a model with inconsistent sizes', () => {
    const damaged = JSON.parse(model);
    damaged.model.cues.pop();
    assert.throws(() => annotate(createEvaluationWithModel(JSON.stringify(damaged))), /damaged/);
  });

  it('rejects a model with an unknown feature', () => {
    for (const name of ['text.unknown', 'text.letters@unknown', 'memory.word']) {
      const renamed = model.replace('"text.letters"', `"${name}"`);
      assert.throws(
        () => annotate(createEvaluationWithModel(renamed)),
        new RegExp(`"cues.\\d+": Unknown feature "${name}"`),
      );
    }
  });

  describe('under other text settings', () => {
    const getSource = (text: string, options, replacements = 'colour => color\n') => {
      const files = {
        ...heldOutFiles,
        'model.json': text,
        'map.tsv': replacements,
        'a.glm': ';;\nCOLOUR => COLOR\n',
      };
      const evaluation = createTestEvaluation(files, {
        systems,
        confidenceModel: 'model.json',
        ...options,
      });
      return getPrediction(evaluation, 0).source;
    };
    const optionsByFlag = {
      replacements: { replacements: 'map.tsv' },
      glm: { glm: 'a.glm' },
      tags: { tags: ['um'] },
    };

    for (const [flag, options] of Object.entries(optionsByFlag)) {
      it(`predicts nothing with --${flag} that training lacked`, () => {
        const { reason, isCalibrated } = getSource(model, options);
        assert.match(reason!, new RegExp(`trained with no --${flag}, but this run has --${flag}`));
        assert.equal(isCalibrated, false);
      });
    }

    it('compares the contents of the replacements file', () => {
      const options = optionsByFlag.replacements;
      const files = { ...createSyntheticDecodes(1), 'map.tsv': 'colour => color\n' };
      const { text } = trainConfidence(createTestEvaluation(files, { systems, ...options }), {
        recipe: 'maxent',
      });
      assert.equal(getSource(text, options).isCalibrated, true);
      assert.match(getSource(text, options, 'grey => gray\n').reason!, /--replacements/);
      assert.match(getSource(text, {}).reason!, /this run has no --replacements/);
    });

    it('runs a model that records only normalize and unit, but not as calibrated', () => {
      const stored = JSON.parse(model);
      delete stored.model.text;
      const text = JSON.stringify(stored);
      assert.equal(getSource(text, {}).isCalibrated, true);
      const { reason, isCalibrated } = getSource(text, optionsByFlag.replacements);
      assert.deepEqual([reason, isCalibrated], [undefined, false]);
      assert.match(getSource(text, { normalize: 'none' }).reason!, /--normalize basic/);
    });
  });

  it('reports insufficient data and invalid causes', () => {
    const createTrainingCall = (rule: string) => () =>
      trainModel({ causes: [parseCauseRule(rule)] });
    assert.throws(
      () => trainModel({}, createSyntheticDecodes(1, 8)),
      /Not enough training data: \d+ correct and \d+ wrong/,
    );
    assert.throws(
      createTrainingCall('french:language=fr'),
      /"french" has only one value.*holds en/,
    );
    assert.throws(
      createTrainingCall('loud:volume=high'),
      /needs a column "volume".*place, language/,
    );
    assert.equal(parseCauseRule('gender=f'), undefined);
  });

  it('can be cancelled', () => {
    const { plan } = createTestEvaluation(createSyntheticDecodes(1), { systems });
    const report = (task: string) => assert.notEqual(task, 'Training', 'cancelled');
    assert.throws(
      () => trainConfidence(createEvaluation(plan, { progress: { report } })),
      /cancelled/,
    );
  });
});

describe("training a paper's recipe", function () {
  this.timeout(120_000);

  it("keeps the built-in confidence, and the recipe's causes, if the recipe is worse", () => {
    const decodes = createSyntheticDecodes(1);
    // The recipe ignores the other systems where it has a list, and this list shows nothing.
    const listLines = decodes['b.txt'].replace(/^(\S+)(.*)$/gm, '$1-1$2\n$1-2$2 again');
    const files = {
      ...decodes,
      'ref.txt': decodes['ref.txt'].replaceAll('zebra', 'cobra'),
      'b.nbest.txt': listLines,
    };
    const options = { ...settings, systems: ['b.txt', 'a.ctm', 'c.txt'], lexicon: undefined };
    const { text, summary } = trainConfidence(createTestEvaluation(files, options), {
      recipe: 'maxent',
      causes: [farRule],
    });
    assert.ok(
      summary.builtIn.nce! > summary.targets[0].modes[0].nce!,
      JSON.stringify([summary.builtIn, summary.targets[0]]),
    );
    assert.equal(summary.savedConfidence, 'built-in');
    const [saved, builtIn] = [
      createEvaluationWithModel(text, files, options.systems),
      createTestEvaluation(files, { systems: options.systems }),
    ].map((evaluation) => getPrediction(evaluation, 0));
    assert.deepEqual(saved.getConfidences(3), builtIn.getConfidences(3));
    assert.ok(saved.getWordPrediction(3, 0)!.causes.some(({ name }) => name === 'far'));
  });
});
