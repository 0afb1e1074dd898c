import { ABSENT, type TokenizedTranscript } from './tokenizedTranscript.ts';

/** A result from before an edit, cached so that unchanged utterances need not be recomputed. */
export interface PreviousResult<Result> {
  readonly utteranceIds: readonly string[];
  readonly result: Result;
}

/** For each utterance, its index before the edit, or `ABSENT`. */
export function findPreviousIndices(
  ids: readonly string[],
  previousIds: readonly string[],
): Int32Array {
  let indexById: Map<string, number> | undefined;
  return Int32Array.from(ids, (id, utterance) => {
    if (id === previousIds[utterance]) {
      return utterance;
    }
    indexById ??= new Map(previousIds.map((previousId, index) => [previousId, index]));
    return indexById.get(id) ?? ABSENT;
  });
}

export function haveSameTokens(
  tokenized: TokenizedTranscript,
  utterance: number,
  other: TokenizedTranscript,
  otherUtterance: number,
): boolean {
  const start = tokenized.offsets[utterance];
  const length = tokenized.offsets[utterance + 1] - start;
  const otherStart = other.offsets[otherUtterance];
  if (length !== other.offsets[otherUtterance + 1] - otherStart) {
    return false;
  }
  for (let index = 0; index < length; index++) {
    if (tokenized.tokens[start + index] !== other.tokens[otherStart + index]) {
      return false;
    }
    if (tokenized.marks?.[start + index] !== other.marks?.[otherStart + index]) {
      return false;
    }
  }
  return true;
}
