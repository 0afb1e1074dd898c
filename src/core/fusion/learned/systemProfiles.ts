import { cachePerOwner } from '../../base/resultCache.ts';
import { smoothMean } from '../../learning/outcomeCounts.ts';
import { sum } from '../../numeric/vectors.ts';
import { Markup } from '../../transcript/transcript.ts';
import { CandidateBatch } from './candidateBatch.ts';
import { computeWordContexts } from './contextFeatures.ts';
import type { EnsembleStatistics } from './ensembleStatistics.ts';
import { scoreInContext } from './languageFeatures.ts';
import { createSquareMatrix, type Matrix } from './reliability.ts';
import {
  createCandidateSets,
  type UtteranceCandidates,
  type SlotCandidate,
} from './utteranceCandidates.ts';

/** The profiles come from evenly spaced utterances with about this many words in total. */
const SAMPLE_WORD_COUNT = 12_000;
/** A word wins a dispute if it leads by this many nats of trigram score or steps of Zipf scale. */
const MIN_TRIGRAM_LEAD = 2.5;
const MIN_ZIPF_LEAD = 0.7;
/** The weight of each rate's prior, in observations. */
const PRIOR_COUNT = 8;
const PRIOR_SHARED_ERROR_RATE = 0.3;

/** How one system behaves where the systems disagree. Estimated without a reference. */
export interface SystemProfile {
  /** The log ratios of its counts to the systems' median counts. */
  readonly omissions: number;
  readonly soleInsertions: number;
  readonly soleSubstitutions: number;
  readonly fillers: number;
  readonly repeats: number;
  /** Its word count over the systems' median. */
  readonly length: number;
  /** The fraction of its disputes that the language model or word frequency decides for it. */
  readonly winRate: number;
  /** The same, where no other system has its word. */
  readonly soleWinRate: number;
  /** Its `winRate` against each system. */
  readonly pairWinRates: readonly number[];
  /** For each system, the fraction of the two's losing words that both have. */
  readonly sharedErrorRates: readonly number[];
  /** A sorted sample of its decoder's confidences. May be empty. */
  readonly confidences: Float64Array;
  readonly meanConfidence: number;
}

class SystemCounts {
  omissions = 0;
  soleInsertions = 0;
  soleSubstitutions = 0;
  fillers = 0;
  repeats = 0;
  words = 0;
  soleWins = 0;
  soleLosses = 0;
  readonly confidences: number[] = [];
}

/** Indexed by `outputIndex`. Transcribers, which follow the systems, have no profile. */
export const getSystemProfiles = cachePerOwner(
  (statistics: EnsembleStatistics): readonly SystemProfile[] => {
    const systems = (statistics.outputs.at(0) ?? []).filter(({ isTranscriber }) => !isTranscriber);
    if (systems.length < 2) {
      return [];
    }
    const batch = new CandidateBatch(sampleUtterances(statistics));
    const systemsByRow = batch.candidates.map(({ voters }) =>
      voters
        .filter(({ rank, output }) => rank === 0 && !output.isTranscriber)
        .map(({ outputIndex }) => outputIndex),
    );
    const counts = systems.map(() => new SystemCounts());
    countWords(counts, batch, statistics);
    for (const candidate of batch.candidates) {
      countDeviations(counts, candidate, systemsByRow[candidate.row]);
    }
    const { wins, sharedLosses } = countDisputes(counts, batch, statistics, systemsByRow);
    return counts.map((_, system) => createProfile(system, counts, wins, sharedLosses));
  },
);

function sampleUtterances(statistics: EnsembleStatistics): UtteranceCandidates[] {
  const { outputs } = statistics;
  const wordCount = sum(outputs.map(([{ voters }]) => voters[0].tokens.length));
  const stride = Math.max(1, Math.round(wordCount / SAMPLE_WORD_COUNT));
  const utterances = [...outputs.keys()].filter((utterance) => utterance % stride === 0);
  return createCandidateSets(statistics, utterances);
}

function countWords(
  counts: readonly SystemCounts[],
  { candidateSets }: CandidateBatch,
  { outputs }: EnsembleStatistics,
): void {
  for (const { utterance } of candidateSets) {
    counts.forEach((systemCounts, system) => {
      const [{ tokens, confidences }] = outputs[utterance][system].voters;
      systemCounts.words += tokens.length;
      for (const confidence of confidences?.() ?? []) {
        if (!Number.isNaN(confidence)) {
          systemCounts.confidences.push(confidence);
        }
      }
    });
  }
}

function countDeviations(
  counts: readonly SystemCounts[],
  { candidateSet, slot, token, weight, competitor, topVoter }: SlotCandidate,
  systems: readonly number[],
): void {
  const { isFiller } = candidateSet.statistics.tokenProperties.describeSpeech(token);
  for (const system of systems) {
    if (token === Markup.Null) {
      counts[system].omissions += Number(weight < 0.5);
      continue;
    }
    counts[system].fillers += Number(isFiller);
    counts[system].repeats += Number(
      candidateSet.getPreviousToken(slot, topVoter) === token ||
        candidateSet.getNextToken(slot, topVoter) === token,
    );
    if (systems.length === 1 && !isFiller) {
      counts[system][competitor.token === Markup.Null ? 'soleInsertions' : 'soleSubstitutions']++;
    }
  }
}

/** Scores the candidates that are ordinary words, in units of the lead that wins a dispute. */
function scorePlausibility(
  batch: CandidateBatch,
  { tokenProperties }: EnsembleStatistics,
): number[] {
  const { languageModel } = tokenProperties;
  const priors = Float64Array.from(batch.candidates, ({ weight }) => weight);
  const contexts = languageModel ? computeWordContexts(batch, priors) : [];
  return batch.candidates.map(({ token, row }) => {
    const { zipf } = tokenProperties.describeToken(token);
    if (Number.isNaN(zipf) || tokenProperties.describeSpeech(token).isFiller) {
      return NaN;
    }
    return languageModel
      ? scoreInContext(languageModel, tokenProperties, token, contexts[row]) / MIN_TRIGRAM_LEAD
      : zipf / MIN_ZIPF_LEAD;
  });
}

/**
 * `wins` counts the disputes that each system wins against each other. `sharedLosses` counts the
 * losing words that two systems have, with a system's total on the diagonal.
 */
function countDisputes(
  counts: readonly SystemCounts[],
  batch: CandidateBatch,
  statistics: EnsembleStatistics,
  systemsByRow: readonly (readonly number[])[],
): { wins: Matrix; sharedLosses: Matrix } {
  const scores = scorePlausibility(batch, statistics);
  const wins = createSquareMatrix(counts.length);
  const sharedLosses = createSquareMatrix(counts.length);
  for (const { candidateSet, slot, row, competitor } of batch.candidates) {
    const systems = systemsByRow[row];
    if (systems.length === 1) {
      const lead = scores[row] - scores[competitor.row];
      counts[systems[0]].soleWins += Number(lead >= 1);
      counts[systems[0]].soleLosses += Number(lead <= -1);
    }
    let hasLost = false;
    for (const other of candidateSet.candidatesBySlot[slot]) {
      if (scores[other.row] - scores[row] >= 1) {
        hasLost = true;
        incrementPairs(wins, systemsByRow[other.row], systems);
      }
    }
    if (hasLost) {
      incrementPairs(sharedLosses, systems, systems);
    }
  }
  return { wins, sharedLosses };
}

function incrementPairs(
  matrix: number[][],
  rows: readonly number[],
  columns: readonly number[],
): void {
  for (const row of rows) {
    for (const column of columns) {
      matrix[row][column]++;
    }
  }
}

function createProfile(
  system: number,
  counts: readonly SystemCounts[],
  wins: Matrix,
  sharedLosses: Matrix,
): SystemProfile {
  const ownCounts = counts[system];
  const computeRatio = (name: Exclude<keyof SystemCounts, 'confidences'>): number => {
    // One very bad system would dominate a mean, and so change the profiles of all others.
    const sorted = Float64Array.from(counts, (systemCounts) => systemCounts[name]).sort();
    const medianCount = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
    return (ownCounts[name] + PRIOR_COUNT) / (medianCount + PRIOR_COUNT);
  };
  const computeWinRate = (winCount: number, lossCount: number): number =>
    smoothMean(winCount, winCount + lossCount, 0.5, PRIOR_COUNT);
  const confidences = Float64Array.from(ownCounts.confidences).sort();
  return {
    omissions: Math.log(computeRatio('omissions')),
    soleInsertions: Math.log(computeRatio('soleInsertions')),
    soleSubstitutions: Math.log(computeRatio('soleSubstitutions')),
    fillers: Math.log(computeRatio('fillers')),
    repeats: Math.log(computeRatio('repeats')),
    length: computeRatio('words'),
    winRate: computeWinRate(sum(wins[system]), sum(wins.map((row) => row[system]))),
    soleWinRate: computeWinRate(ownCounts.soleWins, ownCounts.soleLosses),
    pairWinRates: wins[system].map((count, other) => computeWinRate(count, wins[other][system])),
    sharedErrorRates: sharedLosses[system].map((count, other) => {
      const meanLossCount = (sharedLosses[system][system] + sharedLosses[other][other]) / 2;
      return other === system
        ? 1
        : smoothMean(count, meanLossCount, PRIOR_SHARED_ERROR_RATE, PRIOR_COUNT);
    }),
    confidences,
    meanConfidence: sum(confidences) / confidences.length,
  };
}
