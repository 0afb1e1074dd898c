import * as v from 'valibot';
import { CONDITION_MIXTURES_SCHEMA } from '../../evidence/conditionMixtures.ts';
import { boostedTreesSchema } from '../../learning/boosting/model.ts';
import { textSettingsSchema } from '../../learning/compatibility.ts';
import { crfSchema } from '../../learning/crf/model.ts';
import { createFeatureNamesSchema, cacheSchema } from '../../learning/modelFile.ts';
import { perceptronSchema } from '../../learning/multilayerPerceptron.ts';
import { quantiserSchema } from '../../numeric/quantiser.ts';
import { NORMALIZATIONS, UNITS } from '../../settings/settingsSchema.ts';
import { EVIDENCE_KINDS, isKnownFeature, PRIOR_FEATURE } from '../features/featureNames.ts';
import { SCOPE_UNITS } from '../features/featureScope.ts';
import { confidenceCountsSchema } from './confidenceCounts.ts';
import { COUNT_FEATURES } from './countFeatures.ts';
import { stageSchema } from './stages.ts';

export const MODEL_ARCHITECTURES = ['stacked', 'paper', 'maxent'] as const;
export type ModelArchitecture = (typeof MODEL_ARCHITECTURES)[number];

/** Ogawa and Nakamura's JNT with marginalisation, their baseline without it, and SEP. */
export const JOINT_MODES = ['jnt', 'jnt-best', 'sep'] as const;
export type JointMode = (typeof JOINT_MODES)[number];

/** The one cause that no correct word can have. */
export const OOV = 'oov';
/** The kind of an error that has no other. */
export const OTHER_KIND = 'other';

const indexSchema = v.pipe(v.number(), v.integer(), v.minValue(0));
const namesSchema = v.array(v.string());

/** Trees for each target, and a network for all of them. */
const scorerSchema = v.object({ trees: v.array(boostedTreesSchema), network: perceptronSchema });

const templatesSchema = v.object({
  quantisers: v.array(quantiserSchema),
  words: namesSchema,
  /** Whether the attributes also apply to label transitions. */
  inTransitions: v.boolean(),
  cache: cacheSchema,
});

/** Target 0 is "wrong", and target `c + 1` is cause `c`. A label has a bit for each target. */
const chainSchema = v.object({
  targets: v.array(indexSchema),
  labels: v.array(indexSchema),
  crf: crfSchema,
});

const bodySchema = v.object({
  architecture: v.picklist(MODEL_ARCHITECTURES),
  joint: v.picklist(JOINT_MODES),
  normalize: v.picklist(NORMALIZATIONS),
  unit: v.picklist(UNITS),
  /** If absent, only `normalize` and `unit` are known. */
  textSettings: v.optional(textSettingsSchema),
  /** The evidence that nearly all training words had. Without it, the model predicts nothing. */
  requiredEvidence: v.array(v.picklist(EVIDENCE_KINDS)),
  /** The names of the other systems, in the order of their features. */
  otherSystemNames: namesSchema,
  featureNames: createFeatureNamesSchema(isKnownFeature),
  causes: namesSchema,
  mixtures: v.optional(CONDITION_MIXTURES_SCHEMA),
  confidenceCounts: v.optional(confidenceCountsSchema),
  scopeUnit: v.optional(v.picklist(SCOPE_UNITS), 'transcript'),
  /**
   * They give the prior that `scorers` correct. A trained model has a copy of the built-in stages,
   * so that its results do not change with them.
   */
  stages: v.optional(v.array(stageSchema)),
  /** Their scores are averaged. If there are none and no `templates`, the output is the prior. */
  scorers: v.array(scorerSchema),
  templates: v.optional(templatesSchema),
  /** One joint CRF, or one CRF per target. If it is empty, the output comes from `scorers`. */
  chains: v.array(chainSchema),
  /** Which kind an error is, given that the word is wrong. */
  kinds: v.optional(v.object({ names: namesSchema, trees: boostedTreesSchema })),
  /** The cross-validated calibration error of the confidence. Version 1 does not record it. */
  calibrationError: v.optional(v.number()),
  cache: cacheSchema,
});

type ModelBody = v.InferOutput<typeof bodySchema>;

export type ConfidenceModel = v.InferOutput<typeof confidenceModelSchema>;
export type Scorer = v.InferOutput<typeof scorerSchema>;
export type FeatureTemplates = v.InferOutput<typeof templatesSchema>;
export type TargetCrf = v.InferOutput<typeof chainSchema>;

export const confidenceModelSchema = v.pipe(
  v.object({
    ...bodySchema.entries,
    /** If present, it gives the causes, so that learning them cannot change the confidence. */
    causeModel: v.optional(bodySchema),
  }),
  v.check(
    (model) => hasConsistentSizes(model) && hasConsistentSizes(model.causeModel ?? model),
    'Its component sizes do not match "cues" and "causes".',
  ),
);

function hasConsistentSizes(model: ModelBody): boolean {
  const { scorers, templates, chains, kinds } = model;
  const featureCount =
    model.featureNames.length + (model.confidenceCounts ? COUNT_FEATURES.length : 0);
  const targetCount = model.causes.length + 1;
  const isScorerValid = ({ trees, network }: Scorer): boolean =>
    trees.length === targetCount &&
    trees.every(
      (ensemble) => ensemble.featureCount === featureCount && ensemble.baseScores.length === 1,
    ) &&
    network.means.length === featureCount &&
    network.output.length === targetCount * (network.units + 1);
  const coveredTargets = chains.flatMap(({ targets }) => targets);
  const areChainsValid =
    coveredTargets.length === targetCount &&
    coveredTargets.every((target, index) => target === index) &&
    chains.every(({ labels, crf }) => labels.length === crf.labelCount);
  const hasPrior = !!model.stages && model.featureNames.includes(PRIOR_FEATURE);
  const areKindsValid =
    !kinds ||
    (kinds.trees.featureCount === featureCount &&
      kinds.trees.baseScores.length === kinds.names.length);
  if (templates) {
    return templates.quantisers.length === featureCount && areChainsValid && areKindsValid;
  }
  return (
    (scorers.length > 0 || (hasPrior && targetCount === 1 && chains.length === 0)) &&
    scorers.every(isScorerValid) &&
    (chains.length === 0 || areChainsValid) &&
    areKindsValid
  );
}
