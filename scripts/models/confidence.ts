// Trains the built-in confidence model from the public corpora.
// Usage: npm run model:confidence -- [--cache FILE] [--hold-out NAME,...] [--figures PATTERN]
//   --cache     Stores the extracted features in FILE, or reads them if it exists.
//   --hold-out  Trains without these corpora or recognisers, or without a quarter of the
//               `speakers`, and prints the metrics on them instead of writing the model.
//   --figures   Trains nothing, and measures the shipped model on the matching test decodes.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { BUILT_IN_MODEL_FILE } from '../../src/core/confidence/prediction/loadModel.ts';
import { writeModel } from '../../src/core/learning/modelFile.ts';
import { formatFigures } from './confidenceFigures.ts';
import { createBuiltInModel, trainStages } from './confidenceLearning.ts';
import { loadSamples } from './confidenceSamples.ts';
import { formatValidation, splitSamples } from './confidenceValidation.ts';

const { values } = parseArgs({
  options: {
    cache: { type: 'string' },
    'hold-out': { type: 'string' },
    figures: { type: 'string' },
  },
});
if (process.env.XX) {
  loadSamples(values.cache);
} else if (values.figures !== undefined) {
  console.log(formatFigures(new RegExp(values.figures)));
} else if (values['hold-out'] === undefined) {
  const samples = loadSamples(values.cache);
  const model = createBuiltInModel(samples, trainStages(samples));
  const file = path.resolve(import.meta.dirname, '../..', BUILT_IN_MODEL_FILE);
  writeFileSync(file, writeModel('confidence', model));
  console.log(`Wrote ${BUILT_IN_MODEL_FILE}`);
} else {
  const { training, heldOut } = splitSamples(
    loadSamples(values.cache),
    values['hold-out'].split(','),
  );
  console.log(formatValidation(heldOut, trainStages(training)));
}
