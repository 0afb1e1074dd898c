// Simulates a kind of input from a decode that has more evidence, by masking features.
import { getEvidenceKind, PRIOR_FEATURE } from '../../src/core/confidence/features/featureNames.ts';
import {
  BASELINE_INPUTS,
  computeBaselineScores,
} from '../../src/core/confidence/model/baselineScores.ts';
import { computeStageCorrections, type Stage } from '../../src/core/confidence/model/stages.ts';
import { allocateFeatureTable, type FeatureTable } from '../../src/core/learning/featureTable.ts';
import type { TrainingSample } from './confidenceExamples.ts';
import { EVIDENCE_BY_INPUT, type InputKind } from './confidenceInputs.ts';

const ENGLISH_FEATURES = 'nDictionary|rivalSound|rivalLogProbability|language\\.(fit|logProb)';

/** A row whose `variant` is below a `limit` also lacks the features of the first such entry. */
const VARIANTS = [
  // A language without a frequency table, one without a filter of rare words, then any but English.
  { limit: 0.03, pattern: new RegExp(`${ENGLISH_FEATURES}|[zZ]ipf|numberWord|nonWord`) },
  { limit: 0.07, pattern: new RegExp(`${ENGLISH_FEATURES}|nonWord`) },
  { limit: 0.12, pattern: new RegExp(ENGLISH_FEATURES) },
  // Text without case and punctuation.
  { limit: 0.22, pattern: /language\.(capital|punctuation)/ },
];

export interface MaskedRow {
  readonly sample: TrainingSample;
  readonly row: number;
  readonly input: InputKind;
  /** A uniform random number from 0 to 1. If absent, only `input` is applied. */
  readonly variant?: number;
}

function gatherFeatures(rows: readonly MaskedRow[], names: readonly string[]): FeatureTable {
  const table = allocateFeatureTable(names, rows.length);
  const columnsByMask = new Map<string, number[]>();
  rows.forEach(({ sample, row, input, variant = 1 }, index) => {
    if (sample !== rows[index - 1]?.sample) {
      columnsByMask.clear();
    }
    const variantIndex = VARIANTS.findIndex(({ limit }) => variant < limit);
    const columns = columnsByMask.getOrInsertComputed(input + variantIndex, () =>
      names.map((name) => {
        const isEnabled =
          EVIDENCE_BY_INPUT[input].includes(getEvidenceKind(name)) &&
          !VARIANTS[variantIndex]?.pattern.test(name);
        return isEnabled ? sample.names.indexOf(name) : -1;
      }),
    );
    for (let column = 0; column < columns.length; column++) {
      if (columns[column] >= 0) {
        table.values[index * names.length + column] =
          sample.values[row * sample.names.length + columns[column]];
      }
    }
  });
  return table;
}

function withPrior(table: FeatureTable, prior: ArrayLike<number>): FeatureTable {
  const { names, values } = table;
  const column = names.indexOf(PRIOR_FEATURE);
  for (let row = 0; row < prior.length; row++) {
    values[row * names.length + column] = prior[row];
  }
  return table;
}

/** The log-odds that each word is wrong, as `applyStages` would compute them for its input. */
export function computeMaskedScores(
  rows: readonly MaskedRow[],
  stages: readonly Stage[],
): Float64Array {
  const scores = computeBaselineScores(gatherFeatures(rows, BASELINE_INPUTS));
  for (const stage of stages) {
    const indices = [...rows.keys()].filter((index) => {
      const { input, sample } = rows[index];
      const kinds = stage.evidence.filter((kind) => EVIDENCE_BY_INPUT[input].includes(kind));
      return kinds.some((kind) => sample.evidence.includes(kind));
    });
    const table = gatherFeatures(
      indices.map((index) => rows[index]),
      stage.featureNames,
    );
    const prior = indices.map((index) => scores[index]);
    computeStageCorrections(stage, withPrior(table, prior).values).forEach(
      (correction, position) => (scores[indices[position]] += correction),
    );
  }
  return scores;
}

/** `names` includes the prior, which is the output of `stages`. */
export function createMaskedTable(
  rows: readonly MaskedRow[],
  names: readonly string[],
  stages: readonly Stage[],
): FeatureTable {
  return withPrior(gatherFeatures(rows, names), computeMaskedScores(rows, stages));
}
