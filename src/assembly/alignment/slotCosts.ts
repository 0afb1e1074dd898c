import { computeSlotSimilarity } from './similarity';
import { Profile } from './profile';

/** The cost per hypothesis in the profile. Two gaps cost more than any substitution. */
const GAP_COST: f64 = 1;
const SUBSTITUTION_COST = 1.5;
const SIMILARITY_DISCOUNT = 1.1;

/** Words further apart in time than the tolerance cost more to pair, up to a limit. */
const TIME_TOLERANCE_SECONDS = 0.1;
const COST_PER_SECOND: f64 = 1;
const MAX_TIME_COST = 0.7;

/** The weight of the slot costs relative to the oracle's errors, when slots are labelled. */
const SLOT_COST_WEIGHT = 0.5;

/** The cost of adding a word to a slot, summed over the hypotheses in the profile. */
@unmanaged
export class SlotCosts {
  constructor(
    readonly profile: Profile,
    readonly tokens: StaticArray<i32>,
    private readonly times: StaticArray<f64> | null,
  ) {}

  getPairCost(row: i32, column: i32): f64 {
    const slot = this.profile.slots[row];
    const token = this.tokens[column];
    let cost = GAP_COST * (this.profile.hypothesisCount - slot.wordCount);
    let candidate = slot.firstCandidate;
    while (candidate) {
      if (candidate.token !== token) {
        const discount = SIMILARITY_DISCOUNT * computeSlotSimilarity(candidate.token, token);
        cost += candidate.votes * (SUBSTITUTION_COST - discount);
      }
      candidate = candidate.next;
    }
    const times = this.times;
    const excessSeconds = times ? abs(times[column] - slot.seconds) - TIME_TOLERANCE_SECONDS : 0;
    if (excessSeconds > 0) {
      cost += slot.wordCount * min(MAX_TIME_COST, COST_PER_SECOND * excessSeconds);
    }
    return cost;
  }

  getDeletionCost(row: i32): f64 {
    return GAP_COST * this.profile.slots[row].wordCount;
  }

  getInsertionCost(): f64 {
    return GAP_COST * this.profile.hypothesisCount;
  }
}

/** The errors that remain after the best choice in each slot, with `slotCosts` to break ties. */
@unmanaged
export class OracleCosts {
  private readonly scale: f64;

  constructor(private readonly slotCosts: SlotCosts) {
    this.scale = SLOT_COST_WEIGHT / slotCosts.profile.hypothesisCount;
  }

  getPairCost(row: i32, column: i32): f64 {
    const slotCosts = this.slotCosts;
    const isMissing = !slotCosts.profile.slots[row].findCandidate(slotCosts.tokens[column]);
    return f64(isMissing) + this.scale * slotCosts.getPairCost(row, column);
  }

  getDeletionCost(row: i32): f64 {
    const profile = this.slotCosts.profile;
    const hasNoNullWord = profile.slots[row].wordCount === profile.hypothesisCount;
    return f64(hasNoNullWord) + this.scale * this.slotCosts.getDeletionCost(row);
  }

  getInsertionCost(): f64 {
    return 1 + this.scale * this.slotCosts.getInsertionCost();
  }
}
