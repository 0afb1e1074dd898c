const BEAM_WIDTH = 24;
/** States whose priority is this far below the best are dropped. */
const BEAM_MARGIN = 10;
// An alignment's errors are its two lengths minus its gain.
const MATCH_GAIN = 2;
const SUBSTITUTION_GAIN = 1;
/**
 * The estimated gain of an unconsumed token. Above a substitution's, so that skipping tokens has a
 * cost; below a match's, so that a match is preferred to waiting for one.
 */
const EXPECTED_GAIN = 1.5;
const HASH_MULTIPLIER = 1_000_003;
/** Keeps a hash within V8's small integers. A collision only drops a state from the beam. */
const HASH_MASK = 2 ** 30 - 1;

/** A hypothesis word, and the indices of the segments that may take it, the default first. */
export interface OverlapWord {
  readonly tokens: readonly number[];
  readonly segments: readonly number[];
}

interface SearchState {
  /** For each open segment, the number of its tokens that are consumed. */
  readonly positions: readonly number[];
  readonly gain: number;
  /** `gain` plus the estimated gain of the unconsumed tokens. */
  readonly priority: number;
  /** The segment of the latest word, and the state before that word. */
  readonly segment: number;
  readonly previous?: SearchState;
}

/**
 * Returns the segment of each word, such that aligning each of `segments` with its words gives few
 * errors. It is a beam search over the positions in the segments that are open at the same time.
 */
export function searchAssignment(
  segments: readonly (readonly number[])[],
  words: readonly OverlapWord[],
): number[] {
  const search = new BeamSearch(segments, words);
  words.forEach((word) => search.addWord(word));
  const assignment: number[] = [];
  for (let state = search.beam[0]; state.previous; state = state.previous) {
    assignment.push(state.segment);
  }
  return assignment.reverse();
}

class BeamSearch {
  /** By descending priority. */
  beam: SearchState[] = [{ positions: [], gain: 0, priority: 0, segment: 0 }];
  private readonly segments: readonly (readonly number[])[];
  /** For each segment, the number of tokens still to come that it may take. */
  private readonly remainingTokenCounts: Int32Array;
  private openSegments: number[] = [];
  private readonly successorsByPositions = new Map<number, SearchState>();
  private maxPriority = -Infinity;

  constructor(segments: readonly (readonly number[])[], words: readonly OverlapWord[]) {
    this.segments = segments;
    this.remainingTokenCounts = new Int32Array(segments.length);
    words.forEach((word) => this.countTokens(word, 1));
  }

  addWord(word: OverlapWord): void {
    this.countTokens(word, -1);
    const previousSegments = this.openSegments;
    const newSegments = word.segments.filter((segment) => !previousSegments.includes(segment));
    this.openSegments = [...previousSegments, ...newSegments].filter(
      (segment) => this.remainingTokenCounts[segment] > 0,
    );
    const previousSlots = this.openSegments.map((segment) => previousSegments.indexOf(segment));
    this.successorsByPositions.clear();
    this.maxPriority = -Infinity;
    for (const previous of this.beam) {
      const getPosition = (slot: number): number => (slot < 0 ? 0 : previous.positions[slot]);
      const positions = previousSlots.map(getPosition);
      const { length } = word.tokens;
      for (const segment of word.segments) {
        const tokens = this.segments[segment];
        const position = getPosition(previousSegments.indexOf(segment));
        const matchStart = findSequence(tokens, word.tokens, position);
        if (matchStart >= 0) {
          this.addSuccessor(previous, positions, segment, matchStart + length, MATCH_GAIN * length);
        }
        const pairedCount = Math.min(length, tokens.length - position);
        const gain = SUBSTITUTION_GAIN * pairedCount;
        this.addSuccessor(previous, positions, segment, position + pairedCount, gain);
      }
      const [defaultSegment] = word.segments;
      const position = getPosition(previousSegments.indexOf(defaultSegment));
      this.addSuccessor(previous, positions, defaultSegment, position, 0);
    }
    this.beam = [...this.successorsByPositions.values()]
      .filter(({ priority }) => priority >= this.maxPriority - BEAM_MARGIN)
      .sort((a, b) => b.priority - a.priority)
      .slice(0, BEAM_WIDTH);
  }

  private countTokens({ tokens, segments }: OverlapWord, sign: 1 | -1): void {
    for (const segment of segments) {
      this.remainingTokenCounts[segment] += sign * tokens.length;
    }
  }

  /** Adds the state in which `segment` has advanced to `position`, unless it is outside the beam. */
  private addSuccessor(
    previous: SearchState,
    positions: readonly number[],
    segment: number,
    position: number,
    stepGain: number,
  ): void {
    const gain = previous.gain + stepGain;
    const changedSlot = this.openSegments.indexOf(segment);
    let priority = gain;
    let hash = 0;
    for (let slot = 0; slot < positions.length; slot++) {
      const open = this.openSegments[slot];
      const consumedCount = slot === changedSlot ? position : positions[slot];
      const unconsumedCount = this.segments[open].length - consumedCount;
      priority += EXPECTED_GAIN * Math.min(unconsumedCount, this.remainingTokenCounts[open]);
      hash = (Math.imul(hash, HASH_MULTIPLIER) + consumedCount) & HASH_MASK;
    }
    if (
      priority >= this.maxPriority - BEAM_MARGIN &&
      gain > (this.successorsByPositions.get(hash)?.gain ?? -1)
    ) {
      this.maxPriority = Math.max(this.maxPriority, priority);
      this.successorsByPositions.set(hash, {
        positions: changedSlot < 0 ? positions : positions.with(changedSlot, position),
        gain,
        priority,
        segment,
        previous,
      });
    }
  }
}

/** Returns the first index from `start` on where `tokens` has `sequence`, or -1. */
function findSequence(
  tokens: readonly number[],
  sequence: readonly number[],
  start: number,
): number {
  const isMatchAt = (index: number): boolean =>
    sequence.every((token, offset) => tokens[index + offset] === token);
  let index = tokens.indexOf(sequence[0], start);
  while (index >= 0 && !isMatchAt(index)) {
    index = tokens.indexOf(sequence[0], index + 1);
  }
  return index;
}
