import * as v from 'valibot';

/**
 * `acoustic` and `language` are Kaldi's costs, negated; `score` is a list's single log score;
 * `length` counts words; `rank` is −log(1 + zero-based rank).
 */
const FEATURE_NAMES = ['acoustic', 'language', 'score', 'length', 'rank'] as const;
export type FeatureName = (typeof FEATURE_NAMES)[number];

const finiteNumberSchema = v.pipe(v.number(), v.finite());

export const rescoringModelSchema = v.object({
  gamma: finiteNumberSchema,
  /** Only this many entries of each list are rescored. */
  depth: v.pipe(v.number(), v.integer(), v.minValue(1)),
  /** The token unit and normalisation used in training. */
  unit: v.string(),
  normalize: v.string(),
  systems: v.array(
    v.object({
      name: v.string(),
      /** Empty for a system that had no list. */
      features: v.array(v.tuple([v.picklist(FEATURE_NAMES), finiteNumberSchema])),
      /** Added for each occurrence of the word. */
      words: v.array(v.tuple([v.string(), finiteNumberSchema])),
    }),
  ),
});

export type RescoringModel = v.InferOutput<typeof rescoringModelSchema>;
export type SystemWeights = RescoringModel['systems'][number];
