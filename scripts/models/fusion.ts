// Trains the built-in fusion model, and prints its error rates on the corpora that each fold leaves
// out. Usage: MISHEARD_DATA=corpora npm run model:fusion [-- OUTPUT]
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { formatPercent, formatTable } from '../../src/cli/terminal.ts';
import type { FusionModel, ModelStage } from '../../src/core/fusion/learned/fusionModel.ts';
import { BUILT_IN_MODEL } from '../../src/core/fusion/learned/loadFusionModel.ts';
import type { TrainingBatch } from '../../src/core/fusion/training/trainingBatch.ts';
import {
  trainCalibration,
  trainPass,
  type StageOptions,
} from '../../src/core/fusion/training/trainStages.ts';
import { writeModel } from '../../src/core/learning/modelFile.ts';
import { sum } from '../../src/core/numeric/vectors.ts';
import { ROOT, createTempDirectory } from '../project.ts';
import { createEnsembleSpecs, type EnsembleSpec } from './fusionEnsembles.ts';
import { CALIBRATION_FEATURES, PASS_FEATURES } from './fusionFeatures.ts';
import { createRecentEnsembleSpecs } from './fusionRecentEnsembles.ts';
import { createTrainingSet, type TrainingSet } from './fusionTrainingSet.ts';

const TREE_OPTIONS: StageOptions = {
  rounds: 100,
  learningRate: 0.18,
  leafCount: 24,
  depth: 7,
  l2: 30,
  minHessian: 15,
  featureFraction: 0.35,
  rowFraction: 0.4,
  binCount: 32,
};

/**
 * Scales the weighted-vote prior above its training value of 1, because the trees are trained on
 * only a few corpora.
 */
const PRIOR_WEIGHT = 1.2;

/** Larger trees predict left-out corpora worse. */
const CALIBRATION_OPTIONS: StageOptions = { minHessian: 100, rowFraction: 0.4 };

/**
 * Each fold leaves out its corpora and languages of FLEURS, and every other ensemble that has its
 * recogniser.
 */
const FOLDS = [
  { parts: ['primock57', 'crowdspeech', 'de', 'ru', 'zh'], recognizer: 'deepgram' },
  { parts: ['edacc', 'causes', 'librispeech', 'es', 'ja', 'th'], recognizer: 'canary' },
  { parts: ['earnings21', 'an4 and prompts', 'en', 'fr'], recognizer: 'gpt-4o' },
];

function findFold({ corpus, language }: EnsembleSpec): number {
  return FOLDS.findIndex(({ parts }) => parts.includes(language ?? corpus));
}

function printErrors(trainingSets: readonly TrainingSet[]): void {
  const groups = Map.groupBy(trainingSets, ({ spec }) => `${spec.corpus}: ${spec.kind}`);
  const rows = Array.from(groups, ([title, group]) => {
    const wordCount = sum(group.map((trainingSet) => trainingSet.wordCount));
    const formatRate = (countErrors: (trainingSet: TrainingSet) => number): string =>
      formatPercent(sum(group.map(countErrors)) / wordCount);
    return [
      title,
      wordCount,
      formatRate(({ bestSystemErrors }) => bestSystemErrors),
      formatRate(({ frequencyErrors }) => frequencyErrors),
      formatRate(({ countLearnedErrors }) => countLearnedErrors()),
    ];
  });
  const header = ['Left out', 'Words', 'Best single', 'Frequency', 'Learned'];
  console.log(formatTable([header, ...rows.sort()]));
}

function trainWeightedPass(trainingSets: readonly TrainingSet[]): ModelStage {
  const batches = trainingSets.map(({ batch }) => batch);
  return { ...trainPass(batches, PASS_FEATURES, TREE_OPTIONS), priorWeight: PRIOR_WEIGHT };
}

/** Raises the weight of the smaller corpora. At equal total weights the trees overfit them. */
function balanceCorpora(trainingSets: readonly TrainingSet[]): TrainingBatch[] {
  const countWords = (group: readonly TrainingSet[]): number =>
    sum(group.map(({ wordCount }) => wordCount));
  const groups = Map.groupBy(trainingSets, ({ spec }) => spec.corpus);
  const meanWordCount = countWords(trainingSets) / groups.size;
  return trainingSets.map(({ spec, batch }) => ({
    ...batch,
    weight: Math.sqrt(meanWordCount / countWords(groups.get(spec.corpus)!)),
  }));
}

const dataDirectory = process.env.MISHEARD_DATA;
if (dataDirectory === undefined) {
  throw new Error('Set MISHEARD_DATA to the directory that holds the corpora.');
}
const temporaryDirectory = createTempDirectory('fusion');
const trainingSets = [
  ...createRecentEnsembleSpecs(dataDirectory, temporaryDirectory),
  ...createEnsembleSpecs(dataDirectory, temporaryDirectory),
].map(createTrainingSet);
const batches = trainingSets.map(({ batch }) => batch);
batches.forEach(({ candidateScorer }) => candidateScorer.computeFeatures());
const pass = trainWeightedPass(trainingSets);
const heldOutPasses = FOLDS.map(({ recognizer }, fold) =>
  trainWeightedPass(
    trainingSets.filter(
      ({ spec }) =>
        findFold(spec) !== fold &&
        !spec.systems.some((file) => path.basename(file).includes(recognizer)),
    ),
  ),
);
const initialPosteriors = batches.map(({ candidateScorer }) => candidateScorer.posteriors);
for (const { spec, batch } of trainingSets) {
  batch.candidateScorer.applyPass(heldOutPasses[findFold(spec)]);
}
printErrors(trainingSets);

// User data may or may not resemble the training corpora, so calibration uses both in-domain and
// held-out posteriors.
batches.forEach(({ candidateScorer }, index) => {
  if (index % 2 > 0) {
    candidateScorer.posteriors = initialPosteriors[index];
    candidateScorer.applyPass(pass);
  }
});
const model: FusionModel = {
  passes: [pass],
  poolsVariants: true,
  calibration: trainCalibration(
    balanceCorpora(trainingSets),
    CALIBRATION_OPTIONS,
    CALIBRATION_FEATURES,
  ),
};
writeFileSync(process.argv[2] ?? path.join(ROOT, BUILT_IN_MODEL), writeModel('fusion', model));
