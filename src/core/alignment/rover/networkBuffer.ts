import { Operation } from '../alignment.ts';
import { ensureCapacity } from '../../base/ensureCapacity.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';
import type { ConfusionNetwork } from '../network/confusionNetwork.ts';

/** A network under construction, whose arrays are reused across chunks. */
export class NetworkBuffer implements ConfusionNetwork {
  width = 0;
  /** How many hypotheses have been added. */
  hypothesisCount = 0;
  slotCount = 0;
  tokens: Int32Array = new Int32Array();
  positions: Int32Array = new Int32Array();

  clear(width: number): void {
    this.width = width;
    this.hypothesisCount = this.slotCount = 0;
  }

  /**
   * Whether each slot contains the word at the same index. Every other alignment then costs more.
   */
  matchesExactly(words: Int32Array): boolean {
    const { tokens, width, hypothesisCount } = this;
    let matches = words.length === this.slotCount;
    for (let slot = 0; matches && slot < words.length; slot++) {
      matches = false;
      for (let cell = slot * width; cell < slot * width + hypothesisCount; cell++) {
        matches ||= tokens[cell] === words[slot];
      }
    }
    return matches;
  }

  /** Adds the next hypothesis, whose first word has the position `firstPosition`. */
  addHypothesis(words: Int32Array, firstPosition: number, operations: readonly Operation[]): void {
    const { width, hypothesisCount } = this;
    const tokens = (this.tokens = ensureCapacity(this.tokens, operations.length * width));
    const positions = (this.positions = ensureCapacity(this.positions, operations.length * width));
    let oldSlot = this.slotCount;
    let word = words.length;
    // Slots only move to higher indices, so iterating backwards overwrites no unread slot.
    for (let slot = operations.length - 1; slot >= 0; slot--) {
      const start = slot * width;
      const isNew = operations[slot] === Operation.Insertion;
      oldSlot -= isNew ? 0 : 1;
      for (let voter = 0; voter < hypothesisCount; voter++) {
        tokens[start + voter] = isNew ? Markup.Null : tokens[oldSlot * width + voter];
        positions[start + voter] = isNew ? ABSENT : positions[oldSlot * width + voter];
      }
      const isSkipped = operations[slot] === Operation.Deletion;
      word -= isSkipped ? 0 : 1;
      tokens[start + hypothesisCount] = isSkipped ? Markup.Null : words[word];
      positions[start + hypothesisCount] = isSkipped ? ABSENT : firstPosition + word;
    }
    this.slotCount = operations.length;
    this.hypothesisCount++;
  }

  /** Appends the slots of a finished chunk. */
  append({ slotCount, tokens, positions }: NetworkBuffer): void {
    const start = this.slotCount * this.width;
    const length = slotCount * this.width;
    this.tokens = ensureCapacity(this.tokens, start + length);
    this.positions = ensureCapacity(this.positions, start + length);
    this.tokens.set(tokens.subarray(0, length), start);
    this.positions.set(positions.subarray(0, length), start);
    this.slotCount += slotCount;
  }

  toNetwork(): ConfusionNetwork {
    const { width, slotCount } = this;
    const tokens = this.tokens.slice(0, slotCount * width);
    return { width, slotCount, tokens, positions: this.positions.slice(0, slotCount * width) };
  }
}
