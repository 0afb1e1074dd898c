import * as v from 'valibot';
import {
  CountTable,
  combineKeys,
  hashText,
  STORED_COUNTS_SCHEMA,
} from '../../learning/countTable.ts';
import { OutcomeCounts } from '../../learning/outcomeCounts.ts';
import { Markup } from '../../transcript/transcript.ts';
import { findMaxOverVoters, type CandidateBatch } from './candidateBatch.ts';
import type { WordContext } from './contextFeatures.ts';
import { computeConfusionKey, getTopRankedVoters, COUNT_KEY_TYPES } from './countKeys.ts';
import type { EnsembleStatistics } from './ensembleStatistics.ts';
import { countNgrams, computeTrigramProbability } from './ngrams.ts';
import type { UtteranceCandidates, SlotCandidate, WeightedVoter } from './utteranceCandidates.ts';

export const FUSION_COUNTS_SCHEMA = v.object({
  ngrams: STORED_COUNTS_SCHEMA,
  totalCounts: STORED_COUNTS_SCHEMA,
  correctCounts: STORED_COUNTS_SCHEMA,
});

type StoredFusionCounts = v.InferOutput<typeof FUSION_COUNTS_SCHEMA>;

/** A key with fewer observations is dropped, which keeps models small. */
const MIN_OBSERVATIONS = 2;

/** The prior of each accuracy, and its weight in observations. */
const PRIOR_RATE = 0.4;
const PRIOR_OBSERVATIONS = 2;

/** The key that pools all sources; the fallback for an unseen transcriber. */
const ANY_SOURCE = hashText('any source');

/**
 * Counts from the training references: an n-gram language model, and how often candidates were
 * correct for each key.
 */
export class FusionCounts {
  private readonly ngrams: CountTable;
  private readonly outcomes: OutcomeCounts<number, CountTable>;
  private readonly isTraining: boolean;

  /** Without `stored`, the counts are empty and for training. */
  constructor(stored?: StoredFusionCounts) {
    this.ngrams = new CountTable(stored?.ngrams);
    this.outcomes = new OutcomeCounts(
      new CountTable(stored?.totalCounts),
      new CountTable(stored?.correctCounts),
    );
    this.isTraining = !stored;
  }

  serialize(): StoredFusionCounts {
    const { counts, sums } = this.outcomes;
    const shouldKeep = (key: number): boolean => counts.get(key) >= MIN_OBSERVATIONS;
    return {
      ngrams: this.ngrams.serialize(),
      totalCounts: counts.serialize(shouldKeep),
      correctCounts: sums.serialize(shouldKeep),
    };
  }

  /** An `amount` of -1 subtracts the utterance's counts. */
  addUtterance(
    candidateSet: UtteranceCandidates,
    reference: Int32Array,
    targetTokens: Int32Array,
    amount: 1 | -1,
  ): void {
    countNgrams(this.ngrams, reference, candidateSet.statistics.keys, amount);
    const topRankedVoters = getTopRankedVoters(candidateSet);
    for (const candidate of candidateSet.candidates) {
      const isCorrect = candidate.token === targetTokens[candidate.slot];
      const incrementCount = (key: number): void =>
        this.outcomes.add(key, Number(isCorrect), amount);
      COUNT_KEY_TYPES.forEach(({ computeKey }) => incrementCount(computeKey(candidate)));
      for (const voter of topRankedVoters) {
        incrementCount(computeConfusionKey(candidate, voter));
        if (candidateSet.getToken(candidate.slot, voter) === candidate.token) {
          incrementCount(voter.output.sourceKey);
          incrementCount(ANY_SOURCE);
        }
      }
    }
  }

  addAccuracyFeatures(batch: CandidateBatch, { keys }: EnsembleStatistics): void {
    for (const { name, computeKey } of COUNT_KEY_TYPES) {
      batch.addWithMargin(name, (candidate) => this.computeLogOdds(computeKey(candidate)));
    }
    const topRankedVoters = batch.mapUtterancesToRows(getTopRankedVoters);
    batch.addWithMargin('confusionOdds', (candidate) =>
      topRankedVoters[candidate.row].reduce(
        (sum, voter) => sum + (this.computeLogOdds(computeConfusionKey(candidate, voter)) || 0),
        0,
      ),
    );
    const sourceOdds = batch.mapUtterancesToRows((candidateSet) =>
      this.computeSourceLogOdds(candidateSet),
    );
    batch.addWithMargin('bestSourceOdds', (candidate) =>
      findMaxOverVoters(candidate, ({ outputIndex }, { row }) => sourceOdds[row][outputIndex]),
    );
    batch.addWeightFraction(
      'shareBySourceOdds',
      ({ votes, outputIndex }, { row }) => votes * Math.exp(sourceOdds[row][outputIndex] || 0),
    );
    batch.addWithCompetitor('referenceUses', ({ token }) =>
      token === Markup.Null ? NaN : this.ngrams.get(keys[token]),
    );
    addSystemVoteFeatures(batch);
  }

  addLanguageModelFeatures(
    batch: CandidateBatch,
    { keys }: EnsembleStatistics,
    contexts: readonly WordContext[],
  ): void {
    const { ngrams } = this;
    batch.addWithMargin('referenceFluency', ({ row, token }) => {
      if (token === Markup.Null) {
        return 0;
      }
      const farLeft = keys[contexts[row].farLeft];
      const left = keys[contexts[row].left];
      const right = keys[contexts[row].right];
      const farRight = keys[contexts[row].farRight];
      const probabilityWithoutToken =
        computeTrigramProbability(ngrams, farLeft, left, right) *
        computeTrigramProbability(ngrams, left, right, farRight);
      const probabilityWithToken =
        computeTrigramProbability(ngrams, farLeft, left, keys[token]) *
        computeTrigramProbability(ngrams, left, keys[token], right) *
        computeTrigramProbability(ngrams, keys[token], right, farRight);
      return Math.log(probabilityWithToken / probabilityWithoutToken);
    });
    const getBigramCount = (first: number, second: number): number =>
      ngrams.get(combineKeys(keys[first], keys[second]));
    batch.addFeature('referenceUsesAfterLeft', ({ row, token }) =>
      getBigramCount(contexts[row].left, token === Markup.Null ? contexts[row].right : token),
    );
    batch.addFeature('referenceUsesBeforeRight', ({ row, token }) =>
      getBigramCount(token === Markup.Null ? contexts[row].left : token, contexts[row].right),
    );
  }

  /** Indexed by `outputIndex`. */
  private computeSourceLogOdds(candidateSet: UtteranceCandidates): number[] {
    const odds: number[] = [];
    for (const { output, outputIndex } of getTopRankedVoters(candidateSet)) {
      // Masks half of the transcribers in training, so that the trees also learn to score unseen
      // ones.
      const isMasked =
        this.isTraining &&
        output.isTranscriber &&
        combineKeys(output.sourceKey, candidateSet.utterance) < 0;
      odds[outputIndex] =
        (isMasked ? NaN : this.computeLogOdds(output.sourceKey)) || this.computeLogOdds(ANY_SOURCE);
    }
    return odds;
  }

  private computeLogOdds(key: number): number {
    const totalCount = this.outcomes.counts.get(key);
    const correctCount = this.outcomes.sums.get(key);
    return totalCount < MIN_OBSERVATIONS
      ? NaN
      : Math.log(
          (correctCount + PRIOR_OBSERVATIONS * PRIOR_RATE) /
            (totalCount - correctCount + PRIOR_OBSERVATIONS * (1 - PRIOR_RATE)),
        );
  }
}

/** Adds each named system's vote and confidence for the candidate. */
function addSystemVoteFeatures(batch: CandidateBatch): void {
  const isSystem = ({ output, rank }: WeightedVoter): boolean =>
    rank === 0 && !output.isTranscriber;
  const systemVoters = batch.candidateSets.flatMap(({ voters }) => voters.filter(isSystem));
  for (const source of new Set(systemVoters.map(({ output }) => output.source))) {
    const isCurrentSystem = (voter: WeightedVoter): boolean =>
      isSystem(voter) && voter.output.source === source;
    const voters = batch.mapUtterancesToRows((candidateSet) =>
      candidateSet.voters.findLast(isCurrentSystem),
    );
    const addSystemFeature = (
      name: 'vote' | 'confidence',
      getValue: (voter: WeightedVoter, candidate: SlotCandidate) => number,
    ): void => {
      batch.addFeature(`${name}:${source}`, (candidate) => {
        const voter = voters[candidate.row];
        return voter ? getValue(voter, candidate) : NaN;
      });
    };
    addSystemFeature('vote', (voter, { candidateSet, slot, token }) => {
      const systemToken = candidateSet.getToken(slot, voter);
      return systemToken === token ? 2 : Number(systemToken === Markup.Null);
    });
    if (systemVoters.some((voter) => isCurrentSystem(voter) && voter.confidences)) {
      addSystemFeature('confidence', (voter, { candidateSet, slot, token }) =>
        candidateSet.getToken(slot, voter) === token
          ? candidateSet.getConfidence(slot, voter)
          : -candidateSet.getConfidence(slot, voter),
      );
    }
  }
}
