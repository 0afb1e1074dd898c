import { allocateArray } from './arena';
import { DELETION, INSERTION, Operations, Tokens } from './operations';

/** `Markup.Null` in the core. */
export const NO_WORD = 0;

@unmanaged
class SlotCandidate {
  votes: i32 = 0;
  next: SlotCandidate | null = null;

  constructor(readonly token: i32) {}
}

/** A slot of a confusion network under construction: its distinct words and their vote counts. */
@unmanaged
export class Slot {
  firstCandidate: SlotCandidate | null = null;
  /** The sum of the votes. The other hypotheses have the null word here. */
  wordCount: i32 = 0;
  /** The midpoint time of the first word added with a time, or NaN. */
  seconds: f64 = NaN;
  /** The slot's index in the complete network. */
  index: i32 = 0;

  findCandidate(token: i32): SlotCandidate | null {
    let candidate = this.firstCandidate;
    while (candidate && candidate.token !== token) {
      candidate = candidate.next;
    }
    return candidate;
  }

  addVotes(token: i32, votes: i32): void {
    let candidate = this.findCandidate(token);
    if (!candidate) {
      candidate = new SlotCandidate(token);
      this.appendCandidate(candidate);
    }
    candidate.votes += votes;
    this.wordCount += votes;
  }

  getMostFrequentWord(): i32 {
    let token = NO_WORD;
    let votes = 0;
    let candidate = this.firstCandidate;
    while (candidate) {
      if (candidate.votes > votes) {
        token = candidate.token;
        votes = candidate.votes;
      }
      candidate = candidate.next;
    }
    return token;
  }

  private appendCandidate(candidate: SlotCandidate): void {
    let last = this.firstCandidate;
    while (last && last.next) {
      last = last.next;
    }
    if (last) {
      last.next = candidate;
    } else {
      this.firstCandidate = candidate;
    }
  }
}

/** A confusion network that is built one hypothesis at a time. */
@unmanaged
export class Profile {
  slots: StaticArray<Slot> = allocateArray<Slot>(0);
  slotCount: i32 = 0;
  hypothesisCount: i32 = 0;

  /** Creates a profile from the cells of a complete network. */
  static fromCells(cells: StaticArray<i32>, slotCount: i32, width: i32): Profile {
    const profile = new Profile();
    profile.slots = allocateArray<Slot>(slotCount);
    profile.slotCount = slotCount;
    profile.hypothesisCount = width;
    for (let index = 0; index < slotCount; index++) {
      const slot = new Slot();
      for (let cell = index * width; cell < (index + 1) * width; cell++) {
        if (cells[cell] !== NO_WORD) {
          slot.addVotes(cells[cell], 1);
        }
      }
      profile.slots[index] = slot;
    }
    return profile;
  }

  getMostFrequentWords(): Tokens {
    const words = allocateArray<i32>(this.slotCount);
    for (let index = 0; index < this.slotCount; index++) {
      words[index] = this.slots[index].getMostFrequentWord();
    }
    return new Tokens(words, this.slotCount);
  }

  /** Adds `votes` hypotheses with identical `tokens`, and returns the slot of each token. */
  addHypothesis(
    tokens: Tokens,
    times: StaticArray<f64> | null,
    votes: i32,
    operations: Operations,
  ): StaticArray<Slot> {
    const slots = allocateArray<Slot>(operations.length);
    const wordSlots = allocateArray<Slot>(tokens.length);
    let row = 0;
    let column = 0;
    for (let index = 0; index < operations.length; index++) {
      const slot = operations.codes[index] === INSERTION ? new Slot() : this.slots[row++];
      slot.index = index;
      slots[index] = slot;
      if (operations.codes[index] !== DELETION) {
        slot.addVotes(tokens.ids[column], votes);
        if (times && isNaN(slot.seconds)) {
          slot.seconds = times[column];
        }
        wordSlots[column++] = slot;
      }
    }
    this.slots = slots;
    this.slotCount = operations.length;
    this.hypothesisCount += votes;
    return wordSlots;
  }
}
