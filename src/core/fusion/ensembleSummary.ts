import { countErrors, poolErrors, type ErrorCounts } from '../alignment/errorCounts.ts';
import type { ReferencedNetwork } from '../alignment/network/confusionNetwork.ts';
import { cachePerOwner } from '../base/resultCache.ts';
import type { Ensemble } from '../corpus/ensemble.ts';
import { getPhrase, type TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import {
  addSums,
  decomposeError,
  createEmptySums,
  computeDecompositionMeans,
  type Decomposition,
  type DecompositionSums,
  type SlotRange,
} from './decomposition.ts';
import { countOracleErrors } from './oracleErrors.ts';

export interface FusionSummary extends Decomposition {
  readonly slots: number;
  readonly sums: DecompositionSums;
  /** The errors of the fused words, realigned with the reference like any system's. */
  readonly fused: ErrorCounts | null;
  /** The error rate of the best choice in every slot. */
  readonly oracleErrorRate: number | null;
  readonly oracleErrors: number | null;
}

export interface EnsembleSummary extends FusionSummary {
  readonly utterances: readonly FusionSummary[];
}

/** Indexed by utterance. */
const getCachedSummaries = cachePerOwner((_: Ensemble): FusionSummary[] => []);

/**
 * A network is reused across edits and rule changes, so its errors are cached with the scored
 * tokens.
 */
const fusedErrorCache = new WeakMap<
  ReferencedNetwork,
  { tokens: Int32Array; errors: ErrorCounts }
>();
const oracleErrorCache = new WeakMap<ReferencedNetwork, number>();

/** Builds only this utterance's network, unless the voting rule needs more. */
export function summarizeUtterance(ensemble: Ensemble, utterance: number): FusionSummary {
  const cached = getCachedSummaries(ensemble);
  if (!cached[utterance]) {
    const [sums] = decomposeUtterance(ensemble, utterance);
    const fused = getFusedErrors(ensemble, utterance);
    // The fusion is one of the paths, and may gain from optional words or merged compounds.
    const oracle =
      fused && fused.errors && Math.min(fused.errors, getOracleErrors(ensemble, utterance));
    cached[utterance] = createSummary(sums, fused, oracle);
  }
  return cached[utterance];
}

/** Theorem 2's terms and the fusion's errors, for each utterance and pooled over all slots. */
export const summarizeEnsemble = cachePerOwner((ensemble: Ensemble): EnsembleSummary => {
  const { utteranceIds, reference, progress } = ensemble.inputs;
  const total = createEmptySums();
  let oracle = 0;
  const utterances = utteranceIds.map((_, utterance): FusionSummary => {
    progress.report('Fusing', utterance / utteranceIds.length);
    const summary = summarizeUtterance(ensemble, utterance);
    addSums(total, summary.sums);
    oracle += summary.oracleErrors ?? 0;
    return summary;
  });
  const fused = reference ? poolErrors(utterances.flatMap((summary) => summary.fused ?? [])) : null;
  return { ...createSummary(total, fused, fused && oracle), utterances };
});

/** The sums over each range of the referenced network's slots; by default over all of them. */
export function decomposeUtterance(
  ensemble: Ensemble,
  utterance: number,
  ranges: readonly (SlotRange | undefined)[] = [undefined],
): DecompositionSums[] {
  const referenced = ensemble.getReferencedNetwork(utterance);
  const network = referenced ?? ensemble.getNetwork(utterance);
  const { alpha } = ensemble.inputs.voting;
  const weights = alpha < 1 ? ensemble.computeWeights(utterance, network) : undefined;
  // Theorem 2 needs no vote, and the other terms are undefined without a reference.
  const winners = referenced && ensemble.getVote(utterance, referenced).winners;
  return ranges.map((range) =>
    decomposeError(network, referenced?.referenceTokens, weights, winners, range),
  );
}

/** Pooled over `utterances`. Aligns only the fused words with the reference, not the networks. */
export function computeFusedErrorRate(
  ensemble: Ensemble,
  utterances: readonly number[],
): number | null {
  const { reference, progress } = ensemble.inputs;
  const counts = utterances.flatMap((utterance, index) => {
    progress.report('Fusing', index / utterances.length);
    const cached = getCachedSummaries(ensemble).at(utterance)?.fused;
    return cached ?? (reference ? scoreFusion(ensemble, reference, utterance) : []);
  });
  return poolErrors(counts).errorRate;
}

function scoreFusion(
  ensemble: Ensemble,
  reference: TokenizedTranscript,
  utterance: number,
): ErrorCounts {
  const tokens = ensemble.getFusedTokens(utterance);
  return countErrors(ensemble.inputs.scorer.score(getPhrase(reference, utterance), { tokens }));
}

/** Null without a reference. */
function getFusedErrors(ensemble: Ensemble, utterance: number): ErrorCounts | null {
  const { reference } = ensemble.inputs;
  const network = ensemble.getReferencedNetwork(utterance);
  if (!reference || !network) {
    return null;
  }
  const tokens = ensemble.getFusedTokens(utterance);
  const cached = fusedErrorCache.get(network);
  if (cached?.tokens.length === tokens.length) {
    if (cached.tokens.every((token, position) => token === tokens[position])) {
      return cached.errors;
    }
  }
  const errors = scoreFusion(ensemble, reference, utterance);
  fusedErrorCache.set(network, { tokens, errors });
  return errors;
}

/** The errors of the best path through the network. Needs a reference, but no vote. */
export function getOracleErrors(ensemble: Ensemble, utterance: number): number {
  const network = ensemble.getReferencedNetwork(utterance)!;
  const errors = oracleErrorCache.get(network) ?? countOracleErrors(network);
  oracleErrorCache.set(network, errors);
  return errors;
}

function createSummary(
  sums: DecompositionSums,
  fused: ErrorCounts | null,
  oracle: number | null,
): FusionSummary {
  const { averageError, diversity, approximateError } = computeDecompositionMeans(
    sums,
    fused !== null,
  );
  const length = fused?.referenceLength;
  return {
    averageError,
    diversity,
    approximateError,
    slots: sums.slots,
    sums,
    fused,
    oracleErrors: oracle,
    oracleErrorRate: oracle !== null && length ? oracle / length : null,
  };
}
