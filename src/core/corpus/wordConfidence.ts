import type { Ensemble } from './ensemble.ts';
import { countVotes } from '../alignment/network/confusionNetwork.ts';
import { Aligner } from '../alignment/aligner.ts';
import { Operation } from '../alignment/alignment.ts';
import { ABSENT, getTokens, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';

export type ConfidenceSource =
  'decoder' | 'verifier' | 'nbest-posterior' | 'nbest-agreement' | 'agreement' | 'model';

/** The display name of each source. Only a model's confidence is meant as a probability. */
export const CONFIDENCE_NAMES: Readonly<Record<ConfidenceSource, string>> = {
  decoder: 'decoder confidence',
  verifier: "the verifier's probability",
  'nbest-posterior': 'N-best posterior',
  'nbest-agreement': 'agreement within the N-best list',
  agreement: 'agreement between systems',
  model: 'predicted confidence',
};

export interface WordConfidence {
  readonly source: ConfidenceSource;
  /** The evidence files that it depends on. */
  readonly files: readonly string[];
  /** From 0 to 1 for each of the utterance's tokens; NaN where unknown. */
  getConfidences(utterance: number): Float64Array;
}

/** Undefined when the file has none, or the same filler value for every word. */
export function getDecoderConfidence(tokenized: TokenizedTranscript): WordConfidence | undefined {
  const { confidences } = tokenized.transcript.words;
  const first = confidences?.find((value) => !Number.isNaN(value));
  const isFiller = (first === 0 || first === 1) && confidences?.every((value) => value === first);
  if (!confidences || first === undefined || isFiller) {
    return undefined;
  }
  return {
    source: 'decoder',
    files: [],
    getConfidences: (utterance) => {
      const start = tokenized.offsets[utterance];
      const values = new Float64Array(tokenized.offsets[utterance + 1] - start);
      for (let position = 0; position < values.length; position++) {
        values[position] = confidences[tokenized.words[start + position]];
      }
      return values;
    },
  };
}

/** The posterior of each entry of the utterance's N-best list; uniform if there are no scores. */
export function computeEntryPosteriors(
  nbest: readonly TokenizedTranscript[],
  utterance: number,
): number[] {
  const scores = nbest.map(({ entries, transcript }) => {
    const entry = entries[utterance];
    return entry === ABSENT ? -Infinity : (transcript.entries.list?.logScores?.[entry] ?? 0);
  });
  const validScores = scores.some(Number.isNaN)
    ? scores.map((score) => (score === -Infinity ? score : 0))
    : scores;
  const maxScore = Math.max(...validScores);
  const weights = validScores.map((score) => Math.exp(score - maxScore));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/**
 * A word's confidence is the posterior mass of the entries that have it at the aligned position.
 */
export function createNbestConfidence(
  tokenized: TokenizedTranscript,
  nbest: readonly TokenizedTranscript[],
): WordConfidence {
  const { path, entries } = nbest[0].transcript;
  const aligner = new Aligner();
  return {
    source: entries.list?.logScores ? 'nbest-posterior' : 'nbest-agreement',
    files: [path, ...(entries.list?.scoreFiles ?? [])],
    getConfidences: (utterance) => {
      const tokens = getTokens(tokenized, utterance);
      const mass = new Float64Array(tokens.length);
      if (nbest[0].entries[utterance] === ABSENT) {
        return mass.fill(NaN);
      }
      computeEntryPosteriors(nbest, utterance).forEach((posterior, rank) => {
        let position = 0;
        for (const operation of aligner.align(tokens, getTokens(nbest[rank], utterance))) {
          mass[position] += operation === Operation.Correct ? posterior : 0;
          position += operation === Operation.Insertion ? 0 : 1;
        }
      });
      return mass.map((value) => Math.min(1, value));
    },
  };
}

/** The fraction of the ensemble's hypotheses that have the same word in the word's slot. */
export function createAgreementConfidence(
  tokenized: TokenizedTranscript,
  ensemble: Ensemble,
): WordConfidence {
  return {
    source: 'agreement',
    files: [],
    getConfidences: (utterance) => {
      const network = ensemble.getNetwork(utterance);
      const votes = countVotes(network);
      const voterIndex = ensemble
        .getVoters(utterance)
        .findIndex((member) => member.tokenized === tokenized);
      const fractions = new Float64Array(getTokens(tokenized, utterance).length);
      for (let cell = voterIndex; cell < votes.length; cell += network.width) {
        if (network.positions[cell] !== ABSENT) {
          fractions[network.positions[cell]] = votes[cell] / network.width;
        }
      }
      return fractions;
    },
  };
}
