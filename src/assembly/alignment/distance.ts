import { allocateArray } from './arena';
import { Band } from './band';
import { Tokens } from './operations';

/** Computes the whole edit table once, and stores none of it. */
export function computeDistance(reference: Tokens, hypothesis: Tokens): i32 {
  if (reference.length === 0 || hypothesis.length === 0) {
    return reference.length + hypothesis.length;
  }
  const band = new Band(reference.ids, reference.length, hypothesis.ids, hypothesis.length);
  band.bound = 2 * (reference.length + hypothesis.length);
  const stripe = allocateArray<u64>(2 * (hypothesis.length + 1));
  while (band.frontier.row < reference.length) {
    band.advanceStripe(stripe);
  }
  return band.frontier.highScore;
}
