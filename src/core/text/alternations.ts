import type { TokenizedTranscript } from '../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID, Markup } from '../transcript/transcript.ts';

export function hasMarkup(tokens: Int32Array): boolean {
  for (let index = 0; index < tokens.length; index++) {
    if (tokens[index] < FIRST_WORD_ID) {
      return true;
    }
  }
  return false;
}

/** Returns `tokenized` with only the tokens whose element of `retainedFlags` is 1. */
export function filterTokens(
  tokenized: TokenizedTranscript,
  retainedFlags: Uint8Array,
): TokenizedTranscript {
  const offsets = new Int32Array(tokenized.offsets.length);
  for (let utterance = 1; utterance < offsets.length; utterance++) {
    const flags = retainedFlags.subarray(
      tokenized.offsets[utterance - 1],
      tokenized.offsets[utterance],
    );
    offsets[utterance] = flags.reduce((sum, flag) => sum + flag, offsets[utterance - 1]);
  }
  const isRetained = (_: number, position: number): boolean => retainedFlags[position] === 1;
  return {
    ...tokenized,
    offsets,
    tokens: tokenized.tokens.filter(isRetained),
    lastWords: tokenized.lastWords?.filter(isRetained),
    marks: tokenized.marks?.filter(isRetained),
    words: tokenized.words.filter(isRetained),
  };
}

/** Returns `tokenized` without markup, with each alternation replaced by its first branch. */
export function withFirstBranches(tokenized: TokenizedTranscript): TokenizedTranscript {
  if (!hasMarkup(tokenized.tokens)) {
    return tokenized;
  }
  const retainedFlags = new Uint8Array(tokenized.tokens.length);
  let depth = 0;
  let skippedDepth = Infinity;
  tokenized.tokens.forEach((token, position) => {
    if (token === Markup.Open) {
      depth++;
    } else if (token === Markup.Next) {
      skippedDepth = Math.min(skippedDepth, depth);
    } else if (token === Markup.Close) {
      skippedDepth = depth === skippedDepth ? Infinity : skippedDepth;
      depth--;
    } else if (token !== Markup.Null && depth < skippedDepth) {
      retainedFlags[position] = 1;
    }
  });
  return filterTokens(tokenized, retainedFlags);
}
