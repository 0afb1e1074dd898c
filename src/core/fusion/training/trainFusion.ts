import {
  countErrors,
  poolErrors,
  countTotalErrors,
  type ErrorCounts,
} from '../../alignment/errorCounts.ts';
import { InputError, type Problem } from '../../base/problem.ts';
import type { Evaluation } from '../../corpus/evaluation.ts';
import { createGroupedFolds, validateFoldCount, type Folds } from '../../learning/folds.ts';
import { selectGrouping, groupBySpeaker } from '../../learning/heldOutGroups.ts';
import { writeModel } from '../../learning/modelFile.ts';
import { DEFAULT_SEED, pickSettings } from '../../settings/settings.ts';
import type { ExplicitSettings } from '../../settings/settingsSchema.ts';
import {
  getPhrase,
  getTokens,
  type TokenizedTranscript,
} from '../../transcript/tokenizedTranscript.ts';
import { getOracleErrors } from '../ensembleSummary.ts';
import { computeEnsembleStatistics } from '../learned/computeEnsembleStatistics.ts';
import type { FusionModel } from '../learned/fusionModel.ts';
import { hasTranscribers } from '../learned/hypothesisSources.ts';
import { loadBuiltInModel, describeInputs } from '../learned/loadFusionModel.ts';
import { requireEnsemble } from '../output/fusedTranscript.ts';
import { withVotingSettings } from '../voting/createVoting.ts';
import { createTrainingBatch, getPredictedTokens, type TrainingBatch } from './trainingBatch.ts';
import { trainCalibration } from './trainStages.ts';
import { COUNT_FOLDS, trainUserPasses, TREE_FOLDS } from './trainUserPasses.ts';

/** With fewer contested slots, the model mostly fits noise. */
const MIN_CONTESTED_SLOTS = 100;
/** With fewer contested slots, the built-in calibration is better than a newly trained one. */
const MIN_CALIBRATION_SLOTS = 1000;
const RECORDING_BLOCK_COUNT = 2 * COUNT_FOLDS;

/** What `misheard train fusion --json` prints. */
export interface FusionEvaluation {
  readonly settings: ExplicitSettings & { readonly reference: string };
  readonly problems: readonly Problem[];
  readonly utteranceCount: number;
  /** The slots in which the hypotheses disagree. */
  readonly contestedSlots: number;
  readonly folds: number;
  /** The grouping unit, which is never split between folds. */
  readonly foldsBy: 'speaker' | 'recording';
  readonly bestSystem: ErrorCounts & { readonly name: string };
  readonly frequency: ErrorCounts;
  readonly builtIn: ErrorCounts;
  /** Each fold is fused with trees and counts trained on the other folds. */
  readonly heldOut: ErrorCounts;
  /** The trained passes in the model. 0 if none cross-validated better than the built-in model. */
  readonly trainedPasses: number;
  /** A lower bound: the errors of the best path through the networks. */
  readonly oracle: Pick<ErrorCounts, 'errors' | 'errorRate'>;
}

export interface TrainedFusion {
  /** The text of the model file. */
  readonly model: string;
  readonly summary: FusionEvaluation;
}

/** Throws an `InputError` if there is no reference, a single hypothesis, or too little data. */
export function trainFusion(evaluation: Evaluation): TrainedFusion {
  const { reference, settings, progress, scorer, utteranceIds } = evaluation;
  if (!reference) {
    throw InputError.fromMessage(undefined, 'Training needs a reference.');
  }
  const ensemble = requireEnsemble(evaluation);
  const seed = settings.seed ?? DEFAULT_SEED;
  const { foldsBy, count, foldIndices } = assignFolds(evaluation, reference, seed);
  const statistics = computeEnsembleStatistics(evaluation, ensemble);
  const utterancesByFold = Map.groupBy(foldIndices.keys(), (utterance) => foldIndices[utterance]);
  const batches = Array.from(utterancesByFold, ([fold, utterances], index) => {
    progress.report('Labelling slots', index / utterancesByFold.size);
    return createTrainingBatch(ensemble, statistics, utterances, fold);
  });
  const contestedSlots = countContestedSlots(batches, reference);
  const countFusionErrors = (getTokens: (utterance: number) => Int32Array): ErrorCounts =>
    poolErrors(
      utteranceIds.map((_, utterance) => {
        progress.report('Scoring', utterance / utteranceIds.length);
        return countErrors(
          scorer.score(getPhrase(reference, utterance), { tokens: getTokens(utterance) }),
        );
      }),
    );
  const countPredictionErrors = (): ErrorCounts => {
    const tokensByUtterance = new Map(
      batches.flatMap((batch) =>
        getPredictedTokens(batch).map(
          (tokens, index) => [batch.examples[index].candidateSet.utterance, tokens] as const,
        ),
      ),
    );
    return countFusionErrors((utterance) => tokensByUtterance.get(utterance)!);
  };

  // The built-in passes are copied into the model, so that it stays valid when they change.
  const builtIn = loadBuiltInModel(evaluation);
  batches.forEach(({ candidateScorer }, index) => {
    progress.report('Fusing', index / batches.length);
    candidateScorer.runPasses(builtIn.passes);
  });
  const builtInErrors = countPredictionErrors();
  const { fusionCounts, passes } = trainUserPasses(
    batches,
    () => countPredictionErrors().errors,
    seed,
    progress,
  );
  const model: FusionModel = {
    passes: builtIn.passes,
    trained: {
      ...describeInputs(evaluation, hasTranscribers(evaluation)),
      fusionCounts: fusionCounts.serialize(),
      passes,
    },
    poolsVariants: true,
    calibration:
      contestedSlots < MIN_CALIBRATION_SLOTS
        ? builtIn.calibration
        : trainCalibration(batches, { seed, progress }),
  };

  const frequencyEnsemble = withVotingSettings(evaluation, ensemble, {
    method: 'frequency',
    weights: undefined,
  });
  const [bestSystem] = evaluation.systems
    .map(({ name, alignment }) => ({ name, ...countTotalErrors(alignment!) }))
    .sort((a, b) => a.errors - b.errors);
  const oracleErrors = utteranceIds.reduce(
    (sum, _, index) => sum + getOracleErrors(ensemble, index),
    0,
  );
  const explicitSettings = pickSettings(settings, ['reading', 'text', 'alignment']);
  const summary: FusionEvaluation = {
    settings: { reference: reference.transcript.path, ...explicitSettings, seed },
    problems: evaluation.problems,
    utteranceCount: utteranceIds.length,
    contestedSlots,
    folds: Math.min(count, TREE_FOLDS),
    foldsBy,
    bestSystem,
    frequency: countFusionErrors((utterance) => frequencyEnsemble.getFusedTokens(utterance)),
    builtIn: builtInErrors,
    heldOut: countPredictionErrors(),
    trainedPasses: passes.length,
    oracle: { errors: oracleErrors, errorRate: oracleErrors / builtInErrors.referenceLength },
  };
  return { model: writeModel('fusion', model), summary };
}

function assignFolds(
  evaluation: Evaluation,
  reference: TokenizedTranscript,
  seed: number,
): Pick<FusionEvaluation, 'foldsBy'> & Folds {
  const { recordings } = evaluation.utteranceSet;
  const sizes = recordings.map((_, utterance) => getTokens(reference, utterance).length);
  const { groupedBy, groups } = selectGrouping<FusionEvaluation['foldsBy']>({
    preferred: [groupBySpeaker(evaluation)],
    fallback: { groupedBy: 'recording', groups: groupIntoBlocks(recordings) },
    sizes,
  });
  const folds = createGroupedFolds(groups, { count: COUNT_FOLDS, seed, sizes });
  validateFoldCount(folds, 'recordings or speakers', reference.transcript.path);
  return { foldsBy: groupedBy, ...folds };
}

/** Adjacent recordings tend to share a speaker and topic, unlike new data, so they share a fold. */
function groupIntoBlocks(recordings: readonly string[]): string[] {
  const indices = new Map([...new Set(recordings)].map((recording, index) => [recording, index]));
  const blockSize = Math.ceil(indices.size / RECORDING_BLOCK_COUNT);
  return recordings.map((recording) => String(Math.floor(indices.get(recording)! / blockSize)));
}

/** Throws an `InputError` if the count is below `MIN_CONTESTED_SLOTS`. */
function countContestedSlots(
  batches: readonly TrainingBatch[],
  reference: TokenizedTranscript,
): number {
  const count = batches.reduce(
    (sum, { candidateScorer }) => sum + candidateScorer.contestedSlotCount,
    0,
  );
  if (count < MIN_CONTESTED_SLOTS) {
    throw InputError.fromMessage(
      reference.transcript.path,
      `Too little data: the hypotheses disagree in ${count} slots, and training needs at least ${MIN_CONTESTED_SLOTS}. ` +
        '"misheard fuse" works without training.',
    );
  }
  return count;
}
