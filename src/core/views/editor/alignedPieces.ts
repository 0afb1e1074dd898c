import { Operation } from '../../alignment/alignment.ts';
import type { Position } from '../../base/source.ts';
import { scoreWordPieces } from '../../confidence/prediction/wordPieces.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import { groupPairsByWord, type AlignedWordSpan } from './alignedWordSpans.ts';
import type { FileView, TextRange, TokenPair, WordOccurrence } from './fileView.ts';

export interface AlignedPiece extends AlignedWordSpan {
  /** Set if this is only a part of the written word. `start` is an offset in the word's spelling. */
  readonly part?: { readonly spelling: string; readonly start: number };
}

/**
 * Groups the alignment of `utterance` by written word, and by character in a script without spaces.
 * Without a reference, every piece is `Correct`.
 */
export function getAlignedPieces(view: FileView, utterance: number): AlignedPiece[] {
  const { tokenized, evaluation } = view;
  const firstToken = tokenized.offsets[utterance];
  const length = tokenized.offsets[utterance + 1] - firstToken;
  // With equal confidences, the position of each piece is that of its first token.
  const confidences = new Uint8Array(length);
  const piecesByWord = scoreWordPieces(tokenized, evaluation.vocabulary, utterance, confidences);
  const partsByToken = new Map(
    [...piecesByWord.values()].flat().map((piece) => [firstToken + piece.position, piece]),
  );
  const createUnalignedPair = (_: unknown, position: number): TokenPair => ({
    operation: Operation.Correct,
    currentToken: firstToken + position,
    otherToken: ABSENT,
  });
  const pairs = view.otherTokenized
    ? view.getPairs(utterance)
    : Array.from({ length }, createUnalignedPair);
  const spans = groupPairsByWord(tokenized, pairs, new Set(partsByToken.keys()));
  return partsByToken.size === 0
    ? spans
    : spans.map((span) => ({ ...span, part: partsByToken.get(span.firstToken) }));
}

export type WordPart = Pick<AlignedPiece, 'word' | 'part'>;

/** Returns the range of the whole word if the file writes it with escapes. */
export function getPartRange(view: FileView, { word, part }: WordPart): TextRange {
  const { transcript } = view.tokenized;
  const { starts, ends } = transcript.words;
  if (!part || ends[word] - starts[word] !== getWordSpelling(transcript, word).length) {
    return view.getWordRange(word);
  }
  const start = starts[word] + part.start;
  return view.getRange(start, start + part.spelling.length);
}

/** In a script without spaces, finds the character of `occurrence` at `column`. */
export function findPartAtColumn(
  view: FileView,
  { utterance, token, word, range }: WordOccurrence,
  { column }: Position,
): AlignedPiece | undefined {
  if (view.tokenized.words[token + 1] !== word) {
    return undefined;
  }
  const parts = getAlignedPieces(view, utterance).filter(
    (piece) => piece.word === word && piece.part,
  );
  const getColumn = (piece: AlignedPiece): number => getPartRange(view, piece).start.column;
  const hasOwnRanges = parts.some((piece) => getColumn(piece) > range.start.column);
  return hasOwnRanges ? parts.findLast((piece) => getColumn(piece) <= column) : undefined;
}
