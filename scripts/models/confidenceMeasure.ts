// Measures a confidence model, and each of its causes, on decodes that it was not trained on.
// Usage: npm run measure:confidence -- --ref REF SYSTEM... [--model F] [--audio DIR]
//                                      [--lexicon F] [--conditions F --cause RULE]
import { parseArgs } from 'node:util';
import { formatDecimal, formatPercent, formatTable } from '../../src/cli/terminal.ts';
import { getPrediction } from '../../src/core/confidence/prediction/prediction.ts';
import {
  parseCauseRule,
  computeCauseLabels,
} from '../../src/core/confidence/training/causeRules.ts';
import { computeConfidenceMetrics } from '../../src/core/confidence/training/confidenceMetrics.ts';
import { createLabelledSegments } from '../../src/core/confidence/training/labelledSegments.ts';
import { evaluateFiles } from '../evaluateFiles.ts';

const stringOption = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  options: {
    ref: stringOption,
    model: stringOption,
    audio: stringOption,
    lexicon: stringOption,
    conditions: stringOption,
    cause: { ...stringOption, multiple: true },
  },
  allowPositionals: true,
});
const { ref, model, cause = [], ...evidence } = values;
const settings = { ...evidence, confidenceModel: model };
const evaluation = evaluateFiles({ reference: ref, systems: positionals }, settings);
const prediction = getPrediction(evaluation, 0);
if (prediction.source.reason !== undefined) {
  throw new Error(prediction.source.reason);
}

const words = createLabelledSegments(evaluation, 0, prediction.tokenized).flatMap(
  ({ utterance, words }) =>
    words.flatMap((word) => {
      const predicted = prediction.getWordPrediction(
        utterance,
        word.token - prediction.tokenized.offsets[utterance],
      );
      return predicted ? [{ ...word, ...predicted, utterance }] : [];
    }),
);
type Word = (typeof words)[number];

function createMetricsRow(name: string, isPositive: (word: Word) => boolean): string[] {
  const getProbability = ({ confidence, causes }: Word): number =>
    name === 'correct'
      ? confidence
      : (causes.find((candidate) => candidate.name === name)?.probability ?? 0);
  const { nce, eer, auc, calibrationError } = computeConfidenceMetrics(
    words.map(getProbability),
    words.map(isPositive).map(Number),
  );
  return [
    name,
    formatDecimal(nce, 3),
    formatPercent(eer),
    formatDecimal(auc, 3),
    formatPercent(calibrationError),
  ];
}

const rules = cause.flatMap((rule) => parseCauseRule(rule) ?? []);
const rows = [
  [`${words.length} words`, 'NCE', 'EER', 'AUC', 'Calibration error'],
  createMetricsRow('correct', ({ isWrong }) => !isWrong),
  ...(evidence.lexicon === undefined ? [] : [createMetricsRow('oov', ({ isOov }) => isOov)]),
  ...computeCauseLabels(evaluation, rules).map((labels, ruleIndex) =>
    createMetricsRow(rules[ruleIndex].name, ({ utterance }) => labels[utterance] === 'yes'),
  ),
];
console.log(formatTable(rows));
