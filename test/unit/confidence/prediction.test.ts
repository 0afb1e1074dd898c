import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { annotate } from '../../../src/core/confidence/prediction/annotation.ts';
import { getPrediction } from '../../../src/core/confidence/prediction/prediction.ts';
import { getModelConfidence } from '../../../src/core/confidence/prediction/predictor.ts';
import { selectConfidence } from '../../../src/core/confidence/selectedConfidence.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { createSyntheticDecodes } from './syntheticDecodes.ts';

const BUILT_IN_MODEL_TEXT = readFileSync('media/models/confidence.json', 'utf8');

const SYSTEMS = {
  'a.txt': 'u1 we sold the whole company\nu2 thank you all for joining\nu3 revenue grew again\n',
  'b.txt': 'u1 we sold the old company\nu2 thank you all for joining\nu3 revenue grew again\n',
  'c.txt': 'u1 we sold the old company\nu2 thank you all for joining\nu3 revenue drew again\n',
};

const getFlaggedWords = (files: Record<string, string>) =>
  [...annotate(createTestEvaluation(files)).entries]
    .flatMap(({ words }) => words)
    .filter(({ flags }) => flags.length > 0)
    .map(({ spelling, flags }) => `${spelling}:${flags}`);

describe('the displayed confidence', () => {
  const CTM = 'u1 1 0.1 0.2 thank 0.75\nu1 1 0.3 0.2 you 0.25\n';

  it('is the prediction, if there is one', () => {
    const { confidence, problem } = selectConfidence(createTestEvaluation({ 'a.ctm': CTM }));
    assert.equal(confidence.isPredicted, true);
    assert.equal(problem, undefined);
  });

  for (const [description, modelText, settings, expectedMessage] of [
    ['damaged', '{', {}, /model/],
    ['trained with other settings', BUILT_IN_MODEL_TEXT, { normalize: 'none' }, /--normalize/],
  ]) {
    it(`is the raw score, with a warning, if the user's model is ${description}`, () => {
      const evaluation = createTestEvaluation(
        { 'a.ctm': CTM, 'model.json': modelText },
        { systems: ['a.ctm'], confidenceModel: 'model.json', ...settings },
      );
      const { confidence, problem, prediction } = selectConfidence(evaluation);
      assert.equal(confidence.isPredicted, false);
      assert.deepEqual([...confidence.getValues(0)], [0.75, 0.25]);
      assert.deepEqual([problem.severity, problem.file], ['warning', 'model.json']);
      assert.match(problem.message, expectedMessage);
      assert.equal(prediction.getLikeliestCause(0, 1), undefined);
      assert.throws(
        () => getModelConfidence(evaluation, evaluation.systems[0].tokenized),
        expectedMessage,
      );
    });
  }
});

describe('the built-in confidence model', () => {
  it('gives low confidence to a word that other systems contradict, and explains it', () => {
    const prediction = getPrediction(createTestEvaluation(SYSTEMS), 0);
    const confidence = prediction.getConfidences(0);
    assert.ok(confidence[3] < 0.5 && confidence[1] > 0.8, String(confidence));
    const [feature] = prediction.getTopFeatures(0, 3);
    assert.match(feature.name, /systems/);
    assert.ok(feature.weight < 0);
    assert.deepEqual(
      [prediction.source.isCalibrated, prediction.source.files],
      [false, ['b.txt', 'c.txt']],
    );
  });

  it('partitions the error probability among the causes, and predicts neither noise nor gender', () => {
    const { confidence, causes, noKnownCause } = getPrediction(
      createTestEvaluation(SYSTEMS),
      0,
    ).getWordPrediction(0, 3)!;
    const total = causes.reduce((sum, { withWrong }) => sum + withWrong, noKnownCause);
    assert.ok(Math.abs(total + confidence - 1) < 1e-6);
    assert.ok(causes.some(({ name }) => name === 'oov'));
    assert.ok(!causes.some(({ name }) => /noise|gender|female/.test(name)));
  });

  it('is the same with a reference that has other words, order and utterances', () => {
    const referenceFree = getPrediction(createTestEvaluation(SYSTEMS), 0);
    const withReference = getPrediction(
      createTestEvaluation({ 'ref.txt': 'u3 no such thing\nu1 we sold\n', ...SYSTEMS }),
      0,
    );
    assert.deepEqual(withReference.getConfidences(1), referenceFree.getConfidences(0));
    assert.deepEqual(withReference.getWordPrediction(0, 1), referenceFree.getWordPrediction(2, 1));
  });

  it('does not depend on the order of the other systems', () => {
    const getConfidences = (systems: string[]) =>
      getPrediction(createTestEvaluation(SYSTEMS, { systems }), 0).getConfidences(2);
    assert.deepEqual(
      getConfidences(['a.txt', 'b.txt', 'c.txt']),
      getConfidences(['a.txt', 'c.txt', 'b.txt']),
    );
  });

  it('predicts nothing from bare words', () => {
    const evaluation = createTestEvaluation({ 'a.txt': SYSTEMS['a.txt'] });
    const prediction = getPrediction(evaluation, 0);
    assert.match(prediction.source.reason!, /Not enough evidence/);
    assert.ok(prediction.getConfidences(0).every(Number.isNaN));
    assert.equal(getModelConfidence(evaluation, evaluation.systems[0].tokenized), undefined);
  });

  it('ignores a duplicate of the same output', () => {
    const text = createSyntheticDecodes(1)['b.txt'];
    const { source } = getPrediction(createTestEvaluation({ 'a.txt': text, 'copy.txt': text }), 0);
    assert.match(source.reason!, /Not enough evidence/);
  });

  it('is not called calibrated for another language', () => {
    const { source } = getPrediction(
      createTestEvaluation({
        'a.txt': 'u1 oggi il tempo è molto bello e andiamo al mare\n',
        'b.txt': 'u1 oggi il tempo è molto bello e andiamo a mare\n',
      }),
      0,
    );
    assert.deepEqual([source.reason, source.isCalibrated], [undefined, false]);
    assert.match(source.caveat, /language "it"/);
  });

  it('is not called calibrated if the N-best list and the 1-best come from different searches', () => {
    const list = {
      'a.nbest.txt': 'u1-1 the cat sat\nu1-2 a cat sat\n',
      'a.nbest.score': 'u1-1 -1\nu1-2 -2\n',
    };
    const isCalibrated = (words) =>
      getPrediction(
        createTestEvaluation(
          { 'a.txt': `u1 ${words}\n`, ...list },
          { systems: ['a.txt'], language: 'en' },
        ),
        0,
      ).source.isCalibrated;
    assert.deepEqual([isCalibrated('the cat sat'), isCalibrated('the hat sat')], [true, false]);
  });

  it('scores the lower-ranked entries of an N-best list', () => {
    const evaluation = createTestEvaluation({
      'a.nbest.txt': 'u-1 the cat sat\nu-2 a cat sat\nu-3 the hat sat\nu-4 the cat sat down\n',
    });
    const [, hat, sat] = getModelConfidence(
      evaluation,
      evaluation.systems[0].nbest[2],
    )!.getConfidences(0);
    assert.ok(hat < 0.5 && sat > 0.5, `${hat} ${sat}`);
  });

  it('annotates each written word once, whatever normalisation makes of it', () => {
    const files = {
      'a.txt': 'u1 Well, [noise] twenty-one cats\n',
      'b.txt': 'u1 well twenty two cats\n',
    };
    const [{ words }] = annotate(createTestEvaluation(files)).entries;
    assert.deepEqual(
      words.map(({ spelling }) => spelling),
      ['Well,', '[noise]', 'twenty-one', 'cats'],
    );
    assert.equal(words[1].prediction, undefined);
    assert.equal(
      words[2].prediction!.confidence,
      getPrediction(createTestEvaluation(files), 0).getConfidences(0)[2],
    );
  });
});

describe('annotating a script without spaces', () => {
  it('gives each character its own confidence, and keeps the text', () => {
    const files = {
      'a.txt': 'u1 「今天」天汽很好，WiFi也快。\n',
      'b.txt': 'u1 今天天气很好，wifi也快\n',
      'c.txt': 'u1 今天天气很好，wifi也快\n',
    };
    const { entries, totals } = annotate(createTestEvaluation(files));
    const [{ words }] = entries;
    assert.deepEqual(
      words.map(({ spelling }) => spelling),
      ['「今', '天」', '天', '汽', '很', '好，', 'WiFi', '也', '快。'],
    );
    assert.deepEqual(
      words.filter(({ confidence }) => confidence < 0.5).map(({ spelling }) => spelling),
      ['汽'],
    );
    assert.equal(totals.wordCount, 9);
  });

  it("divides a word's duration among its characters", () => {
    const files = { 'a.ctm': 'u1 1 1.0 0.5 今天 0.9\nu1 1 1.5 0.3 好 0.5\n' };
    const [{ words }] = annotate(createTestEvaluation(files)).entries;
    assert.deepEqual(
      words.map(({ beginSeconds, durationSeconds }) => [beginSeconds, durationSeconds]),
      [
        [1, 0.25],
        [1.25, 0.25],
        [1.5, 0.3],
      ],
    );
  });
});

describe('flags', () => {
  it("marks the repeats of a loop, but not a speaker's own repetitions", () => {
    const text = `u1 so ${'and then we '.repeat(4)}left\nu2 no no no no I said one one one\n`;
    const expected = 'and then we and then we and then we'.split(' ');
    assert.deepEqual(
      getFlaggedWords({ 'a.txt': text }),
      expected.map((word) => `${word}:repetitionLoop`),
    );
  });

  for (const [language, credit, speech] of [
    ['English', 'Thanks for watching!', 'Thanks for watching the children.'],
    ['Japanese', 'ご視聴ありがとうございました。', 'ありがとうございました。'],
    ['Korean', '시청해주셔서 감사합니다.', '감사합니다.'],
    ['Italian', 'Sottotitoli creati dalla comunità Amara.org', 'Grazie per la cena.'],
    ['Chinese', '谢谢观看', '谢谢你的帮助'],
    ['German', 'Untertitel im Auftrag des ZDF, 2020', 'Vielen Dank für alles.'],
  ]) {
    it(`marks a video's credit in ${language}, but not similar speech`, () => {
      const flagged = getFlaggedWords({ 'a.txt': `u1 ${credit}\n` });
      assert.equal(flagged.join('').replaceAll(':textOnSilence', ''), credit.replaceAll(' ', ''));
      assert.deepEqual(getFlaggedWords({ 'a.txt': `u1 ${speech}\n` }), []);
    });
  }

  it("uses Whisper's segment scores", () => {
    const segments = [
      [' Good morning.', 0.01, -0.2],
      [' Bye.', 0.9, -0.8],
    ].map(([text, noSpeech, logProbability], id) => ({
      id,
      start: 5 * id,
      end: 5 * id + 4,
      text,
      no_speech_prob: noSpeech,
      avg_logprob: logProbability,
      compression_ratio: 1,
    }));
    const json = JSON.stringify({ text: ' Good morning. Bye.', segments, language: 'en' });
    assert.deepEqual(getFlaggedWords({ 'talk.json': json }), ['Bye.:textOnSilence']);
  });
});
