import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { evaluateFiles } from '../../scripts/evaluateFiles.ts';
import { trainConditionMixtures } from '../../src/core/evidence/conditionMixtures.ts';
import { computeMixtureFeatures } from '../../src/core/evidence/mixtureFeatures.ts';
import { computeConfidenceMetrics } from '../../src/core/numeric/confidenceMetrics.ts';
import { createTempDirectory } from '../support/cli.ts';
import { getFeatureColumn } from '../support/featureColumns.ts';
import { writeMixedAudio } from '../support/mixedAudio.ts';
import { describeWithData, getSharedDataPath } from '../support/sharedData.ts';

const MAX_EER = 0.025;
const FOLDS = [0, 1, 2];
const getDataPath = (...names) => getSharedDataPath('an4/train', ...names);

function readTsvRows(name) {
  const lines = readFileSync(getDataPath(name), 'utf8').trim().split('\n');
  const [header, ...rows] = lines.map((line) => line.split('\t'));
  return rows.map((row) => Object.fromEntries(header.map((column, index) => [column, row[index]])));
}

describeWithData('condition mixtures on speakers held out of an4', function () {
  this.timeout(300_000);
  let audioDirectory, evaluation, utterances;

  before(() => {
    audioDirectory = createTempDirectory();
    writeMixedAudio(getDataPath(), audioDirectory);
    evaluation = evaluateFiles({ systems: [getDataPath('m2.ctm')] }, { audio: audioDirectory });
    const conditions = new Map(readTsvRows('conditions.tsv').map((row) => [row.utt, row]));
    const getSpeaker = (id) => id.split('_')[0];
    const speakers = [...new Set(evaluation.utteranceIds.map(getSpeaker))].sort();
    utterances = evaluation.utteranceSet.recordings.map((id) => ({
      ...conditions.get(id),
      fold: speakers.indexOf(getSpeaker(id)) % FOLDS.length,
    }));
  });

  for (const excludedNoise of ['none', 'white', 'pink', 'babble']) {
    it(`classify gender and noise, with this noise excluded: ${excludedNoise}`, () => {
      const { tokenized } = evaluation.systems[0];
      const tables = FOLDS.map((fold) => {
        const createLabels = (getLabel) =>
          utterances.map((utterance) =>
            utterance.fold === fold || utterance.noise === excludedNoise
              ? undefined
              : getLabel(utterance),
          );
        const labels = {
          gender: createLabels(({ gender }) => gender),
          noise: createLabels(({ noise }) => (noise === 'clean' ? noise : 'noisy')),
        };
        return computeMixtureFeatures(
          evaluation,
          [tokenized],
          trainConditionMixtures(evaluation, tokenized, labels),
        )[0];
      });
      const testTokens = utterances
        .flatMap((utterance, index) =>
          new Array(tokenized.offsets[index + 1] - tokenized.offsets[index]).fill(utterance),
        )
        .map((utterance, token) => ({ ...utterance, token }))
        .filter(
          ({ noise }) => excludedNoise === 'none' || noise === excludedNoise || noise === 'clean',
        );

      for (const name of ['gender=f:utterance', 'noise=clean:pauses']) {
        const [column, value] = name.split(/[=:]/);
        const ratios = tables.map((table) => getFeatureColumn(table, name));
        const { eer } = computeConfidenceMetrics(
          testTokens.map(({ fold, token }) => 0.5 + Math.atan(ratios[fold][token]) / Math.PI),
          testTokens.map((utterance) => Number(utterance[column] === value)),
        );
        assert.ok(eer <= MAX_EER, `${name}: ${eer}`);
      }
    });
  }
});
