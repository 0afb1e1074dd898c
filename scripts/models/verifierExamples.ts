import type { Stage } from '../../src/core/confidence/model/stages.ts';
import { collectExamples } from '../../src/core/confidence/training/collectExamples.ts';
import { trainStage, type StageOptions } from '../../src/core/confidence/training/trainStage.ts';
import type { Evaluation } from '../../src/core/corpus/evaluation.ts';
import { hashText } from '../../src/core/learning/countTable.ts';
import type { TrainingSample } from './confidenceExamples.ts';
import { EVIDENCE_BY_INPUT } from './confidenceInputs.ts';
import { trainStages } from './confidenceLearning.ts';
import { selectRows } from './confidenceValidation.ts';
import type { VerifierDecode } from './verifierDecodes.ts';
import { FEATURE_NAMES } from './verifierStages.ts';

export const FOLDS = [0, 1];
const FOLD_ROW_FRACTION = 0.35;

export interface VerifierExample {
  /** A value for each of `FEATURE_NAMES`. */
  readonly values: Float32Array;
  readonly wrong: number;
  readonly speaker: string;
}

function getFold(speaker: string): number {
  return (hashText(speaker) >>> 8) % FOLDS.length;
}

/**
 * Trains the earlier stages without the speakers of `causes` in `fold`. The shipped ones have seen
 * those words, so a correction that learned from them would trust them too much.
 */
export function trainFoldStages(samples: readonly TrainingSample[], fold: number): Stage[] {
  const trainingSamples = samples.map((sample) =>
    sample.corpora[0] === 'causes'
      ? selectRows(sample, (row) => getFold(sample.groups[row]) !== fold)
      : sample,
  );
  return trainStages(trainingSamples, FOLD_ROW_FRACTION);
}

/** The prior of each example is the output of `stages`. */
export function collectVerifierExamples(
  evaluation: Evaluation,
  { evidence = EVIDENCE_BY_INPUT.nativeAndSystems }: VerifierDecode,
  stages: readonly Stage[],
): VerifierExample[] {
  const { rows, targets, groups } = collectExamples(evaluation, {
    hypotheses: [{ system: 0 }],
    conditions: new Map(),
    stages,
    evidence: [...evidence, 'verifier'],
    selectFeatures: () => FEATURE_NAMES,
  }).examples;
  const width = FEATURE_NAMES.length;
  return groups.flatMap((speaker, sequence) => {
    const [first, end] = rows.offsets.subarray(sequence);
    return Array.from(targets[0].subarray(first, end), (wrong, index) => {
      const start = (first + index) * width;
      return { values: rows.values.subarray(start, start + width), wrong, speaker };
    });
  });
}

/** `foldStages` has the result of `trainFoldStages` for each fold. */
export function collectHeldOutExamples(
  evaluation: Evaluation,
  decode: VerifierDecode,
  foldStages: readonly Stage[][],
): VerifierExample[] {
  return foldStages.flatMap((stages, fold) =>
    collectVerifierExamples(evaluation, decode, stages).filter(
      ({ speaker }) => getFold(speaker) === fold,
    ),
  );
}

export function concatenateValues(examples: readonly VerifierExample[]): Float32Array {
  return Float32Array.from(examples.flatMap(({ values }) => [...values]));
}

export function trainVerifierStage(
  examples: readonly VerifierExample[],
  options: StageOptions,
): Stage {
  return trainStage(
    { names: FEATURE_NAMES, values: concatenateValues(examples) },
    Uint8Array.from(examples, ({ wrong }) => wrong),
    options,
  );
}
