import { sigmoid } from '../../numeric/vectors.ts';
import type { SpokenWord } from './audioSources.ts';

/** In other scripts a character is not about one sound, so their words give no rate. */
const LETTER_PATTERN = /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}]/gu;
const NEIGHBOUR_COUNT = 12;
const MIN_WORD_COUNT = 5;
/** A longer word includes a pause. */
const MAX_WORD_SECONDS = 0.8;

/**
 * From a logistic regression on `causes/train` and the clean training parts of AN4 and the prompts.
 * It includes voices that the network was not trained on, for which its output is overconfident.
 */
const NETWORK_WEIGHT = 0.47;
const RATE_WEIGHT = 6;
const NEUTRAL_LETTERS_PER_SECOND = 25.7;
/** The words of a repetition loop take no time, so a high rate alone does not prove fast speech. */
const MAX_RATE_LOG_ODDS = 1.5;

/** Combines the network's `probability` of fast speech with the rate of the words around `index`. */
export function addSpeakingRate(
  probability: number,
  words: readonly SpokenWord[],
  index: number,
): number {
  let letterCount = 0;
  let seconds = 0;
  let wordCount = 0;
  for (const word of words.slice(
    Math.max(0, index - NEIGHBOUR_COUNT),
    index + NEIGHBOUR_COUNT + 1,
  )) {
    const letters = word.isTimed ? word.spelling.match(LETTER_PATTERN) : null;
    if (letters && word.endSeconds > word.beginSeconds) {
      letterCount += letters.length;
      seconds += Math.min(MAX_WORD_SECONDS, word.endSeconds - word.beginSeconds);
      wordCount++;
    }
  }
  if (wordCount < MIN_WORD_COUNT) {
    return probability;
  }
  const rateLogOdds = RATE_WEIGHT * Math.log(letterCount / seconds / NEUTRAL_LETTERS_PER_SECOND);
  const networkLogOdds = NETWORK_WEIGHT * Math.log(probability / (1 - probability));
  return sigmoid(networkLogOdds + Math.min(MAX_RATE_LOG_ODDS, rateLogOdds));
}
