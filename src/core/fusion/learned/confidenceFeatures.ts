import { Markup } from '../../transcript/transcript.ts';
import {
  averageOverVoters,
  findMaxOverVoters,
  sumOverVoters,
  type CandidateBatch,
} from './candidateBatch.ts';
import type { SystemProfile } from './systemProfiles.ts';
import type { SlotCandidate, WeightedVoter } from './utteranceCandidates.ts';

/** Window radii, in words. */
const NEAR_RADIUS = 1;
const FAR_RADIUS = 6;
/** Keeps the log odds of a confidence of 0 or 1 finite. */
const ODDS_EPSILON = 0.01;

/**
 * Adds features of the voters' word confidences, which any of them may lack. Calibrated ones are
 * comparable as they are; a decoder's are comparable by their quantile within its system.
 */
export function addConfidenceFeatures(
  batch: CandidateBatch,
  profiles: readonly SystemProfile[],
): void {
  if (!batch.hasVoter(({ confidences }) => confidences)) {
    return;
  }
  batch.addWithCompetitor('confidence', (candidate) => averageOverVoters(candidate, getConfidence));
  batch.addWithMargin('maxConfidence', (candidate) => findMaxOverVoters(candidate, getConfidence));
  batch.addWithMargin('confidenceOdds', (candidate) =>
    sumOverVoters(candidate, (voter) => {
      const confidence = getConfidence(voter, candidate);
      const odds = (confidence + ODDS_EPSILON) / (1 - confidence + ODDS_EPSILON);
      return voter.votes * Math.log(odds) || 0;
    }),
  );
  batch.addWithCompetitor('confidenceQuantile', (candidate) =>
    findMaxOverVoters(candidate, (voter) =>
      computeQuantile(profiles.at(voter.outputIndex)?.confidences, getConfidence(voter, candidate)),
    ),
  );
  batch.addWithMargin('confidenceNear', (candidate) =>
    findMaxOverVoters(candidate, (voter) => averageNearby(voter, candidate, NEAR_RADIUS)),
  );
  batch.addWithMargin('confidenceFar', (candidate) =>
    findMaxOverVoters(candidate, (voter) => averageNearby(voter, candidate, FAR_RADIUS)),
  );
  batch.addWithMargin('systemConfidence', (candidate) =>
    findMaxOverVoters(
      candidate,
      ({ outputIndex }) => profiles.at(outputIndex)?.meanConfidence ?? NaN,
    ),
  );
}

function getConfidence(voter: WeightedVoter, { candidateSet, slot }: SlotCandidate): number {
  return candidateSet.getConfidence(slot, voter);
}

/** The fraction of `sortedValues` that are below `value`. */
function computeQuantile(sortedValues: Float64Array | undefined, value: number): number {
  if (!sortedValues || Number.isNaN(value)) {
    return NaN;
  }
  let low = 0;
  let high = sortedValues.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sortedValues[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low / sortedValues.length;
}

/** The mean confidence of the voter's words within `radius` of the slot. A null word has one too. */
function averageNearby(
  voter: WeightedVoter,
  { candidateSet, slot, token }: SlotCandidate,
  radius: number,
): number {
  const confidences = voter.confidences?.();
  if (!confidences) {
    return NaN;
  }
  const position = candidateSet.countPrecedingWords(slot, voter);
  const start = Math.max(0, position - radius);
  const end = Math.min(confidences.length, position + Number(token !== Markup.Null) + radius);
  let total = 0;
  for (let index = start; index < end; index++) {
    total += confidences[index];
  }
  return total / (end - start);
}
