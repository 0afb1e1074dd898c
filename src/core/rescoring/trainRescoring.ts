import { alignTranscripts } from '../alignment/alignTranscripts.ts';
import { countTotalErrors } from '../alignment/errorCounts.ts';
import { InputError, type Problem } from '../base/problem.ts';
import type { ProgressReporter } from '../base/progressReporter.ts';
import { Ensemble, type Member } from '../corpus/ensemble.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { computeFusedErrorRate } from '../fusion/ensembleSummary.ts';
import { requireEnsemble } from '../fusion/output/fusedTranscript.ts';
import { createGroupedFolds, validateFoldCount } from '../learning/folds.ts';
import { selectHeldOutGroups } from '../learning/heldOutGroups.ts';
import { writeModel } from '../learning/modelFile.ts';
import { roundToPrecision } from '../numeric/vectors.ts';
import type { ExplicitSettings } from '../settings/settingsSchema.ts';
import { getTokens, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { computeEntryGradients, type EntryGradient } from './entryGradients.ts';
import { findBestRanks } from './nbestFeatureLists.ts';
import { createRescoredMember, getStoredName } from './rescoredMembers.ts';
import { RescoringCandidates } from './rescoringCandidates.ts';
import { RescoringCriterion } from './rescoringCriterion.ts';
import type { RescoringModel, SystemWeights } from './rescoringModel.ts';
import {
  computeDistanceTables,
  createRescoringTrainingSet,
  type RescoringTrainingSet,
} from './rescoringTrainingSet.ts';
import { trainWeights } from './trainWeights.ts';

const GAMMAS = [0, 0.2, 0.4, 0.6, 0.8, 1];
export const DEFAULT_RESCORING_DEPTH = 50;

export interface RescoringOptions {
  /** By default it is chosen by cross-validation. */
  readonly gamma?: number;
  readonly depth?: number;
  /** Whether each system also learns a weight for each word that its entries disagree on. */
  readonly wordFeatures?: boolean;
}

export interface RescoringRates {
  /** In the order of the systems. */
  readonly errorRates: readonly (number | null)[];
  readonly fusedErrorRate: number | null;
}

export interface RescoringEvaluation {
  readonly settings: ExplicitSettings & { readonly reference: string };
  readonly problems: readonly Problem[];
  readonly utteranceCount: number;
  readonly folds: number;
  readonly foldsBy: string;
  readonly gamma: number;
  readonly systems: readonly (Omit<SystemWeights, 'words'> & { readonly wordCount: number })[];
  /** The error rates of the systems' 1-best hypotheses before rescoring. */
  readonly before: RescoringRates;
  /** Each utterance is rescored with weights trained on the other folds. */
  readonly heldOut: readonly (RescoringRates & { readonly gamma: number })[];
}

export interface TrainedRescoring {
  /** The text of the model's file. */
  readonly model: string;
  readonly summary: RescoringEvaluation;
  /** The gradient of every entry at the trained weights. */
  readonly gradients: () => Iterable<EntryGradient>;
}

/** Section VI of Audhkhasi et al. (2014), with the weights of N-best rescoring as parameters. */
export function trainRescoring(
  inputEvaluation: Evaluation,
  options: RescoringOptions = {},
): TrainedRescoring {
  const evaluation = withoutModel(inputEvaluation);
  const { reference, settings, utteranceIds } = evaluation;
  if (!reference) {
    throw InputError.fromMessage(undefined, 'Training needs a reference.');
  }
  const { depth = DEFAULT_RESCORING_DEPTH, wordFeatures = false } = options;
  const systems = createCandidates(evaluation, depth);
  const { groups, groupedBy } = selectHeldOutGroups(evaluation);
  const sizes = groups.map((_, utterance) => getTokens(reference, utterance).length);
  const folds = createGroupedFolds(groups, { sizes, seed: settings.seed });
  validateFoldCount(folds, 'utterances with words', reference.transcript.path);
  const { count, foldIndices } = folds;
  const gammas =
    systems.length === 1 ? [0] : options.gamma === undefined ? GAMMAS : [options.gamma];
  const tables = gammas.some(Boolean) ? computeDistanceTables(evaluation, systems) : [];
  const trainingSets = systems.map((candidates) =>
    createRescoringTrainingSet(evaluation, reference, candidates, wordFeatures),
  );
  const lists = trainingSets.map((trainingSet) => trainingSet.lists);
  const priors = trainingSets.map((trainingSet) => trainingSet.prior);
  const allUtterances = [...utteranceIds.keys()];
  const heldOut = gammas.map((gamma, gammaIndex) => {
    const ranksByFold = Array.from({ length: count }, (_, fold) => {
      const trainingUtterances = allUtterances.filter(
        (utterance) => foldIndices[utterance] !== fold,
      );
      const progress = createFixedProgress(
        evaluation.progress,
        (gammaIndex + fold / count) / gammas.length,
      );
      const weights = trainWeights(
        new RescoringCriterion(lists, tables, trainingUtterances, gamma),
        priors,
        progress,
      );
      return lists.map((systemLists, system) => findBestRanks(systemLists, weights[system]));
    });
    const members = systems.map((candidates, system) => {
      const ranks = foldIndices.map((fold, utterance) => ranksByFold[fold][system][utterance]);
      return createRescoredMember(candidates, system, ranks);
    });
    return { gamma, ...computeErrorRates(evaluation, reference, members) };
  });
  const { gamma } = heldOut.reduce((best, trial) =>
    trial.fusedErrorRate! < best.fusedErrorRate! ? trial : best,
  );
  const criterion = new RescoringCriterion(lists, tables, allUtterances, gamma);
  const weights = trainWeights(criterion, priors, createFixedProgress(evaluation.progress, 1));
  const systemWeights = trainingSets.map((trainingSet, system) =>
    toSystemWeights(evaluation, trainingSet, weights[system]),
  );
  const { unit, normalize } = settings;
  const model: RescoringModel = { gamma, depth, unit, normalize, systems: systemWeights };
  const originalMembers = evaluation.systems.map(({ name, tokenized }, system) => ({
    name,
    system,
    rank: 0,
    tokenized,
  }));
  return {
    model: writeModel('rescoring', model),
    summary: {
      settings: { reference: reference.transcript.path, ...settings },
      problems: evaluation.problems,
      utteranceCount: utteranceIds.length,
      folds: count,
      foldsBy: groupedBy,
      gamma,
      systems: systemWeights.map(({ words, ...rest }) => ({ ...rest, wordCount: words.length })),
      before: computeErrorRates(evaluation, reference, originalMembers),
      heldOut,
    },
    gradients: () => computeEntryGradients(criterion, trainingSets, weights, utteranceIds),
  };
}

/** Removes `settings.fusionModel`, which may name the file that is about to be written. */
function withoutModel(evaluation: Evaluation): Evaluation {
  const { fusionModel, ...settings } = evaluation.settings;
  return fusionModel === undefined ? evaluation : evaluation.derive({ settings });
}

function createCandidates(evaluation: Evaluation, depth: number): RescoringCandidates[] {
  if (evaluation.systems.every(({ nbest }) => nbest.length < 2)) {
    const message =
      'No system has an N-best list, so there is nothing to rescore. ' +
      'Give the lists, or put each beside its system, as m1.nbest.txt beside m1.ctm.';
    throw InputError.fromMessage(undefined, message);
  }
  return evaluation.systems.map((system) => new RescoringCandidates(evaluation, system, depth));
}

/**
 * Always reports `fraction`, so that many short optimisations appear as one task and can still be
 * cancelled.
 */
function createFixedProgress(progress: ProgressReporter, fraction: number): ProgressReporter {
  return { report: () => progress.report('Training weights', fraction) };
}

function computeErrorRates(
  evaluation: Evaluation,
  reference: TokenizedTranscript,
  members: readonly Member[],
): RescoringRates {
  const { scorer, progress, utteranceIds } = evaluation;
  const ensemble = new Ensemble({ ...requireEnsemble(evaluation).inputs, members });
  return {
    errorRates: members.map(
      ({ tokenized }) =>
        countTotalErrors(alignTranscripts(reference, tokenized, { scorer, progress })).errorRate,
    ),
    fusedErrorRate: computeFusedErrorRate(ensemble, [...utteranceIds.keys()]),
  };
}

function toSystemWeights(
  evaluation: Evaluation,
  trainingSet: RescoringTrainingSet,
  weights: Float64Array,
): SystemWeights {
  const { features, system } = trainingSet.candidates;
  return {
    name: getStoredName(system, evaluation),
    features: features.map(({ name }, index) => [name, roundToPrecision(weights[index])]),
    words: trainingSet.tokens.map((token, index) => [
      evaluation.vocabulary.words[token],
      roundToPrecision(weights[features.length + index], 3),
    ]),
  };
}
