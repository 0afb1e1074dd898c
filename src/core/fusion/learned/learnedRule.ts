import type { Vote, VotingRule } from '../../alignment/network/votingRule.ts';
import { Lazy } from '../../base/lazy.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import { createReadAheadCache } from '../../learning/readAheadCache.ts';
import { applyAdaptedWeights, type AdaptedWeights } from './adaptedWeights.ts';
import { computeCalibratedConfidences, CandidateScorer, selectWinners } from './candidateScorer.ts';
import { computeEnsembleStatistics } from './computeEnsembleStatistics.ts';
import { selectModel, type LoadedModel } from './loadFusionModel.ts';
import { createCandidateSets, type UtteranceCandidates } from './utteranceCandidates.ts';

/** Total over all hypotheses. The features of a batch of this size fit in the CPU cache. */
const TOKENS_PER_BATCH = 8000;

/** Votes by the user's model, or the built-in one. The first vote makes one pass over the corpus. */
export function createLearnedRule(
  corpus: Corpus,
  ensemble: Ensemble,
  adaptedWeights?: AdaptedWeights,
): VotingRule {
  const model = selectModel(corpus, ensemble);
  const statistics = new Lazy(() =>
    computeEnsembleStatistics(corpus, ensemble, model.trained?.hasTranscribers),
  );
  // Only the last batch is cached: candidate sets are large, and cheap to rebuild if confidences
  // are requested later.
  let cached: { utterances: number[]; candidateSets: UtteranceCandidates[] } | undefined;
  const getCandidateSets = (utterances: number[]): UtteranceCandidates[] => {
    if (cached?.utterances !== utterances) {
      cached = { utterances, candidateSets: createCandidateSets(statistics.value, utterances) };
    }
    return cached.candidateSets;
  };
  const computeVotes = (utterances: number[]): Vote[] => {
    const posteriors = computePosteriors(getCandidateSets(utterances), model, adaptedWeights);
    const confidences = new Lazy(() =>
      computeCalibratedConfidences(getCandidateSets(utterances), posteriors, model.calibration),
    );
    return getCandidateSets(utterances).map(
      (candidateSet, index) =>
        new LearnedVote(selectWinners(candidateSet, posteriors), confidences, index),
    );
  };
  const { members } = ensemble;
  return {
    confidenceName: 'probability of being right',
    computeVote: createReadAheadCache(
      members[0].tokenized,
      TOKENS_PER_BATCH / members.length,
      computeVotes,
    ),
  };
}

function computePosteriors(
  candidateSets: readonly UtteranceCandidates[],
  model: LoadedModel,
  adaptedWeights: AdaptedWeights | undefined,
): Float64Array {
  const passes = [...model.passes, ...(model.trained?.passes ?? [])];
  const requiredFeatures = new Set(passes.flatMap(({ featureNames }) => featureNames));
  const candidateScorer = new CandidateScorer(candidateSets, requiredFeatures);
  candidateScorer.runPasses(model.passes);
  candidateScorer.runPasses(model.trained?.passes ?? [], model.fusionCounts);
  if (adaptedWeights) {
    for (const candidateSet of candidateSets) {
      applyAdaptedWeights(adaptedWeights, candidateSet, candidateScorer.posteriors);
    }
  }
  return model.poolsVariants
    ? candidateScorer.computePooledPosteriors()
    : candidateScorer.posteriors;
}

/** Computes `confidences` lazily, because many callers need only `winners`. */
class LearnedVote implements Vote {
  readonly winners: Int32Array;
  private readonly batchConfidences: Lazy<Float64Array[]>;
  private readonly indexInBatch: number;

  constructor(winners: Int32Array, batchConfidences: Lazy<Float64Array[]>, indexInBatch: number) {
    this.winners = winners;
    this.batchConfidences = batchConfidences;
    this.indexInBatch = indexInBatch;
  }

  get confidences(): Float64Array {
    return this.batchConfidences.value[this.indexInBatch];
  }
}
