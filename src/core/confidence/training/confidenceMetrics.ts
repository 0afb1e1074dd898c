import {
  computeConfidenceMetrics as measureConfidence,
  type ConfidenceMetrics as ConfidenceMeasures,
} from '../../numeric/confidenceMetrics.ts';
import { runWilcoxonTest } from '../../numeric/significance/pairedTests.ts';
import type { JointMode } from '../model/confidenceModel.ts';
import type { ConfidenceExamples } from './confidenceExamples.ts';

const MIN_PROBABILITY = 1e-7;

export type ConfidenceMetrics = Pick<
  ConfidenceMeasures,
  'nce' | 'eer' | 'auc' | 'calibrationError'
>;

interface ModeMetrics extends ConfidenceMetrics {
  readonly joint: JointMode;
  /** Wilcoxon's test against `jnt`, on each group's cross-entropy. Null for `jnt` itself. */
  readonly p: number | null;
}

export interface TargetMetrics {
  /** `correct`, or a cause. */
  readonly name: string;
  /** The fraction of the words that have this label. */
  readonly share: number;
  readonly modes: readonly ModeMetrics[];
}

export function computeConfidenceMetrics(
  probabilities: ArrayLike<number>,
  labels: ArrayLike<number>,
): ConfidenceMetrics {
  const { nce, eer, auc, calibrationError } = measureConfidence(probabilities, labels);
  return { nce, eer, auc, calibrationError };
}

/** `heldOut` has, for each mode, each target's out-of-fold probabilities. */
export function evaluateTargets(
  examples: ConfidenceExamples,
  heldOut: ReadonlyMap<JointMode, readonly Float64Array[]>,
): TargetMetrics[] {
  return examples.targets.map((labels, target) => {
    const computeLosses = (joint: JointMode): number[] =>
      computeGroupLosses(examples, heldOut.get(joint)![target], labels);
    const baseLosses = computeLosses('jnt');
    const reportedLabels = target === 0 ? labels.map((wrong) => 1 - wrong) : labels;
    const modes = Array.from(heldOut, ([joint, marginals]) => {
      const probabilities =
        target === 0 ? marginals[0].map((wrong) => 1 - wrong) : marginals[target];
      const differences = computeLosses(joint).map((loss, group) => loss - baseLosses[group]);
      return {
        joint,
        ...computeConfidenceMetrics(probabilities, reportedLabels),
        p: joint === 'jnt' ? null : runWilcoxonTest(differences).p,
      };
    });
    const positiveFraction = reportedLabels.filter(Boolean).length / reportedLabels.length;
    return {
      name: target === 0 ? 'correct' : examples.causes[target - 1],
      share: positiveFraction,
      modes,
    };
  });
}

function computeGroupLosses(
  { groups, rows }: ConfidenceExamples,
  probabilities: Float64Array,
  labels: Uint8Array,
): number[] {
  const losses = new Map<string, number>();
  groups.forEach((group, sequence) => {
    let loss = losses.get(group) ?? 0;
    for (let row = rows.offsets[sequence]; row < rows.offsets[sequence + 1]; row++) {
      loss -= Math.log(
        Math.max(MIN_PROBABILITY, labels[row] ? probabilities[row] : 1 - probabilities[row]),
      );
    }
    losses.set(group, loss);
  });
  return [...losses.values()];
}
