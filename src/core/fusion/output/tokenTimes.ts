import { ensureCapacity } from '../../base/ensureCapacity.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { FusedUtterance } from './fusedUtterance.ts';

/** The duration of a word that no system timed, if the gap between its neighbours allows it. */
const TYPICAL_WORD_SECONDS = 0.3;

/** Whole microseconds add up exactly, so the order of the systems cannot change a rounded mean. */
const TICKS_PER_SECOND = 1e6;

/**
 * Each token's times: the mean over its voters, or else over its competitors, or else interpolated
 * between its neighbours.
 */
export class TokenTimes {
  begins: Float64Array = new Float64Array(0);
  ends: Float64Array = new Float64Array(0);
  private readonly fused: FusedUtterance;

  constructor(fused: FusedUtterance) {
    this.fused = fused;
  }

  /**
   * Estimates the times of the utterance that `fused` has loaded. Returns false if none of its
   * tokens has a time.
   */
  estimateTimes(): boolean {
    const { length, voters } = this.fused;
    if (!voters.some((voter) => voter.isTimed)) {
      return false;
    }
    this.begins = ensureCapacity(this.begins, length);
    this.ends = ensureCapacity(this.ends, length);
    let firstUntimed = 0;
    for (let index = 0; index < length; index++) {
      if (this.averageTimes(index, false) || this.averageTimes(index, true)) {
        if (firstUntimed < index) {
          this.interpolateTimes(firstUntimed, index);
        }
        firstUntimed = index + 1;
      }
    }
    this.interpolateTimes(firstUntimed, length);
    return firstUntimed > 0;
  }

  private averageTimes(index: number, includeCompetitors: boolean): boolean {
    const { fused } = this;
    let count = 0;
    let beginTicks = 0;
    let endTicks = 0;
    for (let voter = 0; voter < fused.voters.length; voter++) {
      const position = includeCompetitors
        ? fused.getAlignedPosition(index, voter)
        : fused.getVotedPosition(index, voter);
      const writtenWords = fused.voters[voter];
      const begin =
        position === ABSENT ? NaN : writtenWords.seek(position).getBeginSeconds(position);
      if (!Number.isNaN(begin)) {
        count++;
        beginTicks += Math.round(begin * TICKS_PER_SECOND);
        endTicks += Math.round(writtenWords.getBeginSeconds(position + 1) * TICKS_PER_SECOND);
      }
    }
    this.begins[index] = beginTicks / count / TICKS_PER_SECOND;
    this.ends[index] = endTicks / count / TICKS_PER_SECOND;
    return count > 0;
  }

  /** Fits the tokens from `first` up to `end` just before the next timed one, or after the last. */
  private interpolateTimes(first: number, end: number): void {
    const { begins, ends } = this;
    const typicalDuration = (end - first) * TYPICAL_WORD_SECONDS;
    const earliest = first === 0 ? 0 : ends[first - 1];
    const to = end < this.fused.length ? begins[end] : earliest + typicalDuration;
    const from = Math.min(to, Math.max(earliest, to - typicalDuration));
    const step = (to - from) / (end - first);
    for (let index = first; index < end; index++) {
      begins[index] = from + (index - first) * step;
      ends[index] = begins[index] + step;
    }
  }
}
