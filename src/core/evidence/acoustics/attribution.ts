import {
  CONDITIONS,
  type AcousticTracks,
  type Condition,
} from '../../audio/conditions/acousticTracks.ts';
import type { SpokenWord } from './audioSources.ts';
import { addSpeakingRate } from './speakingRate.ts';

export const NO_SPEECH_INDEX = CONDITIONS.indexOf('noSpeech');
/** For a silent recording. The network's probabilities are always below 1. */
export const SILENT_CONDITIONS = Float32Array.from(CONDITIONS, (name) =>
  Number(name === 'noSpeech'),
);

/**
 * For each condition at full strength, the words that it makes wrong for each error that clean audio
 * has. Maximum-likelihood estimates on the degraded recordings of `causes/train` and their clean twins.
 */
const EXCESS_ERROR_RATIOS: Readonly<Record<Condition, number>> = {
  noise: 1.3,
  music: 1.9,
  overlappingSpeech: 2.3,
  reverberation: 1.9,
  lowBandwidth: 1.4,
  clipping: 1.6,
  packetLoss: 0.9,
  fastSpeech: 1.2,
  // Every word is wrong, so the risk is the odds of the condition.
  noSpeech: 1,
};
/** Keeps the odds of `noSpeech` finite. */
const MIN_SPEECH_PROBABILITY = 1e-3;

/** Conditions change slowly, so a word's probabilities are means over this much more on each side. */
const CONTEXT_SECONDS = 1;

/**
 * The probability of each of `CONDITIONS` for `words[index]`. Pauses do not count: there is no speech
 * only if there is none throughout the word.
 */
export function computeWordConditions(
  tracks: AcousticTracks,
  words: readonly SpokenWord[],
  index: number,
): Float32Array {
  const { beginSeconds, endSeconds } = words[index];
  const { first, end } = tracks.getStepRange(beginSeconds, endSeconds);
  let noSpeech = 1;
  for (let step = first; step < end; step++) {
    noSpeech = Math.min(noSpeech, tracks.getProbability('noSpeech', step));
  }
  const getMean = (name: Condition): number =>
    tracks.getMeanProbability(name, beginSeconds - CONTEXT_SECONDS, endSeconds + CONTEXT_SECONDS);
  const speechFraction = 1 - getMean('noSpeech');
  return Float32Array.from(CONDITIONS, (name) => {
    if (name === 'noSpeech') {
      return noSpeech;
    }
    const probability = Math.min(1, getMean(name) / speechFraction);
    return (
      (1 - noSpeech) *
      (name === 'fastSpeech' ? addSpeakingRate(probability, words, index) : probability)
    );
  });
}

/**
 * Given that a word is wrong, returns the probability that each of `CONDITIONS` made it so: its
 * attributable fraction, if the risks add. The rest of the probability belongs to other causes.
 *
 * A condition that is hard to detect is also mild, so its probability counts twice: for its presence
 * and for its strength. The maximum-likelihood exponent on `causes/train` is 2.2.
 */
export function attributeError(probabilities: ArrayLike<number>): Float64Array {
  const risks = Float64Array.from(CONDITIONS, (name, index) => {
    const probability = probabilities[index];
    const strength =
      name === 'noSpeech' ? 1 / Math.max(MIN_SPEECH_PROBABILITY, 1 - probability) : probability;
    return probability * strength * EXCESS_ERROR_RATIOS[name];
  });
  const totalRisk = risks.reduce((sum, risk) => sum + risk, 1);
  return risks.map((risk) => risk / totalRisk);
}
