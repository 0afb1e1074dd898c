import {
  HYPOTHESIS_TOKENS,
  Operation,
  getOperations,
  REFERENCE_TOKENS,
  type Alignment,
} from '../../alignment/alignment.ts';
import { getErrorClassifier } from '../../metrics/errors/errorEvents.ts';
import type { ErrorKind } from '../../metrics/kinds/errorKind.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { FileView, Side } from './fileView.ts';

const TOKENS_CONSUMED = { reference: REFERENCE_TOKENS, hypothesis: HYPOTHESIS_TOKENS };
/** No error event spans this many consecutive correct words. */
const SEPARATOR_WORD_COUNT = 6;
/**
 * Correct words kept beyond `SEPARATOR_WORD_COUNT`. Repetition detection needs the most context: 24
 * non-filler words.
 */
const CONTEXT_WORD_COUNT = 100;

/**
 * Returns the error kind of a wrong word. In a long recording, only the context around `word` is
 * classified. `token` selects one of the word's errors.
 */
export function classifyWordError(
  view: FileView,
  utterance: number,
  word: number,
  token?: number,
): ErrorKind | undefined {
  const { evaluation, system, tokenized, side, hypothesisId } = view;
  const { alignment } = system;
  if (!alignment || hypothesisId.rank > 0) {
    return undefined;
  }
  // Characters are joined into words and realigned, and slicing could change that alignment.
  const events =
    evaluation.settings.unit === 'char'
      ? getErrorClassifier(evaluation).classifyErrors(alignment, utterance)
      : getErrorClassifier(evaluation).classifyErrors(
          sliceAlignmentAroundWord(alignment, utterance, side, word),
          0,
          utterance,
        );
  const wordEvents = events.filter(({ steps }) =>
    steps.some((step) => tokenized.words[step[side]] === word),
  );
  return (
    wordEvents.find(({ steps }) => steps.some((step) => step[side] === token)) ?? wordEvents.at(0)
  )?.kind;
}

/**
 * Returns an alignment whose only utterance is the part of `utterance` around `word`. Tokens keep
 * their positions.
 */
function sliceAlignmentAroundWord(
  alignment: Alignment,
  utterance: number,
  side: Side,
  word: number,
): Alignment {
  const operations = getOperations(alignment, utterance);
  const { offsets, words } = alignment[side];
  const wordOperationIndices: number[] = [];
  let token = offsets[utterance];
  operations.forEach((operation, index) => {
    if (TOKENS_CONSUMED[side][operation] && words[token++] === word) {
      wordOperationIndices.push(index);
    }
  });
  const start = findSliceBoundary(operations, Math.min(...wordOperationIndices), -1);
  const end = findSliceBoundary(operations, Math.max(...wordOperationIndices), 1) + 1;
  const sliceSide = (slicedSide: Side): TokenizedTranscript => {
    const getTokenPosition = (index: number): number =>
      operations
        .subarray(0, index)
        .reduce(
          (sum, code) => sum + TOKENS_CONSUMED[slicedSide][code],
          alignment[slicedSide].offsets[utterance],
        );
    return {
      ...alignment[slicedSide],
      offsets: Int32Array.of(getTokenPosition(start), getTokenPosition(end)),
    };
  };
  return {
    reference: sliceSide('reference'),
    hypothesis: sliceSide('hypothesis'),
    offsets: Int32Array.of(start, end),
    operations,
  };
}

function findSliceBoundary(operations: Uint8Array, from: number, direction: 1 | -1): number {
  let boundary = from;
  let correctCount = 0;
  while (
    correctCount < SEPARATOR_WORD_COUNT + CONTEXT_WORD_COUNT &&
    boundary + direction in operations
  ) {
    boundary += direction;
    if (operations[boundary] === Operation.Correct) {
      correctCount++;
    } else if (correctCount < SEPARATOR_WORD_COUNT) {
      correctCount = 0;
    }
  }
  return boundary;
}
