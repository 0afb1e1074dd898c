import assert from 'node:assert/strict';
import * as v from 'valibot';
import { describeProblem } from '../../../src/core/base/problem.ts';
import { computeAudioFeatures } from '../../../src/core/evidence/audioFeatures.ts';
import {
  CONDITION_MIXTURES_SCHEMA,
  trainConditionMixtures,
} from '../../../src/core/evidence/conditionMixtures.ts';
import { computeDurationFeatures } from '../../../src/core/evidence/durationFeatures.ts';
import { getEvidenceProblems } from '../../../src/core/evidence/evidenceContext.ts';
import { computeMixtureFeatures } from '../../../src/core/evidence/mixtureFeatures.ts';
import { createTestEvaluation } from '../../support/createTestEvaluation.ts';
import { assertNear, getFeatureColumn } from '../../support/featureColumns.ts';
import { createKaldiLattice } from '../../support/lattices.ts';
import {
  concatenateSignals,
  synthesizeNoise,
  synthesizeVoice,
  encodeWavText,
} from '../../support/signals.ts';

const pause = synthesizeNoise({ seconds: 0.5, rms: 0.001 });
const SPEECH = concatenateSignals(
  pause,
  synthesizeVoice(100, { seconds: 1.5 }),
  synthesizeVoice(200, { rms: 0.01 }),
  pause,
);
const WAV = encodeWavText([SPEECH]);
const CTM = 'u1 1 0.6 1.3 low\nu1 1 2.1 0.8 high\n';

function extractFeatures(files, settings = {}) {
  const evaluation = createTestEvaluation(files, { systems: [Object.keys(files)[0]], ...settings });
  const [{ tokenized, nbest }] = evaluation.systems;
  const [table, ...entries] = computeAudioFeatures(evaluation, [tokenized, ...nbest]);
  const problems = getEvidenceProblems(evaluation).map(describeProblem).join('\n');
  return { evaluation, tokenized: tokenized, table, entries, problems };
}

/** Counts the bytes that are read from now on. */
function countBytesRead({ fileSystem }) {
  const readBytes = fileSystem.readBytes.bind(fileSystem);
  const total = { bytes: 0 };
  fileSystem.readBytes = (...args) => {
    const bytes = readBytes(...args);
    total.bytes += bytes.length;
    return bytes;
  };
  return total;
}

describe('audio features', () => {
  it('describe each word, in absolute terms and relative to its utterance', () => {
    const { table, problems } = extractFeatures({ 'm.ctm': CTM, 'audio/u1.wav': WAV });
    assertNear(getFeatureColumn(table, 'loudnessMean'), [-20, -40], 0.5);
    assertNear(getFeatureColumn(table, 'relativeLoudnessMean'), [0, -20], 1);
    assertNear(getFeatureColumn(table, 'pitchMinimum'), [100, 200], 1);
    assertNear(getFeatureColumn(table, 'pitchDeviation'), [0, 0], 0.5);
    assertNear(getFeatureColumn(table, 'relativePitchMean'), [0, 12], 0.2);
    assertNear(getFeatureColumn(table, 'voicedShare'), [1, 1]);
    assertNear(getFeatureColumn(table, 'wordSnr'), [40, 20], 1);
    assertNear(getFeatureColumn(table, 'utteranceSnr'), [40, 40], 1.5);
    assert.deepEqual([table.files, problems], [['audio'], '']);
  });

  it("use a CTM's channel, and give a word's features to each of its tokens", () => {
    const ctm = 'u1 A 0.2 0.5 low-down\nu1 B 0.2 0.5 high\n';
    const { table } = extractFeatures({
      'm.ctm': ctm,
      'u1.wav': encodeWavText([synthesizeVoice(100), synthesizeVoice(200)]),
    });
    assertNear(getFeatureColumn(table, 'pitchMean'), [100, 100, 200], 1);
  });

  it("follow Kaldi's wav.scp and segments", () => {
    const files = { 'wav.scp': 'r far/x.wav\n', segments: 'u1 r 2.0 3.0\n', 'far/x.wav': WAV };
    const { table } = extractFeatures({ 'm.ctm': 'u1 1 0.1 0.8 high\n', ...files });
    assertNear(getFeatureColumn(table, 'pitchMean'), [200], 1);
  });

  it('take the times of N-best entries from their CTM, else from the lattice', () => {
    const files = { 'm.ctm': CTM, 'm.nbest.txt': 'u1-1 low high\nu1-2 sigh\n', 'wav/u1.wav': WAV };
    const timed = extractFeatures({ ...files, 'm.nbest.ctm': 'u1-2 1 2.1 0.8 sigh\n' });
    assertNear(getFeatureColumn(timed.entries[1], 'pitchMean'), [200], 1);
    assert.deepEqual(timed.entries[1].files, ['wav', 'm.nbest.ctm']);

    const untimed = extractFeatures(files).entries[1];
    assertNear(getFeatureColumn(untimed, 'pitchMean'), [NaN]);
    assertNear(getFeatureColumn(untimed, 'utterancePitch'), [100], 1);

    const withLattice = { 'm.txt': 'u1 a cat\n', 'm.lat': createKaldiLattice(), 'u1.wav': WAV };
    const { table } = extractFeatures(withLattice, { acousticScale: 0.1, frameShift: 0.03 });
    assertNear(getFeatureColumn(table, 'pitchMean').slice(1), [100], 1);
  });

  it('read only the chunk that has words, once', () => {
    const longSamples = new Float32Array(8000 * 300);
    longSamples.set(synthesizeVoice(150, { rate: 8000 }), 8000 * 209.5);
    const files = { 'm.ctm': 'u1 1 209.6 0.8 far\n', 'u1.wav': encodeWavText([longSamples], 8000) };
    const evaluation = createTestEvaluation(files, { systems: ['m.ctm'] });
    const { tokenized } = evaluation.systems[0];
    const total = countBytesRead(evaluation);
    computeAudioFeatures(evaluation, [{ ...tokenized }, { ...tokenized }]);
    assertNear(
      getFeatureColumn(computeAudioFeatures(evaluation, [tokenized])[0], 'pitchMean'),
      [150],
      1,
    );
    assert.ok(total.bytes < 33 * 8000 * 2, `${total.bytes} bytes`);
  });

  it('are missing, with a warning, where audio is absent, cut off or too short', () => {
    const ctm = `${CTM}u2 1 0.6 1 cut\nu3 1 0.6 1 none\nu4 1 9 1 late\n`;
    const audio = { 'in/u1.wav': WAV, 'in/u2.wav': WAV.slice(0, 9000), 'in/u4.wav': WAV };
    const { table, problems } = extractFeatures({ 'm.ctm': ctm, ...audio }, { audio: 'in' });
    assertNear(getFeatureColumn(table, 'pitchMean'), [100, 200, NaN, NaN, NaN], 1);
    assert.match(problems, /in\/u2.wav: Some words begin after this audio ends/);
    assert.match(problems, /in: No audio for 1 of 4 recordings, such as "u3"/);
    assert.match(problems, /in\/u4.wav: Some words begin after/);

    const withoutAudio = extractFeatures({ 'm.ctm': CTM });
    assert.deepEqual([withoutAudio.table, withoutAudio.problems], [undefined, '']);
    assert.throws(
      () => extractFeatures({ 'm.ctm': CTM }, { audio: 'typo' }),
      /typo: There is no such directory/,
    );
  });
});

describe('condition mixtures', () => {
  const pitches = [95, 205, 110, 220, 120, 235, 100, 190, 105, 210];
  const files = { 'm.ctm': pitches.map((_, index) => `u${index} 1 0.6 1 word\n`).join('') };
  const labels = { voice: pitches.slice(0, 8).map((hertz) => (hertz < 150 ? 'low' : 'high')) };
  before(() => {
    pitches.forEach((hertz, index) => {
      files[`u${index}.wav`] = encodeWavText([
        concatenateSignals(pause, synthesizeVoice(hertz, { seconds: 1.2 }), pause),
      ]);
    });
  });

  it('classify the condition of held-out utterances, after a round trip through JSON', () => {
    const { evaluation, tokenized } = extractFeatures(files);
    const stored = JSON.stringify(trainConditionMixtures(evaluation, tokenized, labels));
    const mixtures = v.parse(CONDITION_MIXTURES_SCHEMA, JSON.parse(stored));
    const [table] = computeMixtureFeatures(evaluation, [tokenized], mixtures);
    for (const scope of ['word', 'utterance']) {
      assert.deepEqual(
        getFeatureColumn(table, `voice=high:${scope}`).slice(8).map(Math.sign),
        [-1, 1],
      );
    }

    const narrowband = extractFeatures({ 'm.ctm': CTM, 'u1.wav': encodeWavText([SPEECH], 8000) });
    assert.deepEqual(
      computeMixtureFeatures(narrowband.evaluation, [narrowband.tokenized], mixtures),
      [undefined],
    );
    assert.match(getEvidenceProblems(narrowband.evaluation)[0].message, /16000 Hz.*8000 Hz/);
  });

  it('are not trained on one value, or on too little audio', () => {
    const { evaluation, tokenized } = extractFeatures(files);
    const sparse = { same: pitches.map(() => 'x'), rare: ['low', 'high'] };
    assert.equal(trainConditionMixtures(evaluation, tokenized, sparse), undefined);
  });
});

describe('duration features', () => {
  it('use the lexicon, and the letter count for a word with no pronunciation', () => {
    const ctm = 'u1 1 0 0.32 Zork\nu1 1 1 0.32 blib\nu1 1 2 0.272 qxzv\n';
    const files = { 'm.ctm': ctm, lexicon: 'ZORK K M\nBLIB P L K M\n' };
    const evaluation = createTestEvaluation(files, { systems: ['m.ctm'], lexicon: 'lexicon' });
    const [table] = computeDurationFeatures(evaluation, [evaluation.systems[0].tokenized]);
    assertNear(getFeatureColumn(table, 'phoneCount'), [2, 4, 3.4]);
    assertNear(getFeatureColumn(table, 'secondsPerPhone'), [0.16, 0.08, 0.08]);
    assertNear(getFeatureColumn(table, 'durationRatio'), [Math.LN2, 0, 0]);
    assertNear(getFeatureColumn(table, 'relativeDurationRatio'), [
      Math.LN2,
      -Math.LN2 / 2,
      -Math.LN2 / 2,
    ]);
  });

  it('are absent without times', () => {
    const evaluation = createTestEvaluation({ 'm.txt': 'u1 a cat\n' });
    assert.deepEqual(computeDurationFeatures(evaluation, [evaluation.systems[0].tokenized]), [
      undefined,
    ]);
  });
});
