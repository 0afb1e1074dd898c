import { NO_PROGRESS } from '../../base/progressReporter.ts';
import { trainBoostedTrees, type BoostingOptions } from '../../learning/boosting/train.ts';
import type { FeatureTable } from '../../learning/featureTable.ts';
import { trainPerceptron } from '../../learning/trainPerceptron.ts';
import { PRIOR_FEATURE } from '../features/featureNames.ts';
import { getPriorScores } from '../model/crfInputs.ts';
import type { Stage } from '../model/stages.ts';

export interface StageOptions extends Readonly<Pick<Stage, 'evidence' | 'hasScores'>> {
  /** Defaults to 1. */
  readonly weight?: number;
  readonly treeOptions?: Partial<BoostingOptions>;
  /** The number of epochs for the network. With 0, the stage has only trees. */
  readonly epochs?: number;
}

/** Small trees with large leaves generalise best to unseen corpora. */
const TREE_DEFAULTS = {
  rounds: 100,
  learningRate: 0.12,
  leafCount: 16,
  minHessian: 15,
  l2: 10,
  rowFraction: 0.5,
  featureFraction: 0.4,
  binCount: 32,
};

/** Trains a correction to the column {@link PRIOR_FEATURE} of `rows`. `wrong` has the labels. */
export function trainStage(rows: FeatureTable, wrong: Uint8Array, options: StageOptions): Stage {
  const { evidence, hasScores, weight = 1, treeOptions, epochs = 5 } = options;
  const { names, values } = rows;
  const initialScores = getPriorScores(rows);
  if (!initialScores) {
    throw new RangeError(`rows.names does not include "${PRIOR_FEATURE}".`);
  }
  const common = { featureCount: names.length, seed: 1, progress: NO_PROGRESS };
  return {
    evidence,
    hasScores,
    featureNames: [...names],
    trees: trainBoostedTrees(
      { values, labels: wrong, initialScores },
      { task: 'binary', ...common, ...TREE_DEFAULTS, ...treeOptions },
    ),
    network:
      epochs > 0
        ? trainPerceptron(values, [wrong], { ...common, epochs, initialScores })
        : undefined,
    weight,
  };
}
