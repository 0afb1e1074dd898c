import type { HypothesisList } from '../../transcript/transcript.ts';
import { listAdjacentRankPairs } from './nbestRanks.ts';

/**
 * PocketSphinx's and SRILM's scores are integer logarithms to base 1.0001, shifted right by ten
 * bits.
 */
export const NATS_PER_BYTELOG = 1024 * Math.log(1.0001);
/** PocketSphinx's `-ascale`, by which it divides scores to compute posteriors. */
const SPHINX_POSTERIOR_DIVISOR = 20;
const MIN_SPHINX_MAGNITUDE = 1000;

/** The ranks must bound the acoustic scale to within this factor. */
const MAX_SCALE_RATIO = 2;
const MIN_CONSISTENT_PAIR_FRACTION = 0.95;

/**
 * Converts costs, probabilities or logs to natural logs, higher being better. The ranks determine
 * which `scores` holds.
 */
export function toLogScores(list: HypothesisList, scores: Float64Array): Float64Array {
  let netDecreaseCount = 0;
  for (const [better, worse] of listAdjacentRankPairs(list)) {
    netDecreaseCount += Math.sign(scores[better] - scores[worse]);
  }
  const areCosts =
    netDecreaseCount === 0 ? scores.some((score) => score > 1) : netDecreaseCount < 0;
  const areProbabilities =
    scores.every((score) => score >= 0 && score <= 1) && scores.some((score) => score > 0);
  if (!areCosts && areProbabilities) {
    return scores.map((score) => Math.log(Math.max(score, Number.MIN_VALUE)));
  }
  const areSphinxScores =
    scores.every(Number.isInteger) && scores.some((score) => -score > MIN_SPHINX_MAGNITUDE);
  const scale = areSphinxScores ? NATS_PER_BYTELOG / SPHINX_POSTERIOR_DIVISOR : 1;
  return scores.map((score) => (areCosts ? -scale : scale) * score);
}

/**
 * Kaldi ranks by `lm + scale * acoustic` but does not record the scale. Each pair of adjacent ranks
 * bounds it from one side. Costs are rounded, so this finds the interval that violates the fewest
 * bounds. Returns undefined if the scale is underdetermined, or no scale is consistent with the
 * ranks.
 */
export function inferAcousticScale(
  list: HypothesisList,
  acousticCosts: Float64Array,
  lmCosts: Float64Array,
): number | undefined {
  const pairs = listAdjacentRankPairs(list);
  const bounds: { scale: number; countDelta: number }[] = [];
  let consistentPairCount = 0;
  for (const [better, worse] of pairs) {
    const acousticDelta = acousticCosts[worse] - acousticCosts[better];
    const lmDelta = lmCosts[worse] - lmCosts[better];
    // Counted at a scale just above zero.
    consistentPairCount += Number(lmDelta > 0 || (lmDelta === 0 && acousticDelta >= 0));
    if (acousticDelta * lmDelta < 0) {
      bounds.push({ scale: -lmDelta / acousticDelta, countDelta: Math.sign(acousticDelta) });
    }
  }
  bounds.sort(
    (first, second) => first.scale - second.scale || second.countDelta - first.countDelta,
  );

  let bestInterval = { explained: consistentPairCount, low: 0, high: Infinity };
  bounds.forEach(({ scale, countDelta }, index) => {
    consistentPairCount += countDelta;
    if (consistentPairCount > bestInterval.explained) {
      bestInterval = {
        explained: consistentPairCount,
        low: scale,
        high: bounds[index + 1]?.scale ?? Infinity,
      };
    }
  });
  const isConsistent = bestInterval.explained >= MIN_CONSISTENT_PAIR_FRACTION * pairs.length;
  return isConsistent && bestInterval.high <= MAX_SCALE_RATIO * bestInterval.low
    ? Math.sqrt(bestInterval.low * bestInterval.high)
    : undefined;
}
