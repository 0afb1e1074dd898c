import { getWinningTokens } from '../../alignment/network/confusionNetwork.ts';
import { NetworkBuilder } from '../../alignment/network/networkBuilder.ts';
import { isPlain } from '../../alignment/scorer.ts';
import type { Ensemble } from '../../corpus/ensemble.ts';
import { getPhrase } from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';
import { CandidateScorer, selectWinners } from '../learned/candidateScorer.ts';
import type { EnsembleStatistics } from '../learned/ensembleStatistics.ts';
import { createCandidateSets, type UtteranceCandidates } from '../learned/utteranceCandidates.ts';

export interface TrainingExample {
  readonly candidateSet: UtteranceCandidates;
  /** The reference, without markup. */
  readonly referenceTokens: Int32Array;
  /** The correct token for each slot. */
  readonly targetTokens: Int32Array;
}

/** Utterances of one fold. Their posteriors come only from trees that were not trained on it. */
export interface TrainingBatch {
  readonly examples: readonly TrainingExample[];
  readonly candidateScorer: CandidateScorer;
  readonly fold: number;
  /** The weight of each slot in the calibration's loss. Defaults to 1. */
  readonly weight?: number;
  /** By candidate row, the weight of its slot in a pass's loss. Defaults to 1. */
  readonly rowWeights?: Float32Array;
}

/** `ensemble` must have a reference, and `utterances` must not be empty. */
export function createTrainingBatch(
  ensemble: Ensemble,
  statistics: EnsembleStatistics,
  utterances: readonly number[],
  fold = 0,
): TrainingBatch {
  const { reference, vocabulary, progress } = ensemble.inputs;
  const builder = new NetworkBuilder(vocabulary, progress);
  const candidateSets = createCandidateSets(statistics, utterances);
  const examples = candidateSets.map((candidateSet) => {
    const { utterance, network } = candidateSet;
    const phrase = getPhrase(reference!, utterance);
    const referenceTokens = isPlain(phrase)
      ? phrase.tokens
      : ensemble
          .getReferencedNetwork(utterance)!
          .referenceTokens.filter((token) => token !== Markup.Null);
    const targetTokens = builder.computeTargetTokens(network, referenceTokens);
    return { candidateSet, referenceTokens, targetTokens };
  });
  return { examples, candidateScorer: new CandidateScorer(candidateSets), fold };
}

/** Returns, for each example, the tokens that the current posteriors select. */
export function getPredictedTokens({ examples, candidateScorer }: TrainingBatch): Int32Array[] {
  const posteriors = candidateScorer.computePooledPosteriors();
  return examples.map(({ candidateSet }) =>
    getWinningTokens(candidateSet.network, selectWinners(candidateSet, posteriors)),
  );
}

/** For each candidate row, 1 if it is correct. */
export function getCandidateLabels({ examples }: TrainingBatch): number[] {
  return examples.flatMap(({ candidateSet, targetTokens }) =>
    candidateSet.candidates.map(({ slot, token }) => Number(token === targetTokens[slot])),
  );
}
