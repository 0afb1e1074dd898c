import * as v from 'valibot';
import { predictScores } from '../../learning/boosting/predict.ts';
import { boostedTreesSchema } from '../../learning/boosting/model.ts';
import { allocateFeatureTable, type FeatureTable } from '../../learning/featureTable.ts';
import { createFeatureNamesSchema } from '../../learning/modelFile.ts';
import { computeNetworkScores, perceptronSchema } from '../../learning/multilayerPerceptron.ts';
import type { FeatureBatch } from '../features/featureBatch.ts';
import type { FeatureExtractor } from '../features/featureExtractor.ts';
import {
  EVIDENCE_KINDS,
  getEvidenceKind,
  isKnownFeature,
  PRIOR_FEATURE,
  type EvidenceKind,
} from '../features/featureNames.ts';
import { BASELINE_INPUTS, computeBaselineScores } from './baselineScores.ts';

/** The evidence that comes from recognisers' scores or from their agreement. */
export const SCORE_EVIDENCE: readonly EvidenceKind[] = [
  'systems',
  'nbest',
  'lattice',
  'decoder',
  'segments',
];

/**
 * A correction to the log-odds that a word is wrong. Stages apply in order, starting from the
 * baseline, and each can read the sum so far as the feature {@link PRIOR_FEATURE}. A stage for new
 * evidence is therefore trained without retraining those before it.
 */
export const stageSchema = v.pipe(
  v.object({
    /** The stage applies to the utterances that have at least one of these kinds. */
    evidence: v.pipe(v.array(v.picklist(EVIDENCE_KINDS)), v.minLength(1)),
    /** If set, it applies only to those that have, or lack, one of {@link SCORE_EVIDENCE}. */
    hasScores: v.optional(v.boolean()),
    featureNames: createFeatureNamesSchema(isKnownFeature),
    trees: boostedTreesSchema,
    /** If present, its output is averaged with that of the trees. */
    network: v.optional(perceptronSchema),
    /** Below 1 where a correction transfers only in part to unseen recognisers. */
    weight: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
  }),
  v.check(
    ({ featureNames: { length }, trees, network }) =>
      trees.featureCount === length &&
      trees.baseScores.length === 1 &&
      (network?.means.length ?? length) === length,
    'The component sizes of a stage do not match its "cues".',
  ),
);

export type Stage = v.InferOutput<typeof stageSchema>;

/** The inputs with which a stage scored a batch. */
interface AppliedStage {
  readonly stage: Stage;
  readonly rows: FeatureTable;
  /** For each row, 1 if its utterance has the stage's evidence. */
  readonly isApplied: Uint8Array;
}

export interface StageInputs {
  readonly baseline: FeatureTable;
  readonly stages: readonly AppliedStage[];
}

/** The kinds of evidence that `stages` and their baseline read. */
export function listStageEvidence(stages: readonly Stage[]): EvidenceKind[] {
  const features = [...BASELINE_INPUTS, ...stages.flatMap(({ featureNames }) => featureNames)];
  return [
    ...new Set([...features.map(getEvidenceKind), ...stages.flatMap(({ evidence }) => evidence)]),
  ];
}

/** For each row of `values`, which has the stage's features, the change in log-odds. */
export function computeStageCorrections(
  { trees, network, weight }: Stage,
  values: Float32Array,
): Float64Array {
  const treeScores = predictScores(trees, { values });
  const [networkScores] = network ? computeNetworkScores(network, values) : [treeScores];
  return treeScores.map((score, row) => (weight * (score + networkScores[row])) / 2);
}

/**
 * Writes the column {@link PRIOR_FEATURE} of `batch`: the baseline plus each stage's correction.
 * The tables of the result come from `allocateTable`.
 */
export function applyStages(
  extractor: FeatureExtractor,
  batch: FeatureBatch,
  stages: readonly Stage[],
  allocateTable = allocateFeatureTable,
): StageInputs {
  const logOdds = batch.openWholeColumn(PRIOR_FEATURE);
  const baseline = extractor.createTable(batch, BASELINE_INPUTS, allocateTable);
  logOdds.set(computeBaselineScores(baseline));
  const appliedStages: AppliedStage[] = [];
  for (const stage of stages) {
    const isApplied = markStageRows(batch, stage);
    if (isApplied.includes(1)) {
      const rows = extractor.createTable(batch, stage.featureNames, allocateTable);
      const corrections = computeStageCorrections(stage, rows.values);
      for (let row = 0; row < logOdds.length; row++) {
        logOdds[row] += isApplied[row] * corrections[row];
      }
      appliedStages.push({ stage, rows, isApplied });
    }
  }
  return { baseline, stages: appliedStages };
}

function markStageRows(batch: FeatureBatch, { evidence, hasScores }: Stage): Uint8Array {
  const marks = batch.markRowsWithEvidence(evidence);
  if (hasScores === undefined || !marks.includes(1)) {
    return marks;
  }
  const scoreMarks = batch.markRowsWithEvidence(SCORE_EVIDENCE);
  return marks.map((mark, row) => mark & Number(scoreMarks[row] === Number(hasScores)));
}
