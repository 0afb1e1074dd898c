import { Lazy } from '../../base/lazy.ts';
import { createUnitRule } from '../../text/units.ts';
import type { TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import type { Vocabulary } from '../../transcript/vocabulary.ts';

/** A character of a script without spaces, or a run of other text, within one written word. */
interface WordPiece {
  /** Offsets in the word's spelling. Punctuation belongs to the piece before it. */
  readonly start: number;
  end: number;
  /** The piece has the word's tokens from `firstToken` up to `endToken`. */
  readonly firstToken: number;
  readonly endToken: number;
}

/** A piece, with the lowest confidence of its tokens and that token's position in the utterance. */
export interface ScoredPiece {
  readonly spelling: string;
  /** The offset of `spelling` in that of the written word. */
  readonly start: number;
  readonly position: number;
  readonly confidence: number;
}

const CLOSING_PUNCTUATION = /^[\p{Pe}\p{Pf}，、。：；？！,:;?!]*/u;
const MIXED_UNIT_RULE = new Lazy(() => createUnitRule('mixed', false));

/**
 * Splits a written word at the characters of Chinese, Japanese and other scripts without spaces.
 * Returns undefined if it has one piece, or if normalisation left its tokens unrecognisable.
 */
function splitWordIntoPieces(
  spelling: string,
  tokenSpellings: readonly string[],
): WordPiece[] | undefined {
  const pieces: WordPiece[] = [];
  let token = 0;
  let end = 0;
  for (const text of MIXED_UNIT_RULE.value.rewrite(spelling).map(String)) {
    const folded = text.normalize('NFKC').toLowerCase();
    const firstToken = token;
    for (let cursor = 0; token < tokenSpellings.length; token++) {
      const expected = tokenSpellings[token].normalize('NFKC').toLowerCase();
      const index = folded.indexOf(expected, cursor);
      if (index < 0) {
        break;
      }
      cursor = index + expected.length;
    }
    const previous = pieces.at(-1);
    const hasTokens = token > firstToken;
    if (previous) {
      previous.end = end + (hasTokens ? CLOSING_PUNCTUATION.exec(text)![0] : text).length;
    }
    end += text.length;
    if (hasTokens) {
      pieces.push({ start: previous?.end ?? 0, end, firstToken, endToken: token });
    }
  }
  return token === tokenSpellings.length && pieces.length > 1 ? pieces : undefined;
}

/** Returns the pieces of each written word of `utterance` that has several, by word index. */
export function scoreWordPieces(
  { transcript, offsets, words, tokens }: TokenizedTranscript,
  vocabulary: Vocabulary,
  utterance: number,
  confidences: ArrayLike<number>,
): Map<number, ScoredPiece[]> {
  const piecesByWord = new Map<number, ScoredPiece[]>();
  const firstToken = offsets[utterance];
  for (let first = 0, end = 0; first < confidences.length; first = end) {
    const word = words[firstToken + first];
    while (end < confidences.length && words[firstToken + end] === word) {
      end++;
    }
    if (end - first === 1) {
      continue;
    }
    const spelling = getWordSpelling(transcript, word);
    const wordTokens = tokens.subarray(firstToken + first, firstToken + end);
    const tokenSpellings = Array.from(wordTokens, (token) => vocabulary.words[token]);
    const pieces = splitWordIntoPieces(spelling, tokenSpellings)?.map((piece): ScoredPiece => {
      let position = first + piece.firstToken;
      for (let other = position + 1; other < first + piece.endToken; other++) {
        position = confidences[other] < confidences[position] ? other : position;
      }
      const { start } = piece;
      return {
        spelling: spelling.slice(start, piece.end),
        start,
        position,
        confidence: confidences[position],
      };
    });
    if (pieces) {
      piecesByWord.set(word, pieces);
    }
  }
  return piecesByWord;
}
