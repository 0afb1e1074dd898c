import { Operation, type EditType } from '../../alignment/alignment.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { TokenPair } from './fileView.ts';

/** One written word, or a gap between words where only the other side has some. */
export interface AlignedWordSpan {
  /** `ABSENT` for a gap. */
  readonly word: number;
  /** `ABSENT` for a gap. */
  readonly firstToken: number;
  /** A word is correct only if all its tokens are. */
  operation: EditType;
  /** The positions of the other side's tokens. */
  readonly otherPositions: number[];
}

/**
 * Groups an alignment by written word, since `well-known` is one word and two tokens. A word is split
 * before each of `splitTokens`.
 */
export function groupPairsByWord(
  tokenized: TokenizedTranscript,
  pairs: readonly TokenPair[],
  splitTokens?: ReadonlySet<number>,
): AlignedWordSpan[] {
  const spans: AlignedWordSpan[] = [];
  let previousToken = ABSENT;
  for (const { operation, currentToken, otherToken } of pairs) {
    // An optional word that only the other side has leaves no gap.
    if (currentToken === ABSENT && operation === Operation.Correct) {
      continue;
    }
    const isInsideWord =
      previousToken !== ABSENT &&
      !splitTokens?.has(previousToken + 1) &&
      tokenized.words[previousToken] === tokenized.words[previousToken + 1];
    const wordAtGap = isInsideWord ? tokenized.words[previousToken] : ABSENT;
    const word = currentToken === ABSENT ? wordAtGap : tokenized.words[currentToken];
    previousToken = currentToken === ABSENT ? previousToken : currentToken;
    let span = spans.at(-1);
    if (span?.word !== word || splitTokens?.has(currentToken)) {
      span = { word, firstToken: currentToken, operation, otherPositions: [] };
      spans.push(span);
    }
    if (span.operation !== operation) {
      span.operation = Operation.Substitution;
    }
    if (otherToken !== ABSENT) {
      span.otherPositions.push(otherToken);
    }
  }
  return spans;
}
