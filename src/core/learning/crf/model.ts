import * as v from 'valibot';
import type { SparseRows } from './sparseRows.ts';

const weightsSchema = v.array(v.pipe(v.number(), v.finite()));

export const crfSchema = v.pipe(
  v.object({
    labelCount: v.pipe(v.number(), v.integer(), v.minValue(1)),
    /** A weight for each label: first the biases, then those of each attribute in turn. */
    stateWeights: weightsSchema,
    /** Likewise for each label pair, with index `previousLabel * labelCount + label`. */
    transitionWeights: weightsSchema,
  }),
  v.check(
    ({ labelCount, stateWeights, transitionWeights }) =>
      hasCompleteRows(stateWeights, labelCount) &&
      hasCompleteRows(transitionWeights, labelCount ** 2),
    'The weights do not fit the number of labels.',
  ),
);

function hasCompleteRows(weights: readonly number[], width: number): boolean {
  return weights.length > 0 && weights.length % width === 0;
}

export type Crf = v.InferOutput<typeof crfSchema>;

export interface Sequences {
  /** The attributes for each word's label. */
  readonly states: SparseRows;
  /**
   * The attributes for the label pair of each word and its predecessor. May be the same object as
   * `states`.
   */
  readonly transitions?: SparseRows;
  /**
   * Each sequence's first word index, then the word count. If absent, each word is its own sequence
   * (MaxEnt).
   */
  readonly sequenceStarts?: ArrayLike<number>;
}

export interface LabelledSequences extends Sequences {
  readonly labels: ArrayLike<number>;
}
