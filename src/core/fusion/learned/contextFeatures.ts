import { combineKeys } from '../../learning/countTable.ts';
import { Markup } from '../../transcript/transcript.ts';
import { findMaxOverVoters, averageOverVoters, type CandidateBatch } from './candidateBatch.ts';
import type { EnsembleStatistics } from './ensembleStatistics.ts';
import { computeSmoothedProbability, computeUnigramProbability } from './ngrams.ts';
import type { UtteranceCandidates, SlotCandidate, WeightedVoter } from './utteranceCandidates.ts';

/** Window radii, in slots. */
const NEAR_RADIUS = 2;
const FAR_RADIUS = 10;

/** The two words on each side of a slot, in the sentence that the current posteriors select. */
export interface WordContext {
  readonly farLeft: number;
  readonly left: number;
  readonly right: number;
  readonly farRight: number;
}

/** Returns one context per candidate row. */
export function computeWordContexts(
  { candidateSets }: CandidateBatch,
  posteriors: Float64Array,
): WordContext[] {
  const contexts: WordContext[] = [];
  for (const candidateSet of candidateSets.filter(({ candidates }) => candidates.length > 0)) {
    const words: number[] = [Markup.Null, Markup.Null];
    /** For each slot and the end, how many of `words` lie before it. */
    const counts = [words.length];
    for (let slot = 0; slot < candidateSet.network.slotCount; slot++) {
      const token = candidateSet.getToken(slot, candidateSet.getTopVoter(slot, posteriors));
      counts.push(token === Markup.Null ? words.length : words.push(token));
    }
    words.push(Markup.Null, Markup.Null);
    for (const { slot } of candidateSet.candidates) {
      contexts.push({
        farLeft: words[counts[slot] - 2],
        left: words[counts[slot] - 1],
        right: words[counts[slot + 1]],
        farRight: words[counts[slot + 1] + 1],
      });
    }
  }
  return contexts;
}

/** Means of a per-cell value over a window of slots, for any column. */
export class WindowMeans {
  private readonly prefixSums: number[] = [];
  private readonly width: number;

  /** `values` are laid out like a network's cells. */
  constructor(values: readonly number[], width: number) {
    this.width = width;
    for (let cell = -width; cell < values.length; cell++) {
      this.prefixSums.push(cell < 0 ? 0 : this.prefixSums[cell] + values[cell]);
    }
  }

  /** Excludes `slot` itself. Returns 1 if the window has no other slot. */
  computeMean(slot: number, column: number, before: number, after = before): number {
    const { prefixSums, width } = this;
    const first = Math.max(0, slot - before);
    const end = Math.min(prefixSums.length / width - 1, slot + after + 1);
    const centerValue = prefixSums[(slot + 1) * width + column] - prefixSums[slot * width + column];
    const sum = prefixSums[end * width + column] - prefixSums[first * width + column] - centerValue;
    return end - first > 1 ? sum / (end - first - 1) : 1;
  }
}

/** Cells of unanimous slots, which always hold words, have the value 1. */
function createWindowMeans(
  { network, candidates }: UtteranceCandidates,
  getValue: (candidate: SlotCandidate) => number,
): WindowMeans {
  const values = new Array<number>(network.tokens.length).fill(1);
  for (const candidate of candidates) {
    for (const { column } of candidate.voters) {
      values[candidate.slot * network.width + column] = getValue(candidate);
    }
  }
  return new WindowMeans(values, network.width);
}

/**
 * Adds the posteriors of each candidate's voters in neighbouring slots, which couples adjacent
 * decisions.
 */
export function addNeighbourFeatures(batch: CandidateBatch, posteriors: Float64Array): void {
  const posteriorMeans = batch.mapUtterancesToRows((candidateSet) =>
    createWindowMeans(candidateSet, ({ row }) => posteriors[row]),
  );
  const createWindowGetter =
    (windowMeans: readonly WindowMeans[], before: number, after = before) =>
    ({ column }: WeightedVoter, { row, slot }: SlotCandidate) =>
      windowMeans[row].computeMean(slot, column, before, after);
  const getPreviousMean = createWindowGetter(posteriorMeans, 1, 0);
  const getNextMean = createWindowGetter(posteriorMeans, 0, 1);
  const getNearMean = createWindowGetter(posteriorMeans, NEAR_RADIUS);
  const getFarMean = createWindowGetter(posteriorMeans, FAR_RADIUS);

  batch.addWithMargin('beliefBefore', (candidate) => averageOverVoters(candidate, getPreviousMean));
  batch.addWithMargin('beliefAfter', (candidate) => averageOverVoters(candidate, getNextMean));
  batch.addWithMargin('bestBeliefNear', (candidate) => findMaxOverVoters(candidate, getNearMean));
  batch.addWeightFraction(
    'shareByNear',
    (voter, candidate) => voter.weight * (getNearMean(voter, candidate) ** 2 + 0.01),
  );
  batch.addWeightFraction(
    'shareByFar',
    (voter, candidate) => voter.weight * (getFarMean(voter, candidate) ** 4 + 0.001),
  );
  if (batch.isRequired('wordsNear')) {
    const wordDensities = batch.mapUtterancesToRows((candidateSet) =>
      createWindowMeans(candidateSet, ({ token }) => Number(token !== Markup.Null)),
    );
    const getNearWordDensity = createWindowGetter(wordDensities, NEAR_RADIUS);
    batch.addWithCompetitor('wordsNear', (candidate) =>
      averageOverVoters(candidate, getNearWordDensity),
    );
  }
}

/**
 * The count of the n-gram `key`, minus what the candidate's voters contributed in this slot with
 * the neighbours `left` and `right`.
 */
function countOtherOccurrences(
  key: number,
  candidate: SlotCandidate,
  left?: number,
  right?: number,
): number {
  const { candidateSet, slot, voters } = candidate;
  let localCount = 0;
  for (let index = 0; index < voters.length; index++) {
    const matchesLeft =
      left === undefined || candidateSet.getPreviousToken(slot, voters[index]) === left;
    const matchesRight =
      right === undefined || candidateSet.getNextToken(slot, voters[index]) === right;
    localCount += matchesLeft && matchesRight ? voters[index].ngramWeight : 0;
  }
  const remainder = candidateSet.statistics.ngrams.get(key) - localCount;
  return remainder < 1e-3 ? 0 : remainder;
}

/**
 * Adds the candidate's n-gram counts in the rest of the hypotheses, alone and with its context
 * words.
 */
export function addNgramFeatures(
  batch: CandidateBatch,
  { keys, ngrams }: EnsembleStatistics,
  contexts: readonly WordContext[],
): void {
  const unigramCounts = batch.computeFeature('uses', (candidate) =>
    candidate.token === Markup.Null ? NaN : countOtherOccurrences(keys[candidate.token], candidate),
  );
  batch.addFeature(
    'usesOverRival',
    ({ row, competitor }) => (unigramCounts[row] + 0.3) / (unigramCounts[competitor.row] + 0.3),
  );
  const leftBigramCounts = batch.computeFeature('usesAfterLeft', (candidate) => {
    const { left, right } = contexts[candidate.row];
    return candidate.token === Markup.Null
      ? countOtherOccurrences(combineKeys(keys[left], keys[right]), candidate, left, right)
      : countOtherOccurrences(combineKeys(keys[left], keys[candidate.token]), candidate, left);
  });
  const rightBigramCounts = batch.computeFeature('usesBeforeRight', (candidate) => {
    const { right } = contexts[candidate.row];
    return candidate.token === Markup.Null
      ? leftBigramCounts[candidate.row]
      : countOtherOccurrences(
          combineKeys(keys[candidate.token], keys[right]),
          candidate,
          undefined,
          right,
        );
  });
  batch.addWithCompetitor('usesBetween', (candidate) => {
    const { left, right } = contexts[candidate.row];
    const key = combineKeys(combineKeys(keys[left], keys[candidate.token]), keys[right]);
    return candidate.token === Markup.Null
      ? NaN
      : countOtherOccurrences(key, candidate, left, right);
  });
  batch.addWithMargin('fluency', ({ row, token }) => {
    const leftCount = ngrams.get(keys[contexts[row].left]);
    const rightProbability = computeUnigramProbability(
      ngrams,
      ngrams.get(keys[contexts[row].right]),
    );
    if (token === Markup.Null) {
      return Math.log(
        computeSmoothedProbability(leftBigramCounts[row], leftCount, rightProbability) /
          rightProbability,
      );
    }
    const conditionalProbability = computeSmoothedProbability(
      leftBigramCounts[row],
      leftCount,
      computeUnigramProbability(ngrams, unigramCounts[row]),
    );
    return Math.log(
      (conditionalProbability *
        computeSmoothedProbability(rightBigramCounts[row], unigramCounts[row], rightProbability)) /
        rightProbability,
    );
  });
  batch.addWithCompetitor('repeats', ({ row, token }) =>
    token === Markup.Null
      ? NaN
      : Number(token === contexts[row].left || token === contexts[row].right),
  );
}
