import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { Voter } from '../network/confusionNetwork.ts';

const MIN_PAUSE_SECONDS = 1;

interface TimeWindow {
  readonly from: number;
  readonly to: number;
}

/** The silences that follow one hypothesis's words. */
class WordGaps {
  readonly count: number;
  readonly isTimed: boolean = true;
  /** The number of words assigned to chunks so far. */
  consumedCount = 0;
  /** Gaps before this index end before any later window. */
  private firstActiveGap = 0;
  /** Has an extra element, `Infinity`, after the last word. */
  private readonly begins: number[] = [];
  private readonly ends: number[] = [];

  constructor({ transcript, offsets, words }: TokenizedTranscript, utterance: number) {
    const { beginSeconds, durationSeconds } = transcript.words;
    this.count = offsets[utterance + 1] - offsets[utterance];
    for (let position = offsets[utterance]; position < offsets[utterance + 1]; position++) {
      const begin = beginSeconds?.[words[position]] ?? NaN;
      this.isTimed &&= !Number.isNaN(begin);
      this.begins.push(begin);
      this.ends.push(begin + (durationSeconds?.[words[position]] || 0));
    }
    this.begins.push(Infinity);
  }

  /** The gap after the last word ends at `Infinity`. */
  getGapAfter(word: number): TimeWindow {
    return { from: this.ends[word], to: this.begins[word + 1] };
  }

  hasPauseAfter(word: number): boolean {
    return this.begins[word + 1] - this.ends[word] > MIN_PAUSE_SECONDS;
  }

  skipGapsBefore(seconds: number): void {
    while (this.begins[this.firstActiveGap + 1] <= seconds) {
      this.firstActiveGap++;
    }
  }

  /** Returns the first unconsumed word whose gap overlaps the window. */
  findFirstOverlap({ from, to }: TimeWindow): number | undefined {
    for (
      let word = Math.max(this.consumedCount, this.firstActiveGap);
      this.begins[word] < to;
      word++
    ) {
      if (Math.max(from, this.ends[word]) < Math.min(to, this.begins[word + 1])) {
        return word;
      }
    }
    return undefined;
  }
}

/**
 * Returns the number of words that each of `others` has before `pause`; undefined unless all have a
 * common gap within it.
 */
function findSplitPositions(pause: TimeWindow, others: readonly WordGaps[]): number[] | undefined {
  const splitPositions: number[] = [];
  let window = pause;
  for (const gaps of others) {
    if (gaps.consumedCount === gaps.count) {
      splitPositions.push(gaps.count);
      continue;
    }
    gaps.skipGapsBefore(pause.from);
    const word = gaps.findFirstOverlap(window);
    if (word === undefined) {
      return undefined;
    }
    const gap = gaps.getGapAfter(word);
    window = { from: Math.max(window.from, gap.from), to: Math.min(window.to, gap.to) };
    splitPositions.push(word + 1);
  }
  return splitPositions;
}

/**
 * Splits a recording as NIST rover does: at each long pause of the first hypothesis that overlaps a
 * gap common to all the others. Returns, for each chunk, its end position in each hypothesis.
 */
export function findChunkEnds(voters: readonly Voter[], utterance: number): number[][] {
  const gapsByVoter = Array.from(voters, ({ tokenized }) => new WordGaps(tokenized, utterance));
  const first = gapsByVoter[0];
  const others = gapsByVoter.slice(1);
  const chunkEnds: number[][] = [];
  const candidateCount = gapsByVoter.every((gaps) => gaps.isTimed) ? first.count : 0;
  for (let word = 0; word < candidateCount; word++) {
    const splitPositions =
      first.hasPauseAfter(word) && findSplitPositions(first.getGapAfter(word), others);
    if (splitPositions) {
      others.forEach((gaps, index) => (gaps.consumedCount = splitPositions[index]));
      chunkEnds.push([word + 1, ...splitPositions]);
    }
  }
  const counts = Array.from(gapsByVoter, ({ count }) => count);
  const isAllConsumed = chunkEnds.at(-1)?.every((end, voter) => end === counts[voter]);
  return isAllConsumed ? chunkEnds : [...chunkEnds, counts];
}
