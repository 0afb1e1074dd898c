import type { Transcript } from './transcript.ts';

/** The sentinel for a missing entry, word or position. */
export const ABSENT = -1;

/** A transcript's words, grouped by the utterances of an evaluation. */
export interface WordSelection {
  readonly transcript: Transcript;
  /** For each utterance, the first entry that supplies it, or {@link ABSENT}. */
  readonly entries: Int32Array;
  /** The items of utterance `u` are those from `offsets[u]` up to `offsets[u + 1]`. */
  readonly offsets: Int32Array;
  /** For each item, its word in the transcript. */
  readonly words: Int32Array;
}

/**
 * A word selection after normalisation: one sequence of tokens for each utterance. A word may give
 * zero or several tokens, so `words` maps each token back to its word in the transcript.
 */
export interface TokenizedTranscript extends WordSelection {
  /** Ids in the vocabulary that all tokenized transcripts of an evaluation share. */
  readonly tokens: Int32Array;
  /** For each token its {@link Mark} flags; absent when none has any. */
  readonly marks?: Uint8Array;
  /** For each token, the last word that it derives from; absent when each derives from one word. */
  readonly lastWords?: Int32Array;
}

/**
 * An optional word such as `(uh)` may be omitted. A fragment such as `th-` matches any word with
 * that prefix. `ReferenceBoundary` is on the markup that separates several references.
 */
export const Mark = { Optional: 1, Fragment: 2, ReferenceBoundary: 4 } as const;

/** The tokens of one utterance. */
export type Phrase = Pick<TokenizedTranscript, 'tokens' | 'marks'>;

export function getPhrase(tokenized: TokenizedTranscript, utterance: number): Phrase {
  const marks = tokenized.marks?.subarray(
    tokenized.offsets[utterance],
    tokenized.offsets[utterance + 1],
  );
  return { tokens: getTokens(tokenized, utterance), marks };
}

export function getTokens(tokenized: TokenizedTranscript, utterance: number): Int32Array {
  return tokenized.tokens.subarray(tokenized.offsets[utterance], tokenized.offsets[utterance + 1]);
}
