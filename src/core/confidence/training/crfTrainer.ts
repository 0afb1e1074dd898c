import type { ProgressReporter } from '../../base/progressReporter.ts';
import { trainCrf } from '../../learning/crf/train.ts';
import { computeNormalizedCrossEntropy } from '../../numeric/confidenceMetrics.ts';
import type { TargetCrf, JointMode } from '../model/confidenceModel.ts';
import { computeCrfProbabilities } from '../model/inference.ts';
import {
  gatherColumn,
  type ConfidenceExamples,
  type Fold,
  type SequenceSubset,
} from './confidenceExamples.ts';
import type { BaseModelOutputs } from './modelArchitectures.ts';

const PENALTIES = [256, 64, 16, 4, 1];

/** Lowers the penalty until the held-out NCE stops improving. */
export function tunePenalty(
  examples: ConfidenceExamples,
  baseOutputs: BaseModelOutputs,
  { training, heldOut }: Fold,
  progress: ProgressReporter,
): number {
  const labels = gatherColumn(examples.targets[0], heldOut.rows);
  let best = { penalty: PENALTIES[0], nce: -Infinity };
  for (const penalty of PENALTIES) {
    const chains = new CrfTrainer(examples, baseOutputs, penalty, progress).trainChains(
      'jnt',
      training,
    );
    const { marginals } = computeCrfProbabilities(chains, 'jnt', examples.causes, (targets) =>
      baseOutputs.createInputs(heldOut, targets),
    );
    const nce = computeNormalizedCrossEntropy(marginals[0], labels) ?? -Infinity;
    if (nce <= best.nce) {
      break;
    }
    best = { penalty, nce };
  }
  return best.penalty;
}

export class CrfTrainer {
  private readonly examples: ConfidenceExamples;
  private readonly baseOutputs: BaseModelOutputs;
  private readonly penalty: number;
  private readonly progress: ProgressReporter;

  constructor(
    examples: ConfidenceExamples,
    baseOutputs: BaseModelOutputs,
    penalty: number,
    progress: ProgressReporter,
  ) {
    this.examples = examples;
    this.baseOutputs = baseOutputs;
    this.penalty = penalty;
    this.progress = progress;
  }

  trainChains(joint: JointMode, subset: SequenceSubset): TargetCrf[] {
    const allTargets = [...this.examples.targets.keys()];
    const targetSets = joint === 'sep' ? allTargets.map((target) => [target]) : [allTargets];
    return targetSets.map((targets) => this.trainChain(targets, subset));
  }

  /** Only the labels that occur are classes, which leaves out the impossible ones. */
  private trainChain(targets: number[], subset: SequenceSubset): TargetCrf {
    const jointLabels = subset.rows.map((row) =>
      targets.reduce((label, target) => label | (this.examples.targets[target][row] << target), 0),
    );
    const labels = [...new Set(jointLabels)].sort((a, b) => a - b);
    const { model } = trainCrf(
      {
        ...this.baseOutputs.createInputs(subset, targets),
        labels: jointLabels.map((label) => labels.indexOf(label)),
      },
      { labelCount: labels.length, l2: this.penalty, progress: this.progress },
    );
    return { targets, labels, crf: model };
  }
}
