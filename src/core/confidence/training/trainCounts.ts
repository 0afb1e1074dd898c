import type { ProgressReporter } from '../../base/progressReporter.ts';
import type { Folds } from '../../learning/folds.ts';
import { computeOutOfFold } from '../../learning/outcomeCounts.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';
import {
  BOUNDARY_WORD,
  forEachWord,
  createNgramKey,
  createWordKey,
  createWordCounts,
  serializeWordCounts,
  type ConfidenceCounts,
} from '../model/confidenceCounts.ts';
import { OOV } from '../model/confidenceModel.ts';
import {
  allocateCountRows,
  writeCountFeatures,
  findWordMeanFeatures,
} from '../model/countFeatures.ts';
import type { ConfidenceExamples } from './confidenceExamples.ts';

/**
 * Returns the counts of all `examples`, and their rows with the count features. Each row's features
 * come from the other folds only, to prevent label leakage.
 */
export function trainCounts(
  examples: ConfidenceExamples,
  folds: Folds,
  progress: ProgressReporter,
): { confidenceCounts: ConfidenceCounts; rows: FeatureRows } {
  const { foldIndices } = folds;
  const sequences = [...foldIndices.keys()];
  const wordCounts = createWordCounts();
  const updateCounts = (sequence: number, amount: 1 | -1): void => {
    progress.report('Counting words', sequence / sequences.length);
    countSequence(examples, sequence, (key, outcome) => wordCounts.add(key, outcome, amount));
  };
  sequences.forEach((sequence) => updateCounts(sequence, 1));
  const confidenceCounts = serializeWordCounts(wordCounts);
  const rows = allocateCountRows(examples.rows);
  computeOutOfFold(
    sequences,
    (sequence) => foldIndices[sequence],
    updateCounts,
    (sequence) => writeCountFeatures(examples.rows, sequence, wordCounts, rows),
  );
  return { confidenceCounts, rows };
}

function countSequence(
  { rows, targets, causes, referenceWords }: ConfidenceExamples,
  sequence: number,
  addCount: (key: string, value: number) => void,
): void {
  const [wrong] = targets;
  const oov = causes.includes(OOV) ? targets[causes.indexOf(OOV) + 1] : undefined;
  const wordMeanFeatures = findWordMeanFeatures(rows).filter(
    ({ featureIndex }) => featureIndex >= 0,
  );
  forEachWord(rows, sequence, (row, keys) => {
    Object.values(keys).forEach((key) => addCount(key, wrong[row]));
    if (oov) {
      addCount(createWordKey('o', BOUNDARY_WORD), oov[row]);
      addCount(createWordKey('o', rows.words[row]), oov[row]);
    }
    for (const { table, featureIndex } of wrong[row] ? [] : wordMeanFeatures) {
      const value = rows.values[row * rows.names.length + featureIndex];
      if (Number.isFinite(value)) {
        addCount(createWordKey(table, rows.words[row]), value);
      }
    }
  });
  const words =
    referenceWords[sequence].length > 0
      ? [BOUNDARY_WORD, ...referenceWords[sequence], BOUNDARY_WORD]
      : [];
  for (let index = 1; index < words.length; index++) {
    addCount(createNgramKey(), 0);
    addCount(createNgramKey(words[index]), 0);
    addCount(createNgramKey(words[index - 1], words[index]), 0);
    if (index > 1) {
      addCount(createNgramKey(words[index - 2], words[index - 1], words[index]), 0);
    }
  }
}
