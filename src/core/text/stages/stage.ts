import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';

/** What a stage reads and writes: tokens, and the written words that they come from. */
export type TokenStream = Pick<
  TokenizedTranscript,
  'offsets' | 'tokens' | 'words' | 'lastWords' | 'marks'
>;

/** One pass of normalisation. */
export interface Stage {
  /** May overwrite the tokens that it is given. */
  apply(stream: TokenStream): TokenStream;
}

/** One element of a rule's output: a word or a markup id. */
export type Piece = string | number;

export function applyStages(stages: readonly Stage[], stream: TokenStream): TokenStream {
  return stages.reduce((current, stage) => stage.apply(current), stream);
}
