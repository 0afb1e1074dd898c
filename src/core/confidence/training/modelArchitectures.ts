import { ResultCache } from '../../base/resultCache.ts';
import { PAPER_AUDIO_FEATURES } from '../../evidence/audioFeatures.ts';
import { PAPER_LATTICE_FEATURES } from '../../evidence/latticeWordFeatures.ts';
import type { Sequences } from '../../learning/crf/model.ts';
import type { Folds } from '../../learning/folds.ts';
import { trainQuantiser } from '../../numeric/quantiser.ts';
import type { FeatureRows } from '../features/featureExtractor.ts';
import { getEvidenceKind } from '../features/featureNames.ts';
import type {
  ConfidenceModel,
  ModelArchitecture,
  FeatureTemplates,
} from '../model/confidenceModel.ts';
import {
  computeMeanScores,
  createStackedInputs,
  createTemplateInputs,
} from '../model/crfInputs.ts';
import { countAttributesPerShift, LEVEL_COUNT, getShifts } from '../model/featureTemplates.ts';
import {
  gatherColumn,
  selectRows,
  scatterColumn,
  gatherValues,
  type ConfidenceExamples,
  type Fold,
  type SequenceSubset,
} from './confidenceExamples.ts';
import { trainCounts } from './trainCounts.ts';
import { trainScorer, type ScorerTrainingOptions } from './trainScorer.ts';

/** The paper drops features that are seen fewer times. */
const MIN_FEATURE_COUNT = 10;

/** Everything that an architecture trains before its CRF. */
export interface BaseModelOutputs {
  readonly parts: Pick<ConfidenceModel, 'confidenceCounts' | 'scorers' | 'templates'>;
  /** The input rows of the model, including any count features. */
  readonly rows: FeatureRows;
  readonly createInputs: (subset: SequenceSubset, targets: readonly number[]) => Sequences;
}

/**
 * The source of the paper's features: the lattice, else the N-best list, else the other systems.
 */
const PAPER_FEATURES_BY_SOURCE = [
  PAPER_LATTICE_FEATURES.map((name) => `lattice.${name}`),
  ['nbest.share', 'scores.posterior', 'nbest.entropy', 'nbest.distinct', 'scores.perWord'],
  ['systems.share', 'systems.entropy', 'systems.distinct'],
];

export function selectFeatures(
  architecture: ModelArchitecture,
  available: readonly string[],
  hasCauses: boolean,
): string[] {
  if (architecture === 'stacked') {
    return [...available];
  }
  const source = PAPER_FEATURES_BY_SOURCE.findIndex(([first]) => available.includes(first));
  const requested = [
    ...(PAPER_FEATURES_BY_SOURCE[source] ?? []),
    ...(source === 0 ? [] : ['decoder.confidence', 'times.duration']),
    ...PAPER_AUDIO_FEATURES.map((name) => `audio.${name}`),
  ];
  const isCausesPaperFeature = (feature: string): boolean =>
    feature === 'times.perPhone' || ['mixtures', 'phones'].includes(getEvidenceKind(feature));
  const features = available.filter(
    (feature) => requested.includes(feature) || (hasCauses && isCausesPaperFeature(feature)),
  );
  return features.length > 0 ? features : ['text.letters'];
}

/** Trains a scorer for each fold. Its scores on the held-out speakers are the CRF's inputs. */
export function trainStackedBase(
  examples: ConfidenceExamples,
  assignment: Folds,
  folds: readonly Fold[],
  getFoldOptions: (fold: number) => ScorerTrainingOptions,
): BaseModelOutputs {
  const { confidenceCounts, rows } = trainCounts(examples, assignment, getFoldOptions(0).progress);
  const scores = examples.targets.map(({ length }) => [
    new Float64Array(length),
    new Float64Array(length),
  ]);
  const scorers = folds.map((fold, index) => {
    const scorer = trainScorer(rows, examples.targets, fold, getFoldOptions(index));
    computeMeanScores([scorer], {
      names: rows.names,
      values: gatherValues(rows, fold.heldOut.rows),
    }).forEach((columns, target) => {
      columns.forEach((column, learner) =>
        scatterColumn(scores[target][learner], fold.heldOut.rows, column),
      );
    });
    return scorer;
  });
  const createInputs = (subset: SequenceSubset, targets: readonly number[]): Sequences => {
    const selected = scores.map((columns) =>
      columns.map((column) => gatherColumn(column, subset.rows)),
    );
    return createStackedInputs(selected, targets, subset.offsets);
  };
  return { parts: { confidenceCounts, scorers }, rows, createInputs };
}

export function trainTemplateBase(
  { rows, causes }: ConfidenceExamples,
  architecture: ModelArchitecture,
): BaseModelOutputs {
  const width = rows.names.length;
  const getColumn = (featureIndex: number): number[] =>
    rows.words.map((_, row) => rows.values[row * width + featureIndex]);
  const wordCounts = new Map<string, number>();
  rows.words.forEach((word) => wordCounts.set(word, (wordCounts.get(word) ?? 0) + 1));
  const templates: FeatureTemplates = {
    quantisers: rows.names.map((_, featureIndex) =>
      trainQuantiser(getColumn(featureIndex), LEVEL_COUNT),
    ),
    words: [...wordCounts.keys()].filter((word) => wordCounts.get(word)! >= MIN_FEATURE_COUNT),
    // The Causes paper's features depend on one label. With its dozen labels, pairs would overfit.
    inTransitions: architecture === 'paper' && causes.length === 0,
    cache: new ResultCache(),
  };
  const counts = new Int32Array(
    getShifts(architecture).length * countAttributesPerShift(templates),
  );
  for (const attribute of createTemplateInputs(rows, architecture, templates).states.attributes) {
    counts[attribute]++;
  }
  const isRetained = (attribute: number): boolean => counts[attribute] >= MIN_FEATURE_COUNT;
  const createInputs = (subset: SequenceSubset): Sequences =>
    createTemplateInputs(selectRows(rows, subset), architecture, templates, isRetained);
  return { parts: { scorers: [], templates }, rows, createInputs };
}
