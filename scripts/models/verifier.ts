// Usage: npm run model:verifier -- AUDIO_DIRECTORY [--cache FILE] [--measure]
// Trains the confidence model's stages for the verifier, or measures them on the test part.
// `--cache` is that of `model:confidence`.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { computeStageCorrections } from '../../src/core/confidence/model/stages.ts';
import {
  loadBuiltInModel,
  VERIFIER_STAGE_FILES,
} from '../../src/core/confidence/prediction/loadModel.ts';
import { computeConfidenceMetrics } from '../../src/core/confidence/training/confidenceMetrics.ts';
import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import { writeModel } from '../../src/core/learning/modelFile.ts';
import { sigmoid, sum } from '../../src/core/numeric/vectors.ts';
import { DiskFileSystem } from '../../src/node/diskFileSystem.ts';
import { createTempDirectory, ROOT } from '../project.ts';
import { loadSamples } from './confidenceSamples.ts';
import { DATA_DIRECTORY } from './confidenceSlices.ts';
import { evaluateDecode, verifyEvaluation, type VerifierDecode } from './verifierDecodes.ts';
import {
  collectHeldOutExamples,
  collectVerifierExamples,
  concatenateValues,
  FOLDS,
  trainFoldStages,
  trainVerifierStage,
  type VerifierExample,
} from './verifierExamples.ts';
import { TEST_DECODES, VERIFIER_STAGES } from './verifierStages.ts';

const { values: options, positionals } = parseArgs({
  options: { measure: { type: 'boolean' }, cache: { type: 'string' } },
  allowPositionals: true,
});
const [audio] = positionals;

async function verifyDecode(decode: VerifierDecode): Promise<Evaluation> {
  const output = createTempDirectory('verifier');
  const evaluation = evaluateDecode(decode, { data: DATA_DIRECTORY, audio, output });
  await verifyEvaluation(evaluation);
  return evaluation;
}

async function writeVerifierStages(): Promise<void> {
  const samples = loadSamples(options.cache);
  const foldStages = FOLDS.map((fold) => trainFoldStages(samples, fold));
  for (const name of ['unscored', 'scored'] as const) {
    const definition = VERIFIER_STAGES[name];
    const examples: VerifierExample[][] = [];
    for (const decode of definition.decodes) {
      examples.push(collectHeldOutExamples(await verifyDecode(decode), decode, foldStages));
    }
    const stage = trainVerifierStage(examples.flat(), definition);
    writeFileSync(path.join(ROOT, VERIFIER_STAGE_FILES[name]), writeModel('confidence', stage));
  }
}

async function measureVerifierStages(): Promise<void> {
  const stages = loadBuiltInModel(new DiskFileSystem()).stages!;
  const earlierStages = stages.filter(({ evidence }) => !evidence.includes('verifier'));
  for (const decode of TEST_DECODES) {
    const examples = collectVerifierExamples(await verifyDecode(decode), decode, earlierStages);
    const stage = stages.find(({ hasScores }) => hasScores === (decode.style === 'native'))!;
    const corrections = computeStageCorrections(stage, concatenateValues(examples));
    const labels = examples.map(({ wrong }) => wrong);
    console.log(
      `${decode.system}, ${decode.style}: ${sum(labels)} of ${labels.length} words wrong`,
    );
    for (const [label, weight] of [
      ['no verifier', 0],
      [decode.verifier, 1],
    ] as const) {
      // The first feature is the prior.
      const probabilities = examples.map(({ values }, row) =>
        sigmoid(values[0] + weight * corrections[row]),
      );
      const { nce, eer } = computeConfidenceMetrics(probabilities, labels);
      console.log(`  ${label}:`, { nce, eer, predictedCount: sum(probabilities) });
    }
  }
}

await (options.measure ? measureVerifierStages() : writeVerifierStages());
