import { getArenaMark, allocateArray, releaseToMark } from './arena';
import { reportProgress } from './host';
import { haveSameWords, Hypothesis, sortHypotheses } from './hypothesisOrder';
import { Operations, Tokens } from './operations';
import { NO_WORD, Profile, Slot } from './profile';
import { createGuideAlignment, refineAlignment } from './profileAligner';
import { OracleCosts, SlotCosts } from './slotCosts';
import { removeTimeOffset } from './timeOffset';

/** `ABSENT` in the core. */
const NO_POSITION = -1;

/** With more voters than this, one utterance can take long enough to need cancellation checks. */
const PROGRESS_VOTER_THRESHOLD = 100;

let hypotheses = allocateArray<Hypothesis>(0);
let width = 0;
let profile = new Profile();
/** For each of the sorted hypotheses, the slot of each of its words. */
let wordSlots = allocateArray<StaticArray<Slot>>(0);

export function beginNetwork(voterCount: i32): void {
  hypotheses = allocateArray<Hypothesis>(voterCount);
  width = 0;
}

export function addVoter(tokens: Tokens, times: StaticArray<f64> | null): void {
  hypotheses[width] = new Hypothesis(width, tokens, times);
  width++;
}

/**
 * Returns the slot count. Hypotheses with identical words are aligned once, so their alignments are
 * identical.
 */
export function alignVoters(): i32 {
  profile = new Profile();
  wordSlots = allocateArray<StaticArray<Slot>>(width);
  sortHypotheses(hypotheses, width);
  for (let first = 0, end = 1; first < width; first = end++) {
    while (end < width && haveSameWords(hypotheses[first], hypotheses[end])) {
      end++;
    }
    if (first > PROGRESS_VOTER_THRESHOLD) {
      reportProgress(f64(first) / width);
    }
    const slots = addToProfile(hypotheses[first], end - first);
    for (let index = first; index < end; index++) {
      wordSlots[index] = slots;
    }
  }
  return profile.slotCount;
}

function addToProfile(hypothesis: Hypothesis, votes: i32): StaticArray<Slot> {
  const tokens = hypothesis.tokens;
  const hypothesisTimes = hypothesis.times;
  const operations = Operations.withCapacity(profile.slotCount + tokens.length);
  const arenaMark = getArenaMark();
  const guide = createGuideAlignment(profile, tokens);
  const times =
    hypothesisTimes && removeTimeOffset(profile, hypothesisTimes, guide) ? hypothesisTimes : null;
  refineAlignment(guide, profile, new SlotCosts(profile, tokens.ids, times), operations);
  releaseToMark(arenaMark);
  return profile.addHypothesis(tokens, times, votes, operations);
}

export function writeCells(cellTokens: StaticArray<i32>, cellPositions: StaticArray<i32>): void {
  for (let cell = 0; cell < profile.slotCount * width; cell++) {
    cellTokens[cell] = NO_WORD;
    cellPositions[cell] = NO_POSITION;
  }
  for (let index = 0; index < width; index++) {
    const tokens = hypotheses[index].tokens;
    for (let position = 0; position < tokens.length; position++) {
      const cell = wordSlots[index][position].index * width + hypotheses[index].voter;
      cellTokens[cell] = tokens.ids[position];
      cellPositions[cell] = position;
    }
  }
}

/**
 * Aligns `tokens` with a complete network, and returns the operation count. If `isOracle` is set,
 * each word is aligned to a nearby slot with a matching candidate where one exists.
 */
export function alignWithNetwork(
  cells: Tokens,
  voterCount: i32,
  tokens: Tokens,
  isOracle: bool,
  codes: StaticArray<u8>,
): i32 {
  const networkProfile = Profile.fromCells(cells.ids, cells.length / voterCount, voterCount);
  const output = new Operations(codes);
  const guide = createGuideAlignment(networkProfile, tokens);
  const costs = new SlotCosts(networkProfile, tokens.ids, null);
  if (isOracle) {
    refineAlignment(guide, networkProfile, new OracleCosts(costs), output);
  } else {
    refineAlignment(guide, networkProfile, costs, output);
  }
  return output.length;
}
