import { InputError } from '../../base/problem.ts';
import type { ProgressReporter } from '../../base/progressReporter.ts';
import { createGroupedFolds, validateFoldCount } from '../../learning/folds.ts';
import {
  OOV,
  type ConfidenceModel,
  type JointMode,
  type ModelArchitecture,
} from '../model/confidenceModel.ts';
import { computeCrfProbabilities } from '../model/inference.ts';
import {
  createSubset,
  scatterColumn,
  type ConfidenceExamples,
  type Fold,
} from './confidenceExamples.ts';
import { evaluateTargets, type TargetMetrics } from './confidenceMetrics.ts';
import { tunePenalty, CrfTrainer } from './crfTrainer.ts';
import { trainStackedBase, trainTemplateBase } from './modelArchitectures.ts';
import { trainKindClassifier, type ScorerTrainingOptions } from './trainScorer.ts';

export const FOLD_COUNT = 4;
/** The minimum for each value of each label. With fewer, a model is worse than the built-in one. */
const MIN_EXAMPLES = 30;
/**
 * The L2 penalty of the stacked CRF, which has few weights. The others are tuned on held-out
 * speakers.
 */
const STACKED_PENALTY = 0.5;

export interface ModelTrainingOptions extends ScorerTrainingOptions {
  readonly architecture: ModelArchitecture;
  readonly joint: JointMode;
}

export interface TrainedModel {
  readonly parts: Pick<
    ConfidenceModel,
    'confidenceCounts' | 'scorers' | 'templates' | 'chains' | 'kinds'
  >;
  readonly foldCount: number;
  /** Cross-validated. */
  readonly targets: readonly TargetMetrics[];
  /** For each row, the cross-validated probability that its word is wrong. */
  readonly heldOutWrong: Float64Array;
}

export function trainConfidenceModel(
  examples: ConfidenceExamples,
  options: ModelTrainingOptions,
): TrainedModel {
  validateLabelCounts(examples);
  const { architecture, joint, seed } = options;
  const { offsets } = examples.rows;
  const sizes = examples.groups.map((_, sequence) => offsets[sequence + 1] - offsets[sequence]);
  const assignment = createGroupedFolds(examples.groups, { count: FOLD_COUNT, seed, sizes });
  validateFoldCount(assignment, 'distinct reference texts');
  const folds = Array.from({ length: assignment.count }, (_, fold): Fold => ({
    training: createSubset(offsets, (sequence) => assignment.foldIndices[sequence] !== fold),
    heldOut: createSubset(offsets, (sequence) => assignment.foldIndices[sequence] === fold),
  }));
  const createStageReporter = (task: string, fold: number): ProgressReporter => ({
    report: () => options.progress.report(task, fold / folds.length),
  });
  const baseOutputs =
    architecture === 'stacked'
      ? trainStackedBase(examples, assignment, folds, (fold) => ({
          seed: seed + fold,
          progress: createStageReporter('Training', fold),
        }))
      : trainTemplateBase(examples, architecture);

  const penalty =
    architecture === 'stacked'
      ? STACKED_PENALTY
      : tunePenalty(
          examples,
          baseOutputs,
          folds[0],
          createStageReporter('Choosing the penalty', 0),
        );
  const hasCauses = examples.causes.length > 0;
  const modes: JointMode[] = hasCauses ? ['jnt', 'jnt-best', 'sep'] : ['jnt'];
  const heldOut = new Map(
    modes.map((mode) => [mode, examples.targets.map(({ length }) => new Float64Array(length))]),
  );
  folds.forEach((fold, index) => {
    const trainer = new CrfTrainer(
      examples,
      baseOutputs,
      penalty,
      createStageReporter('Cross-validating', index),
    );
    const jointChains = trainer.trainChains('jnt', fold.training);
    for (const [mode, columns] of heldOut) {
      const chains = mode === 'sep' ? trainer.trainChains(mode, fold.training) : jointChains;
      const { marginals } = computeCrfProbabilities(chains, mode, examples.causes, (targets) =>
        baseOutputs.createInputs(fold.heldOut, targets),
      );
      marginals.forEach((values, target) =>
        scatterColumn(columns[target], fold.heldOut.rows, values),
      );
    }
  });

  const progress = createStageReporter('Finishing the model', 0);
  const chains = new CrfTrainer(examples, baseOutputs, penalty, progress).trainChains(
    joint,
    createSubset(offsets, () => true),
  );
  const oov = examples.causes.includes(OOV)
    ? examples.targets[examples.causes.indexOf(OOV) + 1]
    : undefined;
  const kinds = examples.kinds.map((kind, row) => (oov?.[row] ? undefined : kind));
  return {
    parts: {
      ...baseOutputs.parts,
      chains,
      kinds: trainKindClassifier(baseOutputs.rows, kinds, { seed, progress }),
    },
    foldCount: folds.length,
    targets: evaluateTargets(examples, heldOut),
    heldOutWrong: (heldOut.get(joint) ?? heldOut.get('jnt'))![0],
  };
}

function validateLabelCounts({ targets, causes }: ConfidenceExamples): void {
  targets.forEach((labels, target) => {
    const positiveCount = labels.filter(Boolean).length;
    const negativeCount = labels.length - positiveCount;
    if (Math.min(positiveCount, negativeCount) >= MIN_EXAMPLES) {
      return;
    }
    const requirement = `At least ${MIN_EXAMPLES} of each are needed.`;
    if (target === 0) {
      throw InputError.fromMessage(
        undefined,
        `Not enough training data: ${negativeCount} correct and ${positiveCount} wrong words. ${requirement}`,
      );
    }
    const problem =
      Math.min(positiveCount, negativeCount) === 0 ? 'has only one value' : 'has too few examples';
    throw InputError.fromMessage(
      undefined,
      `The cause "${causes[target - 1]}" ${problem}: ${positiveCount} words have it and ${negativeCount} do not. ${requirement}`,
    );
  });
}
