// The papers' CRF on AN4, against crfsuite with the same features, until it reaches the same loss.
// Usage: MISHEARD_DATA=corpora npm run bench:crf -- [AUDIO_OF_AN4_TRAIN]
// It is bundled, as the product is. MISHEARD_PYTHON names a Python with python-crfsuite.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { evaluateFiles } from '../../scripts/evaluateFiles.ts';
import { formatTable } from '../../src/cli/terminal.ts';
import {
  parseCauseRule,
  computeCauseLabels,
} from '../../src/core/confidence/training/causeRules.ts';
import { collectExamples } from '../../src/core/confidence/training/collectExamples.ts';
import { createSubset } from '../../src/core/confidence/training/confidenceExamples.ts';
import {
  selectFeatures,
  trainTemplateBase,
} from '../../src/core/confidence/training/modelArchitectures.ts';
import type { LabelledSequences } from '../../src/core/learning/crf/model.ts';
import { trainCrf } from '../../src/core/learning/crf/train.ts';
import { createTempDirectory } from '../support/cli.ts';
import { getSharedDataPath } from '../support/sharedData.ts';

/** CRF++'s default, which the Diversity paper used, on crfsuite's scale. */
const L2 = 0.5;

function loadAn4Examples() {
  const getTrainPath = (name: string) => getSharedDataPath('an4/train', name);
  const settings = {
    audio: process.argv[2],
    lexicon: getTrainPath('lexicon.txt'),
    conditions: getTrainPath('conditions.tsv'),
  };
  const paths = { reference: getTrainPath('ref.txt'), systems: [getTrainPath('m2.ctm')] };
  const evaluation = evaluateFiles(paths, settings);
  const rules = ['female:gender=f', 'noise:noise!=clean'].map((rule) => parseCauseRule(rule)!);
  return collectExamples(evaluation, {
    hypotheses: [{ system: 0 }],
    conditions: new Map(
      computeCauseLabels(evaluation, rules).map((values, ruleIndex) => [
        rules[ruleIndex].name,
        values,
      ]),
    ),
    selectFeatures: (available) => selectFeatures('paper', available, false),
  }).examples;
}

function runCrfsuite({ states, labels, sequenceStarts }: LabelledSequences) {
  const getAttributes = (row: number) => [
    'bias',
    ...Array.from(states.attributes.subarray(states.starts[row], states.starts[row + 1]), String),
  ];
  const starts = Array.from(sequenceStarts!);
  const sequences = starts.slice(1).map((end, index) => {
    const rows = Array.from({ length: end - starts[index] }, (_, offset) => starts[index] + offset);
    return { attributes: rows.map(getAttributes), labels: rows.map((row) => String(labels[row])) };
  });
  const directory = createTempDirectory({ 'problem.json': JSON.stringify({ l2: L2, sequences }) });
  const args = ['test/bench/crf.py', path.join(directory, 'problem.json')];
  return JSON.parse(
    execFileSync(process.env.MISHEARD_PYTHON ?? 'python3', args, { encoding: 'utf8' }),
  );
}

/**
 * The two trainers have different stopping criteria, so this one is stopped at crfsuite's loss,
 * `targetLoss`.
 */
function runMisheard(data: LabelledSequences, labelCount: number, targetLoss: number) {
  const start = process.cpuUsage();
  const targetReachedError = new Error('targetLoss was reached.');
  const result = { seconds: 0, loss: Infinity, iterations: 0 };
  const onIteration = ({ loss }: { loss: number }) => {
    const { user, system } = process.cpuUsage(start);
    Object.assign(result, {
      seconds: (user + system) / 1e6,
      loss,
      iterations: result.iterations + 1,
    });
    if (loss <= targetLoss) {
      throw targetReachedError;
    }
  };
  assert.throws(
    () => trainCrf(data, { labelCount, l2: L2, tolerance: 1e-9, maxIterations: 2000, onIteration }),
    (error) => error === targetReachedError,
    `Did not reach crfsuite's loss of ${targetLoss}.`,
  );
  return result;
}

const examples = loadAn4Examples();
// With causes, each attribute is tied to a single label, because crfsuite supports nothing else.
const inputs = trainTemplateBase(examples, 'paper').createInputs(
  createSubset(examples.rows.offsets, () => true),
  [],
);
const rows: (string | number)[][] = [['Trainer', 'Labels', 'Iterations', 'Loss', 'CPU seconds']];
for (const targets of [examples.targets.slice(0, 1), examples.targets]) {
  const jointLabels = examples.rows.words.map((_, row) =>
    targets.map((target) => target[row]).join(''),
  );
  const classes = [...new Set(jointLabels)];
  const data = { ...inputs, labels: jointLabels.map((label) => classes.indexOf(label)) };
  const peerResult = runCrfsuite(data);
  const results = {
    crfsuite: peerResult,
    Misheard: runMisheard(data, classes.length, peerResult.loss),
  };
  for (const [name, { iterations, loss, seconds }] of Object.entries(results)) {
    rows.push([name, classes.length, iterations, loss.toFixed(3), seconds.toFixed(2)]);
  }
}
console.log(formatTable(rows));
