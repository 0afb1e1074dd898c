import { isTextBreak, type BreakLimits } from '../../transcript/textBreaks.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';

/** Lengths are in tokens. */
const PARAGRAPH_LIMITS: BreakLimits = { targetLength: 50, maxLength: 120, maxPauseSeconds: 3 };

/** The tokens of one utterance from `firstToken` up to `endToken`. */
export interface ParagraphRange {
  readonly utterance: number;
  readonly firstToken: number;
  readonly endToken: number;
}

/** Splits each utterance by segment, speaker and length. An empty utterance has one paragraph. */
export function splitIntoParagraphs(tokenized: TokenizedTranscript): ParagraphRange[] {
  const { transcript, offsets, entries, words } = tokenized;
  const ranges: ParagraphRange[] = [];
  for (let utterance = 0; utterance < entries.length; utterance++) {
    const endToken = offsets[utterance + 1];
    let firstToken = offsets[utterance];
    for (let token = firstToken + 1; token < endToken; token++) {
      const isStart =
        words[token] !== words[token - 1] &&
        isTextBreak(
          transcript,
          words[token - 1],
          words[token],
          token - firstToken,
          PARAGRAPH_LIMITS,
        );
      if (isStart) {
        ranges.push({ utterance, firstToken, endToken: token });
        firstToken = token;
      }
    }
    ranges.push({ utterance, firstToken, endToken });
  }
  return ranges;
}
