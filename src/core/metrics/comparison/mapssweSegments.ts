import {
  Operation,
  REFERENCE_TOKENS,
  getEditType,
  type Alignment,
} from '../../alignment/alignment.ts';

/**
 * This many words that are correct in both systems form a segment boundary: errors on either side
 * are treated as independent.
 */
const MIN_BOUNDARY_WORDS = 2;

/**
 * Reads an alignment one reference token at a time, so that two alignments can be read in lockstep.
 */
class AlignmentCursor {
  private index = 0;
  private end = 0;
  /** Whether the last consumed token was correct. False for a token in an unchosen branch. */
  wasCorrect = false;
  private readonly alignment: Alignment;

  constructor(alignment: Alignment) {
    this.alignment = alignment;
  }

  seekUtterance(utterance: number): void {
    this.index = this.alignment.offsets[utterance];
    this.end = this.alignment.offsets[utterance + 1];
  }

  /**
   * Consumes the operations before the next reference token, and returns the number of insertions.
   */
  consumeInsertions(): number {
    const { operations } = this.alignment;
    let insertions = 0;
    while (this.index < this.end && !REFERENCE_TOKENS[operations[this.index]]) {
      insertions += Number(operations[this.index++] === Operation.Insertion);
    }
    return insertions;
  }

  /** Consumes the next reference token, and returns 1 if it is an error, else 0. */
  consumeToken(): number {
    const operation = this.alignment.operations[this.index++];
    const isError = getEditType(operation) !== Operation.Correct;
    this.wasCorrect = !isError && operation !== Operation.Unchosen;
    return Number(isError);
  }
}

/**
 * Computes the segments of NIST's MAPSSWE test. For each segment between boundaries in which either
 * system has an error, returns the error count of `firstAlignment` minus that of `secondAlignment`.
 */
export function computeSegmentDifferences(
  firstAlignment: Alignment,
  secondAlignment: Alignment,
): number[] {
  const { offsets } = firstAlignment.reference;
  const first = new AlignmentCursor(firstAlignment);
  const second = new AlignmentCursor(secondAlignment);
  const differences: number[] = [];
  let correctWordCount = 0;
  const addErrors = (firstErrors: number, secondErrors: number): void => {
    if (firstErrors + secondErrors === 0) {
      return;
    }
    if (correctWordCount >= MIN_BOUNDARY_WORDS) {
      differences.push(0);
    }
    differences[differences.length - 1] += firstErrors - secondErrors;
    correctWordCount = 0;
  };
  for (let utterance = 0; utterance + 1 < offsets.length; utterance++) {
    first.seekUtterance(utterance);
    second.seekUtterance(utterance);
    correctWordCount = MIN_BOUNDARY_WORDS;
    for (let position = offsets[utterance]; position < offsets[utterance + 1]; position++) {
      addErrors(first.consumeInsertions(), second.consumeInsertions());
      addErrors(first.consumeToken(), second.consumeToken());
      correctWordCount += Number(first.wasCorrect && second.wasCorrect);
    }
    addErrors(first.consumeInsertions(), second.consumeInsertions());
  }
  return differences;
}
