import * as v from 'valibot';
import { cacheSchema } from '../modelFile.ts';

/** The kernel stores the index of a leaf in one byte. */
const MAX_SPLIT_COUNT = 255;

const finiteSchema = v.pipe(v.number(), v.finite());
const indexSchema = v.pipe(v.number(), v.integer(), v.minValue(0));

/**
 * `[node, feature, threshold, missingSide]`: values at or above `threshold` go right, as do missing
 * values if `missingSide` is 1.
 */
const splitSchema = v.tuple([indexSchema, indexSchema, finiteSchema, v.picklist([0, 1])]);

/** Node 0 is the root; split k makes nodes 2k + 1 (left) and 2k + 2 (right). */
const treeSchema = v.pipe(
  v.object({
    splits: v.pipe(v.array(splitSchema), v.maxLength(MAX_SPLIT_COUNT)),
    /** Each node's score. Those of inner nodes serve only to explain a prediction. */
    values: v.array(finiteSchema),
  }),
  v.check(
    ({ splits, values }) =>
      values.length === 2 * splits.length + 1 &&
      splits.every(([node], splitIndex) => node <= 2 * splitIndex) &&
      new Set(splits.map(([node]) => node)).size === splits.length,
    'The splits do not form a tree.',
  ),
);

export const boostedTreesSchema = v.pipe(
  v.object({
    task: v.picklist(['binary', 'classes', 'choice']),
    featureCount: v.pipe(indexSchema, v.minValue(1)),
    /** One for each output: a score for each class, or else a single score. */
    baseScores: v.pipe(v.array(finiteSchema), v.minLength(1)),
    /** Tree t adds to output t modulo the number of outputs. */
    trees: v.array(treeSchema),
    cache: cacheSchema,
  }),
  v.check(
    ({ trees, featureCount }) =>
      trees.every(({ splits }) => splits.every(([, feature]) => feature < featureCount)),
    'A tree uses a feature that the model does not have.',
  ),
);

export type Tree = v.InferOutput<typeof treeSchema>;
export type BoostedTrees = v.InferOutput<typeof boostedTreesSchema>;

export interface Rows {
  /** Row-major feature values; NaN means missing. */
  readonly values: Float32Array;
  /** Scores that the trees add to, row-major by output. If trained with them, predict with them. */
  readonly initialScores?: ArrayLike<number>;
  /** For `choice`: the first row of each group of candidates, then the number of rows. */
  readonly groupStarts?: ArrayLike<number>;
}

export interface Examples extends Rows {
  /**
   * One label per row. `binary`: 0 or 1. `classes`: the class index. `choice`: 1 for a correct
   * candidate, else 0; a group without a correct candidate is ignored.
   */
  readonly labels: ArrayLike<number>;
  /** One weight per row. A group of candidates has the weight of its first row. */
  readonly weights?: ArrayLike<number>;
}
