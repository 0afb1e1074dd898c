import type { ProgressReporter } from '../../base/progressReporter.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';
import { Aligner } from '../aligner.ts';
import { Operation } from '../alignment.ts';
import { findCommonAffixes } from './commonAffixes.ts';
import { GraphAligner } from './graphAligner.ts';
import { computeScliteCost, findSplitPoint } from './splitPoint.ts';
import { STEP_COSTS } from './stepCosts.ts';

/**
 * Above this number of words, a unit-cost alignment, which bounds the cost and suggests where to
 * split, saves more time than it takes.
 */
const PREALIGNMENT_THRESHOLD = 40;

/** Aligns token sequences without markup or marks, with sclite's costs and tie-breaking. */
export class ScliteAligner {
  private readonly graphAligner: GraphAligner;
  private readonly unitCostAligner: Aligner;
  private readonly progress: ProgressReporter;

  constructor(vocabulary: Vocabulary, progress: ProgressReporter) {
    this.graphAligner = new GraphAligner(STEP_COSTS.sclite, vocabulary, progress);
    this.unitCostAligner = new Aligner(progress);
    this.progress = progress;
  }

  /** Like `Aligner.alignInto`. The common prefix and suffix are excluded from the table. */
  alignInto(
    reference: Int32Array,
    hypothesis: Int32Array,
    output: Uint8Array,
    start: number,
  ): number {
    const { prefixLength, lastRow, lastColumn } = findCommonAffixes(reference, hypothesis);
    const middleStart = start + prefixLength;
    const middleEnd = this.alignMiddle(
      reference.subarray(prefixLength, lastRow),
      hypothesis.subarray(prefixLength, lastColumn),
      output,
      middleStart,
    );
    // Gaps at the start of the middle may belong further left, within the common prefix.
    const gapOperation = output[middleStart];
    const isDeletion = gapOperation === Operation.Deletion;
    const isGap = isDeletion || gapOperation === Operation.Insertion;
    let gapEnd = middleStart;
    while (isGap && gapEnd < middleEnd && output[gapEnd] === gapOperation) {
      gapEnd++;
    }
    const longerTokens = isDeletion ? reference : hypothesis;
    let matchPosition = prefixLength - 1;
    for (let position = gapEnd - start - 1; position >= 0; position--) {
      const isMatch = matchPosition >= 0 && longerTokens[position] === longerTokens[matchPosition];
      output[start + position] = isMatch ? Operation.Correct : gapOperation;
      matchPosition -= isMatch ? 1 : 0;
    }
    const end = middleEnd + reference.length - lastRow;
    output.fill(Operation.Correct, middleEnd, end);
    return end;
  }

  private alignMiddle(
    reference: Int32Array,
    hypothesis: Int32Array,
    output: Uint8Array,
    start: number,
  ): number {
    const prealignment =
      reference.length > PREALIGNMENT_THRESHOLD
        ? this.unitCostAligner.align(reference, hypothesis)
        : undefined;
    const splitPoint =
      prealignment && findSplitPoint(reference, hypothesis, prealignment, this.progress);
    if (splitPoint) {
      const { row, column } = splitPoint;
      const middle = this.alignInto(
        reference.subarray(0, row),
        hypothesis.subarray(0, column),
        output,
        start,
      );
      return this.alignInto(reference.subarray(row), hypothesis.subarray(column), output, middle);
    }
    const { operations } = this.graphAligner.align(
      { tokens: reference },
      { tokens: hypothesis },
      prealignment && computeScliteCost(prealignment),
    );
    output.set(operations, start);
    return start + operations.length;
  }
}
