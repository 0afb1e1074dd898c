import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import type { AlignedPiece } from '../stages/phraseStage.ts';
import type { Piece } from '../stages/stage.ts';

/**
 * Joins words into the padded line that GLM rules match, and splits the rewritten line into words.
 */
export class GlmLine {
  readonly text: string;
  private readonly starts: Int32Array;
  private readonly optionalFlags: Uint8Array;
  private readonly alignedPieces: AlignedPiece[] = [];
  private pendingText = '';
  private first = 0;
  private last = 0;

  constructor(words: readonly string[]) {
    this.optionalFlags = new Uint8Array(words.length);
    this.starts = new Int32Array(words.length);
    const padded = this.padParentheses(words);
    for (let word = 1; word < padded.length; word++) {
      this.starts[word] = this.starts[word - 1] + padded[word - 1].length + 1;
    }
    this.text = ` ${padded.join(' ')} `;
  }

  /** Writes the text from `start` to `end` unchanged. */
  copy(start: number, end: number): void {
    for (let offset = start; offset < end;) {
      const spaceOffset = this.text.indexOf(' ', offset);
      const pieceEnd = spaceOffset === offset ? offset + 1 : Math.min(spaceOffset, end);
      this.write(this.text.slice(offset, pieceEnd), offset, pieceEnd);
      offset = pieceEnd;
    }
  }

  /** Writes letters, a space or markup in place of the text from `start` to `end`. */
  write(piece: Piece, start: number, end: number): void {
    if (piece === ' ') {
      this.endWord();
      return;
    }
    // A space belongs to the following word, so a trailing space of a match is excluded.
    const first = findLastIndexAtMost(this.starts, start);
    const last = Math.max(first, findLastIndexAtMost(this.starts, Math.max(0, end - 2)));
    if (typeof piece === 'number') {
      this.endWord();
      this.alignedPieces.push({ piece, first, last });
      return;
    }
    this.first = this.pendingText === '' ? first : this.first;
    this.last = last;
    this.pendingText += piece;
  }

  finish(): AlignedPiece[] {
    this.endWord();
    return this.alignedPieces;
  }

  private endWord(): void {
    const { pendingText, first, last } = this;
    const isOptional = this.optionalFlags[first] === 1;
    if (pendingText !== '' && !(isOptional && /^[()]$/.test(pendingText))) {
      this.alignedPieces.push({
        piece: isOptional ? `(${pendingText})` : pendingText,
        first,
        last,
      });
    }
    this.pendingText = '';
  }

  /**
   * `(it's)` becomes `( it's )`, so that whole-word rules apply. The resulting words are optional.
   */
  private padParentheses(words: readonly string[]): string[] {
    const padded = [...words];
    let openingIndex = -1;
    words.forEach((word, index) => {
      openingIndex = word.startsWith('(') ? index : openingIndex;
      if (openingIndex >= 0 && word.endsWith(')')) {
        padded[openingIndex] = `( ${padded[openingIndex].slice(1)}`;
        padded[index] = `${padded[index].slice(0, -1)} )`;
        this.optionalFlags.fill(1, openingIndex, index + 1);
        openingIndex = -1;
      }
    });
    return padded;
  }
}
