import { countErrors, poolErrors, type ErrorCounts } from '../../alignment/errorCounts.ts';
import { getWinningTokens } from '../../alignment/network/confusionNetwork.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import { createGroupedFolds, validateFoldCount } from '../../learning/folds.ts';
import { getPhrase, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';

const GRID_STEPS = 10;

interface VoteParameters {
  readonly alpha: number;
  readonly nullConfidence: number;
}

/** `alpha` and `nullConfidence` are the best values on all the data. */
export interface VoteTuning extends VoteParameters {
  /** The parameters used for each fold: the best on the other folds. */
  readonly folds: readonly VoteParameters[];
  /** The cross-validated estimate of the error rate on new data. */
  readonly heldOutErrorRate: number | null;
}

export interface TuningTask {
  readonly reference: TokenizedTranscript;
  /** For each utterance. A group is held out whole. */
  readonly groups: readonly string[];
  /** Values that the user has set, and that are not searched. */
  readonly fixed: Partial<VoteParameters>;
  readonly seed: number;
  createEnsemble(parameters: VoteParameters): Ensemble;
}

/** Searches a grid for the fewest errors, and cross-validates the search. */
export function tuneVoting(task: TuningTask): VoteTuning {
  const { reference, groups, seed } = task;
  const sizes = groups.map((_, index) => reference.offsets[index + 1] - reference.offsets[index]);
  const folds = createGroupedFolds(groups, { sizes, seed });
  validateFoldCount(folds, 'utterances with words', reference.transcript.path);
  const { count, foldIndices } = folds;
  const grid = createGrid(task.fixed);
  const ensembles = grid.map((parameters) => task.createEnsemble(parameters));
  const errorsByFold = Array.from({ length: count }, () => grid.map(() => poolErrors([])));
  foldIndices.forEach((fold, utterance) => {
    ensembles[0].inputs.progress.report('Tuning', utterance / groups.length);
    countErrorsByEnsemble(ensembles, reference, utterance).forEach((errors, gridIndex) => {
      errorsByFold[fold][gridIndex] = poolErrors([errorsByFold[fold][gridIndex], errors]);
    });
  });
  const findBestGridIndex = (folds: readonly ErrorCounts[][]): number => {
    const totals = grid.map(
      (_, gridIndex) => poolErrors(folds.map((fold) => fold[gridIndex])).errors,
    );
    return totals.indexOf(Math.min(...totals));
  };
  const selectedIndices = errorsByFold.map((_, fold) =>
    findBestGridIndex(errorsByFold.toSpliced(fold, 1)),
  );
  return {
    ...grid[findBestGridIndex(errorsByFold)],
    folds: selectedIndices.map((gridIndex) => grid[gridIndex]),
    heldOutErrorRate: poolErrors(
      selectedIndices.map((gridIndex, fold) => errorsByFold[fold][gridIndex]),
    ).errorRate,
  };
}

/** In descending α, so that a tie goes to frequency voting. */
function createGrid(fixed: Partial<VoteParameters>): VoteParameters[] {
  const steps = Array.from({ length: GRID_STEPS + 1 }, (_, step) => step / GRID_STEPS);
  const alphas = fixed.alpha === undefined ? steps.toReversed() : [fixed.alpha];
  const nullConfidences = fixed.nullConfidence === undefined ? steps : [fixed.nullConfidence];
  return alphas.flatMap((alpha) =>
    (alpha === 1 ? nullConfidences.slice(0, 1) : nullConfidences).map((nullConfidence) => ({
      alpha,
      nullConfidence,
    })),
  );
}

/** Adjacent grid points mostly select the same tokens, so each distinct sequence is scored once. */
function countErrorsByEnsemble(
  ensembles: readonly Ensemble[],
  reference: TokenizedTranscript,
  utterance: number,
): ErrorCounts[] {
  const network = ensembles[0].getNetwork(utterance);
  const referencePhrase = getPhrase(reference, utterance);
  const scored: { tokens: Int32Array; errors: ErrorCounts }[] = [];
  return ensembles.map(({ rule, inputs }) => {
    const tokens = getWinningTokens(network, rule.computeVote(utterance).winners);
    let cached = scored.findLast((entry) => areEqual(entry.tokens, tokens));
    if (!cached) {
      cached = { tokens, errors: countErrors(inputs.scorer.score(referencePhrase, { tokens })) };
      scored.push(cached);
    }
    return cached.errors;
  });
}

function areEqual(first: Int32Array, second: Int32Array): boolean {
  return first.length === second.length && first.every((token, index) => token === second[index]);
}
