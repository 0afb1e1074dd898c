// Usage: npm run papers -- [diversity|causes|rescoring]... [--data DIR] [--audio DIR]
// Trains and tunes on AN4's training part, measures on its test part, and prints Markdown.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { trainConfidence } from '../../src/core/confidence/training/trainConfidence.ts';
import { withSidecarLists } from '../../src/core/fusion/fusionResult.ts';
import { computeSystemRates } from '../../src/core/metrics/systemRates.ts';
import { formatPercent } from '../../src/node/text/layout.ts';
import { ROOT } from '../project.ts';
import { DatasetSplit, writeTemporaryModel, type An4Dataset } from './an4.ts';
import { printCausesTable } from './causes.ts';
import { printConfidenceTables } from './confidence.ts';
import { printTable } from './markdown.ts';
import { printRescoringTable } from './rescoring.ts';
import { printVotingTables } from './voting.ts';

const DEFAULT_DATA_DIRECTORY = process.env.MISHEARD_DATA ?? path.join(ROOT, '../shared/data');
const NO_AUDIO_WARNING =
  'Without --audio, the CRF has no loudness, voicing or pitch, and Figure 3 has no gender or noise.\n';

function printDiversityTables({ train, test }: An4Dataset): void {
  const { systems } = computeSystemRates(test.createEvaluation());
  const rates = systems.map(({ name, errorRate }) => [name, formatPercent(errorRate)]);
  printTable('Table III: 1-best WER', ['System', 'WER'], rates);
  const { text } = trainConfidence(train.createEvaluation(), {
    recipe: 'paper',
    allEntries: true,
    force: true,
  });
  const settings = { method: 'frequency', confidenceModel: writeTemporaryModel(text) } as const;
  const [trainLists, testLists] = [train, test].map((split) =>
    withSidecarLists(split.createEvaluation(settings)),
  );
  printConfidenceTables(testLists);
  printVotingTables(trainLists, testLists);
}

const SECTIONS = new Map([
  ['diversity', printDiversityTables],
  ['causes', printCausesTable],
  ['rescoring', printRescoringTable],
]);

function exitWithError(message: string): never {
  console.error(message);
  process.exit(2);
}

function requireDirectory(directory: string, hint: string): string {
  return existsSync(directory) ? directory : exitWithError(`There is no ${directory}. ${hint}`);
}

const { values, positionals } = parseArgs({
  options: { data: { type: 'string', default: DEFAULT_DATA_DIRECTORY }, audio: { type: 'string' } },
  allowPositionals: true,
});
const sections = (positionals.length > 0 ? positionals : [...SECTIONS.keys()]).map(
  (name) =>
    SECTIONS.get(name) ?? exitWithError(`The sections are ${[...SECTIONS.keys()].join(', ')}.`),
);
const [train, test] = ['train', 'test'].map((split) => {
  const decodeDirectory = requireDirectory(
    path.join(values.data, 'an4', split),
    'Name the data with --data.',
  );
  const audio = values.audio && path.join(values.audio, `an4-${split}`);
  return new DatasetSplit(
    decodeDirectory,
    audio && requireDirectory(audio, '--audio holds an4-train and an4-test.'),
  );
});
if (values.audio === undefined) {
  console.log(NO_AUDIO_WARNING);
}
sections.forEach((printSection) => printSection({ train, test }));
