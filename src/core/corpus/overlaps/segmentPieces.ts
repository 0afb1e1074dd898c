import { Aligner } from '../../alignment/aligner.ts';
import { convertToSteps, Operation } from '../../alignment/alignment.ts';

/** A segment this short needs no anchors. */
const MAX_UNDIVIDED_LENGTH = 40;
/** A run of this many correct tokens is unlikely to be a coincidence. */
const ANCHOR_LENGTH = 4;

export interface TokenRange {
  readonly start: number;
  readonly end: number;
}

/** Part of a segment. It aligns with the other side's tokens from `firstOtherIndex` on. */
export interface SegmentPiece extends TokenRange {
  readonly firstOtherIndex: number;
}

/**
 * Divides the `segment` of `tokens` in the middle of each run that matches `otherTokens`. A beam
 * search loses its position in a long segment, such as all the words of one speaker.
 */
export function divideAtAnchors(
  tokens: Int32Array,
  segment: TokenRange,
  otherTokens: Int32Array,
): SegmentPiece[] {
  const cuts = [{ start: segment.start, firstOtherIndex: 0 }];
  if (segment.end - segment.start > MAX_UNDIVIDED_LENGTH) {
    const operations = new Aligner().align(
      tokens.subarray(segment.start, segment.end),
      otherTokens,
    );
    let runLength = 0;
    for (const { operation, reference, hypothesis } of convertToSteps(operations, segment.start)) {
      runLength = operation === Operation.Correct ? runLength + 1 : 0;
      if (runLength === ANCHOR_LENGTH) {
        const offset = ANCHOR_LENGTH / 2 - 1;
        cuts.push({ start: reference - offset, firstOtherIndex: hypothesis - offset });
        runLength = 0;
      }
    }
  }
  return cuts.map((cut, index) => ({ ...cut, end: cuts[index + 1]?.start ?? segment.end }));
}
