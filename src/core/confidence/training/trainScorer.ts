import type { ProgressReporter } from '../../base/progressReporter.ts';
import { trainBoostedTrees, type BoostingOptions } from '../../learning/boosting/train.ts';
import type { FeatureTable } from '../../learning/featureTable.ts';
import { trainPerceptron } from '../../learning/trainPerceptron.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';
import { OTHER_KIND, type ConfidenceModel, type Scorer } from '../model/confidenceModel.ts';
import { getPriorScores } from '../model/crfInputs.ts';
import { gatherColumn, gatherValues, type Fold } from './confidenceExamples.ts';

/** The total number of rows to train the network on, so that less data gets more epochs. */
const NETWORK_ROW_BUDGET = 120_000;
const EPOCH_RANGE = { min: 4, max: 30 };
/** With more than one leaf for this many rows, trees overfit to the speakers. */
const ROWS_PER_LEAF = 1000;
const LEAF_COUNT_RANGE = { min: 6, max: 24 };
/** A rarer kind of error counts as "other". */
const MIN_KIND_COUNT = 20;

export interface ScorerTrainingOptions {
  readonly seed: number;
  readonly progress: ProgressReporter;
}

function roundAndClamp(value: number, { min, max }: { min: number; max: number }): number {
  return Math.max(min, Math.min(max, Math.round(value)));
}

/**
 * `heldOut` is used only for early stopping. If `rows` has a prior, the scorer learns a correction
 * to it.
 */
export function trainScorer(
  rows: FeatureRows,
  targets: readonly Uint8Array[],
  { training, heldOut }: Fold,
  options: ScorerTrainingOptions & Partial<BoostingOptions>,
): Scorer {
  const featureCount = rows.names.length;
  const values = gatherValues(rows, training.rows);
  const heldOutValues = gatherValues(rows, heldOut.rows);
  const labels = targets.map((target) => gatherColumn(target, training.rows));
  const initialScores = getPriorScores({ names: rows.names, values });
  const heldOutScores = getPriorScores({ names: rows.names, values: heldOutValues });
  const rowCount = training.rows.length;
  const trees = targets.map((target, index) =>
    trainBoostedTrees(
      { values, labels: labels[index], initialScores: index === 0 ? initialScores : undefined },
      {
        task: 'binary',
        featureCount,
        rounds: index === 0 ? 400 : 120,
        learningRate: index === 0 ? 0.06 : 0.12,
        leafCount: roundAndClamp(rowCount / ROWS_PER_LEAF, LEAF_COUNT_RANGE),
        rowFraction: 0.5,
        featureFraction: 0.3,
        binCount: 32,
        l2: 10,
        validation:
          heldOut.rows.length > 0
            ? {
                values: heldOutValues,
                labels: gatherColumn(target, heldOut.rows),
                initialScores: index === 0 ? heldOutScores : undefined,
              }
            : undefined,
        ...options,
      },
    ),
  );
  const epochs = roundAndClamp(NETWORK_ROW_BUDGET / rowCount, EPOCH_RANGE);
  return {
    trees,
    network: trainPerceptron(values, labels, { featureCount, epochs, initialScores, ...options }),
  };
}

/** Trains on the wrong words only. Returns undefined unless two kinds are frequent enough. */
export function trainKindClassifier(
  rows: FeatureTable,
  kinds: readonly (string | undefined)[],
  options: ScorerTrainingOptions,
): ConfidenceModel['kinds'] {
  const wrongRows = Int32Array.from(kinds.keys()).filter((row) => kinds[row] !== undefined);
  const counts = new Map<string, number>();
  wrongRows.forEach((row) => counts.set(kinds[row]!, (counts.get(kinds[row]!) ?? 0) + 1));
  const frequentKinds = [...counts.keys()].filter(
    (kind) => kind !== OTHER_KIND && counts.get(kind)! >= MIN_KIND_COUNT,
  );
  if (frequentKinds.length === 0) {
    return undefined;
  }
  const names = [OTHER_KIND, ...frequentKinds.sort()];
  const labels = wrongRows.map((row) => Math.max(0, names.indexOf(kinds[row]!)));
  const trees = trainBoostedTrees(
    { values: gatherValues(rows, wrongRows), labels },
    {
      task: 'classes',
      classCount: names.length,
      featureCount: rows.names.length,
      rounds: 30,
      learningRate: 0.15,
      leafCount: roundAndClamp(wrongRows.length / ROWS_PER_LEAF, { min: 4, max: 12 }),
      featureFraction: 0.4,
      binCount: 32,
      ...options,
    },
  );
  return { names, trees };
}
