import { cachePerOwner } from '../base/resultCache.ts';
import type { Ensemble } from '../corpus/ensemble.ts';
import type { Evaluation } from '../corpus/evaluation.ts';
import { computeDecompositionMeans, type Decomposition } from '../fusion/decomposition.ts';
import { requireEnsemble } from '../fusion/output/fusedTranscript.ts';
import type { Interval } from '../numeric/significance/bootstrap.ts';
import { sum } from '../numeric/vectors.ts';
import { DEFAULT_SEED } from '../settings/settings.ts';
import { computeErrorRanking, type ErrorRanking } from './errorRanking.ts';
import { fitGamma, computeGammaInterval, predictError, type GammaFit } from './gammaFit.ts';
import { splitIntoSegments, type SlotSegment } from './slotSegments.ts';
import { computeTheoremBounds, type TheoremBounds } from './theoremBounds.ts';

/** How well the paper's theory describes this ensemble. */
export interface TheoryCheck {
  /**
   * The number of utterances with at least one slot. Each segment of a long recording counts as
   * one.
   */
  readonly utteranceCount: number;
  readonly hasStretches: boolean;
  /** The fraction of slots in which the fused word is wrong. */
  readonly fusedSlotError: number;
  readonly diversityAboutFusion: number;
  readonly bounds: TheoremBounds;
  /** Null if the hypotheses never differ. */
  readonly fit: (GammaFit & { readonly interval: Interval | null }) | null;
  readonly ranking: ErrorRanking;
}

/** An utterance, or a segment of a long recording: one point of the scatter plots. */
export interface DiversityPoint extends Decomposition {
  readonly id: string;
  readonly utterance: number;
  /** Slot index in the utterance's network, including the slots that the reference adds. */
  readonly firstSlot: number;
  readonly slots: number;
  readonly fusedSlotError: number | null;
  /** By equation 26, with the corpus's γ. */
  readonly predictedError: number | null;
}

const getAllSegments = cachePerOwner((ensemble: Ensemble): SlotSegment[] => {
  const { utteranceIds, progress } = ensemble.inputs;
  const segments = utteranceIds.flatMap((_, utterance) => {
    progress.report('Measuring diversity', utterance / utteranceIds.length);
    return splitIntoSegments(ensemble, utterance);
  });
  return segments.filter(({ sums }) => sums.slots > 0);
});

export const getCorpusGamma = cachePerOwner((ensemble: Ensemble): GammaFit | null =>
  ensemble.inputs.reference ? fitGamma(getAllSegments(ensemble).map(({ sums }) => sums)) : null,
);

/** Null without a reference, or without any word. */
export const getTheoryCheck = cachePerOwner((evaluation: Evaluation): TheoryCheck | null => {
  const ensemble = requireEnsemble(evaluation);
  const segments = evaluation.reference ? getAllSegments(ensemble) : [];
  if (segments.length === 0) {
    return null;
  }
  const points = segments.map(({ sums }) => sums);
  const slotCount = sum(points.map(({ slots }) => slots));
  const fit = getCorpusGamma(ensemble);
  return {
    utteranceCount: segments.length,
    hasStretches: segments.some(({ isWholeUtterance }) => !isWholeUtterance),
    fusedSlotError: sum(points.map((point) => point.fusedError)) / slotCount,
    diversityAboutFusion: sum(points.map((point) => point.outvotedFraction)) / slotCount,
    bounds: computeTheoremBounds(segments, ensemble.inputs.voting.alpha),
    fit: fit && {
      ...fit,
      interval: computeGammaInterval(points, evaluation.settings.seed ?? DEFAULT_SEED),
    },
    ranking: computeErrorRanking(segments),
  };
});

export const getDiversityPoints = cachePerOwner((evaluation: Evaluation): DiversityPoint[] => {
  const ensemble = requireEnsemble(evaluation);
  const hasReference = evaluation.reference !== undefined;
  const fit = getCorpusGamma(ensemble);
  return getAllSegments(ensemble).map(({ utterance, start, sums }) => ({
    id: evaluation.utteranceIds[utterance],
    utterance,
    firstSlot: start,
    slots: sums.slots,
    ...computeDecompositionMeans(sums, hasReference),
    fusedSlotError: hasReference ? sums.fusedError / sums.slots : null,
    predictedError: fit && predictError(sums, fit.gamma),
  }));
});
