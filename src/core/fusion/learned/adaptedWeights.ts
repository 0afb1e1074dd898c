import { softmax } from '../../numeric/vectors.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { SlotCandidate, UtteranceCandidates } from './utteranceCandidates.ts';

/** Added to each posterior before the logarithm, so that a few labels can overrule the trees. */
const POSTERIOR_EPSILON = 0.01;

/** A log-linear correction of a model's posteriors, learned from a few labelled utterances. */
export interface AdaptedWeights {
  /** For each system, the log of the lowest error count over its own: 0 for the best. */
  readonly reliabilities: ReadonlyMap<string, number>;
  /** By the names that `listAdaptationFeatures` gives. A missing weight is 0. */
  readonly weights: ReadonlyMap<string, number>;
}

export type AdaptationFeature = readonly [name: string, value: number];

export function listAdaptationFeatures(
  { candidateSet, token, voters }: SlotCandidate,
  posterior: number,
  reliabilities: AdaptedWeights['reliabilities'],
): AdaptationFeature[] {
  const { tokenProperties } = candidateSet.statistics;
  const isNull = token === Markup.Null;
  const features: AdaptationFeature[] = [
    ['posterior', Math.log(posterior + POSTERIOR_EPSILON)],
    ['null', Number(isNull)],
    ['filler', Number(tokenProperties.describeSpeech(token).isFiller)],
    ['digit', Number(tokenProperties.describeToken(token).hasDigit)],
  ];
  let reliability = -Infinity;
  for (const { output, weight } of voters) {
    // The entries of an N-best list share their system's vote.
    const share = weight / output.weight;
    features.push([`vote:${output.source}`, share]);
    features.push([`null:${output.source}`, isNull ? share : 0]);
    reliability = Math.max(reliability, reliabilities.get(output.source) ?? 0);
  }
  features.push(['reliability', reliability]);
  return features;
}

/** Updates the `posteriors` of the candidates of `candidateSet` in place. */
export function applyAdaptedWeights(
  { reliabilities, weights }: AdaptedWeights,
  { candidatesBySlot }: UtteranceCandidates,
  posteriors: Float64Array,
): void {
  for (const candidates of candidatesBySlot.filter(({ length }) => length > 0)) {
    for (const candidate of candidates) {
      const features = listAdaptationFeatures(candidate, posteriors[candidate.row], reliabilities);
      posteriors[candidate.row] = features.reduce(
        (score, [name, value]) => score + (weights.get(name) ?? 0) * value,
        0,
      );
    }
    softmax(posteriors, candidates[0].row, candidates[0].row + candidates.length);
  }
}
