import { predictScores } from '../../learning/boosting/predict.ts';
import type { Sequences } from '../../learning/crf/model.ts';
import { SparseRowsBuilder } from '../../learning/crf/sparseRows.ts';
import { computeNetworkScores } from '../../learning/multilayerPerceptron.ts';
import type { FeatureTable } from '../../learning/featureTable.ts';
import { PRIOR_FEATURE } from '../features/featureNames.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';
import type { ModelArchitecture, Scorer, FeatureTemplates } from './confidenceModel.ts';
import { getShifts, createTemplateAttributes } from './featureTemplates.ts';

/** Log-odds are clamped to this magnitude: larger ones only reflect a lack of counter-examples. */
const MAX_SCORE = 10;

/** For each target, each row's log-odds from the trees and from the network. */
export type ScorerOutputs = readonly (readonly Float64Array[])[];

/** Returns the column {@link PRIOR_FEATURE}, if `table` has it. */
export function getPriorScores({ names, values }: FeatureTable): Float64Array | undefined {
  const column = names.indexOf(PRIOR_FEATURE);
  if (column < 0) {
    return undefined;
  }
  const scores = new Float64Array(values.length / names.length);
  return scores.map((_, row) => values[row * names.length + column]);
}

/** If `table` has a prior, the scores for "wrong" are corrections to it. */
export function computeMeanScores(scorers: readonly Scorer[], table: FeatureTable): ScorerOutputs {
  const { values } = table;
  const priorScores = getPriorScores(table);
  const [total, ...rest] = scorers.map(({ trees, network }) =>
    computeNetworkScores(network, values).map((networkLogOdds, target) => [
      predictScores(trees[target], { values }),
      networkLogOdds,
    ]),
  );
  total.forEach((columns, target) => {
    columns.forEach((column, learner) => {
      for (let row = 0; row < column.length; row++) {
        let sum = column[row];
        for (const scores of rest) {
          sum += scores[target][learner][row];
        }
        const score = sum / scorers.length + (target === 0 ? (priorScores?.[row] ?? 0) : 0);
        column[row] = Math.max(-MAX_SCORE, Math.min(MAX_SCORE, score));
      }
    });
  });
  return total;
}

/** Creates the inputs of a CRF over `targets` in the stacked architecture. */
export function createStackedInputs(
  scores: ScorerOutputs,
  targets: readonly number[],
  offsets: Int32Array,
): Sequences {
  const columns = targets.flatMap((target) => scores[target]);
  const builder = new SparseRowsBuilder();
  const [treeLogOdds, networkLogOdds] = columns;
  const getMeanScore = (row: number): number => (treeLogOdds[row] + networkLogOdds[row]) / 2;
  for (let sequence = 0; sequence + 1 < offsets.length; sequence++) {
    const [start, end] = [offsets[sequence], offsets[sequence + 1]];
    for (let row = start; row < end; row++) {
      for (let attribute = 0; attribute < columns.length; attribute++) {
        builder.add(attribute, columns[attribute][row]);
      }
      // The scorers already use the neighbours. These attributes let the CRF avoid counting them
      // twice.
      builder.add(columns.length, row > start ? getMeanScore(row - 1) : 0);
      builder.add(columns.length + 1, row + 1 < end ? getMeanScore(row + 1) : 0);
      builder.add(columns.length + 2, Number(row === start) + Number(row + 1 === end));
      builder.endRow();
    }
  }
  return { states: builder.build(), sequenceStarts: offsets };
}

/** Creates the inputs of a CRF in the papers' architectures. */
export function createTemplateInputs(
  rows: FeatureRows,
  architecture: ModelArchitecture,
  templates: FeatureTemplates,
  isRetained?: (attribute: number) => boolean,
): Sequences {
  const states = createTemplateAttributes(rows, templates, getShifts(architecture), isRetained);
  return {
    states,
    transitions: templates.inTransitions ? states : undefined,
    sequenceStarts: architecture === 'maxent' ? undefined : rows.offsets,
  };
}
