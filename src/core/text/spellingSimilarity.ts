import { ensureCapacity } from '../base/ensureCapacity.ts';
import type { Vocabulary } from '../transcript/vocabulary.ts';

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Estimates the spelling similarity of two tokens in constant time, fast enough for each cell of an
 * edit table.
 */
export class SpellingSimilarity {
  /** For each token, the set of its letters and the set of its letter pairs, hashed to 32 bits. */
  private sketches: Int32Array = new Int32Array(0);
  readonly vocabulary: Vocabulary;

  constructor(vocabulary: Vocabulary) {
    this.vocabulary = vocabulary;
  }

  /** The Jaccard similarity of the two tokens' sketches, from 0 to 1. */
  computeSimilarity(first: number, second: number): number {
    const letters = this.getLetterMask(first);
    const pairs = this.getLetterPairMask(first);
    const otherLetters = this.getLetterMask(second);
    const otherPairs = this.getLetterPairMask(second);
    const commonBitCount = countBits(letters & otherLetters) + countBits(pairs & otherPairs);
    return commonBitCount / (countBits(letters | otherLetters) + countBits(pairs | otherPairs));
  }

  getLetterMask(token: number): number {
    this.ensureSketch(token);
    return this.sketches[2 * token];
  }

  getLetterPairMask(token: number): number {
    this.ensureSketch(token);
    return this.sketches[2 * token + 1];
  }

  private ensureSketch(token: number): void {
    if (2 * token < this.sketches.length && this.sketches[2 * token] !== 0) {
      return;
    }
    const { words } = this.vocabulary;
    const sketches = (this.sketches = ensureCapacity(this.sketches, 2 * words.length));
    let previous = 0;
    for (const letter of words[token].toLowerCase()) {
      const code = letter.codePointAt(0) ?? 0;
      sketches[2 * token] |= 1 << (code % 32);
      sketches[2 * token + 1] |= 1 << (Math.imul(previous * 131 + code, 0x9e3779b1) >>> 27);
      previous = code;
    }
  }
}
