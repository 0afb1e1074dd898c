import { getArenaMark, releaseToMark } from './arena';
import { writeMinEditAlignment } from './minEditAlignment';
import { computeSimilarity, getSketch } from './similarity';
import {
  getColumnStep,
  CORRECT,
  Operations,
  Region,
  getRowStep,
  SUBSTITUTION,
  Tokens,
} from './operations';
import { addMinCostAlignment } from './weightedAlignment';

/** Longer error runs are not refined, because a match inside them is likely to be accidental. */
const MAX_REFINED_RUN_LENGTH = 32;

/**
 * Small enough that the total reward for the matches in a run is less than the cost of one error.
 */
const MATCH_REWARD: f64 = 0.5 / MAX_REFINED_RUN_LENGTH;
/** Small enough that the total reward for spelling similarity is less than that for one match. */
const SIMILARITY_REWARD: f64 = MATCH_REWARD * MATCH_REWARD;

/** Unit edit costs with tie-breaking rewards. */
@unmanaged
class RunCosts {
  constructor(
    readonly referenceIds: StaticArray<i32>,
    readonly hypothesisIds: StaticArray<i32>,
    readonly usesSimilarity: bool,
  ) {}

  getPairCost(row: i32, column: i32): f64 {
    if (this.referenceIds[row] === this.hypothesisIds[column]) {
      return -MATCH_REWARD;
    }
    return this.usesSimilarity
      ? 1 -
          SIMILARITY_REWARD *
            computeSimilarity(
              getSketch(this.referenceIds[row]),
              getSketch(this.hypothesisIds[column]),
            )
      : 1;
  }

  getDeletionCost(_row: i32): f64 {
    return 1;
  }

  getInsertionCost(): f64 {
    return 1;
  }
}

/**
 * Appends a minimum-edit-distance alignment to `output`, which needs capacity for `reference.length
 * + hypothesis.length` more operations. Within an error run, ties prefer more correct words: `a b`
 * against `b c` gives D C I, not S S. If `usesSimilarity` is set, remaining ties prefer
 * substitutions between similarly spelled words.
 */
export function addAlignment(
  reference: Tokens,
  hypothesis: Tokens,
  usesSimilarity: bool,
  output: Operations,
): void {
  const arenaMark = getArenaMark();
  const codes = output.codes;
  const end = output.length + reference.length + hypothesis.length;
  const costs = new RunCosts(reference.ids, hypothesis.ids, usesSimilarity);
  const run = new Region();
  let index = writeMinEditAlignment(reference, hypothesis, codes, end);
  while (index < end) {
    let runStart = output.length;
    for (; index < end && codes[index] === CORRECT; index++) {
      codes[runStart++] = CORRECT;
    }
    run.skipPairs(runStart - output.length);
    output.length = runStart;
    for (; index < end && codes[index] !== CORRECT; index++) {
      run.extendBy(codes[index]);
      output.push(codes[index]);
    }
    if (canImprove(run, costs)) {
      output.length = runStart;
      realignRun(run, costs, output);
    }
  }
  releaseToMark(arenaMark);
}

function canImprove(run: Region, costs: RunCosts): bool {
  const minLength = min(run.rowCount, run.columnCount);
  const maxLength = max(run.rowCount, run.columnCount);
  if (minLength === 0 || maxLength > MAX_REFINED_RUN_LENGTH) {
    return false;
  }
  const hasChoiceOfPairs = costs.usesSimilarity && minLength < maxLength;
  // At equal cost, a match can only replace two substitutions.
  return hasChoiceOfPairs || (minLength > 1 && hasCommonWord(run, costs));
}

function hasCommonWord(run: Region, costs: RunCosts): bool {
  for (let row = run.firstRow; row < run.firstRow + run.rowCount; row++) {
    for (let column = run.firstColumn; column < run.firstColumn + run.columnCount; column++) {
      if (costs.referenceIds[row] === costs.hypothesisIds[column]) {
        return true;
      }
    }
  }
  return false;
}

function realignRun(run: Region, costs: RunCosts, output: Operations): void {
  const startIndex = output.length;
  addMinCostAlignment(run, costs, output);
  let row = run.firstRow;
  let column = run.firstColumn;
  for (let index = startIndex; index < output.length; index++) {
    const operation = output.codes[index];
    if (operation === SUBSTITUTION && costs.referenceIds[row] === costs.hypothesisIds[column]) {
      output.codes[index] = CORRECT;
    }
    row += getRowStep(operation);
    column += getColumnStep(operation);
  }
}
