// Aligns a hypothesis with a profile without a full table. A fast unit-cost alignment with each
// slot's most frequent word gives anchors, and the weighted costs apply only to the regions between
// anchors.
import { addAlignment } from './aligner';
import { reportProgress } from './host';
import { CORRECT, Operations, Region, SUBSTITUTION, Tokens } from './operations';
import { Profile } from './profile';
import { addMinCostAlignment, EditCosts } from './weightedAlignment';

/** A region without an anchor is split when its table exceeds this cell count. */
const MAX_TABLE_CELLS = 40_000;

export function createGuideAlignment(profile: Profile, tokens: Tokens): Operations {
  const guide = Operations.withCapacity(profile.slotCount + tokens.length);
  addAlignment(profile.getMostFrequentWords(), tokens, false, guide);
  return guide;
}

/** The output aligns the slots, as the reference side, with the tokens. */
export function refineAlignment<Costs extends EditCosts>(
  guide: Operations,
  profile: Profile,
  costs: Costs,
  output: Operations,
): void {
  const region = new Region();
  for (let index = 0; index < guide.length; index++) {
    const row = region.firstRow + region.rowCount;
    const isPair = guide.codes[index] <= SUBSTITUTION;
    const isFull = i64(region.rowCount) * region.columnCount > MAX_TABLE_CELLS;
    if (isPair && (isFull || isAnchor(guide, index, profile, row))) {
      if (region.rowCount + region.columnCount > 0) {
        addMinCostAlignment(region, costs, output);
      }
      if (isFull) {
        reportProgress(f64(index) / guide.length);
      }
      output.push(SUBSTITUTION);
      region.skipPairs(1);
    } else {
      region.extendBy(guide.codes[index]);
    }
  }
  addMinCostAlignment(region, costs, output);
}

/** A match between two matches, in a slot where most hypotheses have a word. */
function isAnchor(guide: Operations, index: i32, profile: Profile, row: i32): bool {
  return (
    guide.codes[index] === CORRECT &&
    (index === 0 || guide.codes[index - 1] === CORRECT) &&
    (index === guide.length - 1 || guide.codes[index + 1] === CORRECT) &&
    2 * profile.slots[row].wordCount > profile.hypothesisCount
  );
}
