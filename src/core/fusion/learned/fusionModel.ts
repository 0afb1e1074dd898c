import * as v from 'valibot';
import { boostedTreesSchema, type BoostedTrees } from '../../learning/boosting/model.ts';
import { textSettingsSchema } from '../../learning/compatibility.ts';
import { createFeatureNamesSchema } from '../../learning/modelFile.ts';
import { FUSION_COUNTS_SCHEMA } from './fusionCounts.ts';
import { isCandidateFeature, isWinnerFeature } from './fusionFeatureNames.ts';

export interface ModelStage {
  readonly featureNames: string[];
  readonly trees: BoostedTrees;
  /**
   * In a pass, the weight of the previous log posteriors relative to the trees. Defaults to 1, as
   * in training.
   */
  readonly priorWeight?: number;
}

function createStageSchema(
  isKnownFeature: (name: string) => boolean,
): v.GenericSchema<unknown, ModelStage> {
  return v.pipe(
    v.object({
      featureNames: createFeatureNamesSchema(isKnownFeature),
      trees: boostedTreesSchema,
      priorWeight: v.optional(v.pipe(v.number(), v.finite())),
    }),
    v.check(
      ({ featureNames, trees }) => featureNames.length === trees.featureCount,
      'cues.length must equal trees.cueCount.',
    ),
  );
}

const passSchema = createStageSchema(isCandidateFeature);

/** The additional fields of a model from `train fusion`. */
const trainedSchema = v.object({
  textSettings: textSettingsSchema,
  /** System names. Excludes tables of transcribers. */
  systems: v.array(v.string()),
  hasTranscribers: v.boolean(),
  fusionCounts: FUSION_COUNTS_SCHEMA,
  passes: v.array(passSchema),
});

export const FUSION_MODEL_SCHEMA = v.object({
  /** Each pass updates the candidates' posteriors, using those of the neighbouring slots. */
  passes: v.array(passSchema),
  trained: v.optional(trainedSchema),
  /** Whether the spellings of the same speech vote together after the last pass. Since version 2. */
  poolsVariants: v.optional(v.boolean(), false),
  /** Predicts the probability that a slot's winner is correct. */
  calibration: createStageSchema(isWinnerFeature),
});

export type FusionModel = v.InferOutput<typeof FUSION_MODEL_SCHEMA>;
