import type { Link } from './wordLinks.ts';

/** The maximum length, in words, of the phrase that a loop repeats. */
const MAX_PERIOD = 40;
/** A speaker's stutter repeats fewer words. */
const MIN_LOOP_ERRORS = 6;

/**
 * Returns the wrong links of each loop: a phrase that the hypothesis repeats, where most of the
 * repeated words are errors. Reference words that are aligned with them do not interrupt it.
 */
export function findLoops(links: readonly Link[]): Link[][] {
  const hypothesisLinks = links.filter((link) => link.hypothesisWord);
  const loops: Link[][] = [];
  let previousEnd = 0;
  for (let index = 0; index < hypothesisLinks.length; index++) {
    if (!hypothesisLinks[index].isError) {
      continue;
    }
    for (let period = 1; period <= MAX_PERIOD; period++) {
      const [start, end] = findPeriodicSpan(hypothesisLinks, index, period, previousEnd);
      const repeatedCount = end - start - period;
      if (repeatedCount < Math.max(period, MIN_LOOP_ERRORS)) {
        continue;
      }
      const errors = hypothesisLinks.slice(start, end).filter((link) => link.isError);
      // If the speaker repeated the phrase too, most copies are correct. Skip them either way.
      if (errors.length >= Math.max(MIN_LOOP_ERRORS, repeatedCount / 2)) {
        loops.push(errors);
      }
      previousEnd = end;
      index = end - 1;
      break;
    }
  }
  return loops;
}

/** Returns the longest span around `index`, from `minStart`, whose words repeat with `period`. */
function findPeriodicSpan(
  links: readonly Link[],
  index: number,
  period: number,
  minStart: number,
): [start: number, end: number] {
  const isRepeated = (position: number): boolean =>
    position >= minStart &&
    position + period < links.length &&
    links[position].hypothesisWord === links[position + period].hypothesisWord;
  let start = isRepeated(index) ? index : index - period;
  if (!isRepeated(start)) {
    return [index, index];
  }
  let end = start + 1;
  while (isRepeated(start - 1)) {
    start--;
  }
  while (isRepeated(end)) {
    end++;
  }
  return [start, end + period];
}
