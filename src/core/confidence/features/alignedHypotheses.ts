import type { Aligner } from '../../alignment/aligner.ts';
import { Operation } from '../../alignment/alignment.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { Markup } from '../../transcript/transcript.ts';

/** The alignment of another hypothesis, in the role of the reference, with the scored one. */
export interface HypothesisAlignment {
  /**
   * For each scored token, the other hypothesis's aligned token, or `Markup.Null` if there is none.
   */
  readonly alignedTokens: readonly number[];
  /**
   * For each scored token, the position of the aligned token in the other hypothesis, or `ABSENT`.
   */
  readonly positions: readonly number[];
  /** The scored positions before which the other hypothesis has extra words. */
  readonly gaps: readonly number[];
}

export function alignHypothesis(
  aligner: Aligner,
  tokens: Int32Array,
  otherTokens: Int32Array,
): HypothesisAlignment {
  const alignedTokens: number[] = [];
  const positions: number[] = [];
  const gaps: number[] = [];
  const operations = aligner.align(otherTokens, tokens);
  let position = 0;
  for (let index = 0; index < operations.length; index++) {
    if (operations[index] === Operation.Insertion) {
      alignedTokens.push(Markup.Null);
      positions.push(ABSENT);
    } else if (operations[index] !== Operation.Deletion) {
      alignedTokens.push(otherTokens[position]);
      positions.push(position++);
    } else {
      position++;
      if (gaps.at(-1) !== alignedTokens.length) {
        gaps.push(alignedTokens.length);
      }
    }
  }
  return { alignedTokens, positions, gaps };
}

export interface AlignedHypotheses {
  readonly tokens: Int32Array;
  readonly alignments: readonly HypothesisAlignment[];
  /** One weight for each alignment. They sum to 1. */
  readonly weights: readonly number[];
}

/** For each scored token, the total weight of the hypotheses that agree with it. */
export function computeSupport({ tokens, alignments, weights }: AlignedHypotheses): number[] {
  const support: number[] = [];
  for (let position = 0; position < tokens.length; position++) {
    let sum = 0;
    for (let index = 0; index < alignments.length; index++) {
      // Stored models were trained on sums in single precision.
      sum = Math.fround(
        sum + (alignments[index].alignedTokens[position] === tokens[position] ? weights[index] : 0),
      );
    }
    support.push(sum);
  }
  return support;
}
