import type { Span } from '../../base/problem.ts';
import { offsetToPosition } from '../../base/source.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getEntrySpan, getWordSpan } from '../../transcript/transcript.ts';
import type { TextRange } from './fileView.ts';

export interface SourceLocation {
  readonly path: string;
  readonly range: TextRange;
}

export function toSourceLocation({ source, start, end }: Span): SourceLocation {
  const range = { start: offsetToPosition(source, start), end: offsetToPosition(source, end) };
  return { path: source.path, range };
}

/**
 * Returns the span of the word of `token`, clamped to the utterance's last word. For an empty
 * utterance, returns the span of its id.
 */
export function findNearestSpan(
  tokenized: TokenizedTranscript,
  utterance: number,
  token: number,
): Span | undefined {
  const { transcript, offsets, words, entries } = tokenized;
  const lastToken = offsets[utterance + 1] - 1;
  if (lastToken >= offsets[utterance]) {
    return getWordSpan(transcript, words[Math.min(token, lastToken)]);
  }
  return entries[utterance] === ABSENT ? undefined : getEntrySpan(transcript, entries[utterance]);
}
