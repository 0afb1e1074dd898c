import {
  mapToOriginalSlots,
  type ConfusionNetwork,
} from '../../alignment/network/confusionNetwork.ts';
import { InputError } from '../../base/problem.ts';
import { cachePerOwner } from '../../base/resultCache.ts';
import { getModelConfidence } from '../../confidence/prediction/predictor.ts';
import type { Corpus } from '../../corpus/corpus.ts';
import type { Ensemble, Member } from '../../corpus/ensemble.ts';
import {
  getDecoderConfidence,
  createNbestConfidence,
  type WordConfidence,
} from '../../corpus/wordConfidence.ts';
import {
  ABSENT,
  getTokens,
  type TokenizedTranscript,
} from '../../transcript/tokenizedTranscript.ts';
import { getVerifierConfidence } from '../../evidence/verifier/verifierFeatures.ts';

export type ConfidenceOrigin = 'decoder' | 'model';

type TokenConfidences = Float32Array | Float64Array;

/** The confidences that the members of a corpus's ensembles vote with. */
export class VoterConfidences {
  private readonly cacheByTranscript = new Map<TokenizedTranscript, TokenConfidences | undefined>();
  private readonly getMeanConfidence = cachePerOwner((ensemble: Ensemble) =>
    this.computeMeanConfidence(ensemble.members),
  );
  private readonly corpus: Corpus;
  private readonly origin: ConfidenceOrigin;

  constructor(corpus: Corpus, origin: ConfidenceOrigin) {
    this.corpus = corpus;
    this.origin = origin;
  }

  /** Returns a confidence for each token of `member.tokenized`, NaN where unknown. */
  getTokenConfidences(member: Member): TokenConfidences | undefined {
    if (!this.cacheByTranscript.has(member.tokenized)) {
      this.cacheByTranscript.set(member.tokenized, this.computeTokenConfidences(member));
    }
    return this.cacheByTranscript.get(member.tokenized);
  }

  /**
   * A word without a confidence gets the mean of the known confidences, so that its system is
   * neither penalised nor favoured. Returns undefined if no word has a confidence.
   */
  computeCellConfidences(
    ensemble: Ensemble,
    utterance: number,
    network: ConfusionNetwork,
    nullConfidence: number,
  ): Float64Array | undefined {
    const meanConfidence = this.getMeanConfidence(ensemble);
    if (Number.isNaN(meanConfidence)) {
      return undefined;
    }
    const { width, positions } = network;
    const cells = new Float64Array(positions.length);
    ensemble.getVoters(utterance).forEach((member, voter) => {
      const values = this.getTokenConfidences(member);
      const tokenOffset = member.tokenized.offsets[utterance];
      for (let cell = voter; cell < cells.length; cell += width) {
        const value =
          positions[cell] === ABSENT
            ? nullConfidence
            : (values?.[tokenOffset + positions[cell]] ?? NaN);
        cells[cell] = Number.isNaN(value) ? meanConfidence : value;
      }
    });
    return cells;
  }

  private computeTokenConfidences(member: Member): TokenConfidences | undefined {
    const { tokenized } = member;
    const { settings, utteranceIds, progress } = this.corpus;
    if (settings.nist && this.origin === 'decoder') {
      return getRawConfidences(tokenized);
    }
    const source = this.findConfidenceSource(member);
    if (!source) {
      return undefined;
    }
    const values = new Float64Array(tokenized.tokens.length);
    utteranceIds.forEach((_, utterance) => {
      progress.report('Computing confidences', utterance / utteranceIds.length);
      values.set(source.getConfidences(utterance), tokenized.offsets[utterance]);
    });
    return values;
  }

  private findConfidenceSource({
    system,
    tokenized,
  }: Member): Pick<WordConfidence, 'getConfidences'> | undefined {
    const { nbest, tokenized: best } = this.corpus.systems[system];
    if (this.origin === 'model') {
      return tokenized === best || nbest.includes(tokenized)
        ? getModelConfidence(this.corpus, tokenized)
        : createRescoredConfidence(this.corpus, tokenized, nbest);
    }
    const confidence =
      getDecoderConfidence(tokenized) ?? getVerifierConfidence(this.corpus, tokenized);
    if (confidence || tokenized.transcript.entries.list?.transcribers) {
      return confidence;
    }
    return nbest.length > 1 ? createNbestConfidence(tokenized, nbest) : undefined;
  }

  private computeMeanConfidence(members: readonly Member[]): number {
    let sum = 0;
    let count = 0;
    for (const member of members) {
      const values = this.getTokenConfidences(member) ?? [];
      for (let token = 0; token < values.length; token++) {
        sum += values[token] || 0;
        count += Number.isNaN(values[token]) ? 0 : 1;
      }
    }
    return sum / count;
  }
}

/**
 * The confidence model scores each entry that rescoring selected at its original rank in `nbest`.
 */
function createRescoredConfidence(
  corpus: Corpus,
  selected: TokenizedTranscript,
  nbest: readonly TokenizedTranscript[],
): Pick<WordConfidence, 'getConfidences'> {
  return {
    getConfidences: (utterance) => {
      const original = nbest.find(
        ({ entries }) => entries[utterance] === selected.entries[utterance],
      );
      const scored = original && getModelConfidence(corpus, original)?.getConfidences(utterance);
      return scored ?? new Float64Array(getTokens(selected, utterance).length).fill(NaN);
    },
  };
}

/**
 * NIST rover uses the confidence column even if every value is 1, and its ties depend on 32-bit
 * floats.
 */
function getRawConfidences({ transcript, words }: TokenizedTranscript): Float32Array | undefined {
  const { confidences } = transcript.words;
  if (!confidences) {
    return undefined;
  }
  const values = new Float32Array(words.length);
  for (let token = 0; token < words.length; token++) {
    values[token] = confidences[words[token]];
  }
  return values;
}

export const getVoterConfidences = cachePerOwner(
  (corpus: Corpus): Record<ConfidenceOrigin, VoterConfidences> => ({
    decoder: new VoterConfidences(corpus, 'decoder'),
    model: new VoterConfidences(corpus, 'model'),
  }),
);

/**
 * Returns 1 for each cell whose token, null included, equals the reference token of its slot;
 * otherwise 0.
 */
export function computeOracleConfidences(
  ensemble: Ensemble,
  utterance: number,
  network: ConfusionNetwork,
): Float64Array {
  const referenced = ensemble.getReferencedNetwork(utterance);
  if (!referenced) {
    throw InputError.fromMessage(undefined, 'Oracle confidences need a reference.');
  }
  const originalSlots = mapToOriginalSlots(referenced);
  const referenceTokens = referenced.referenceTokens.filter(
    (_, slot) => network.slotCount === referenced.slotCount || originalSlots[slot] !== ABSENT,
  );
  return Float64Array.from(network.tokens, (token, cell) =>
    token === referenceTokens[Math.floor(cell / network.width)] ? 1 : 0,
  );
}
