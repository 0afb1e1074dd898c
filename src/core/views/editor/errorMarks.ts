import { Operation, OPERATION_NAMES } from '../../alignment/alignment.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { Excerpt } from './excerpt.ts';
import type { FileView, TextRange } from './fileView.ts';
import {
  getAlignedPieces,
  getPartRange,
  type AlignedPiece,
  type WordPart,
} from './alignedPieces.ts';

export type ErrorName = Exclude<(typeof OPERATION_NAMES)[number], 'correct'>;

export interface ErrorMark {
  readonly error: ErrorName;
  /**
   * Words missing from the file are marked before or after `range`; other errors are marked on it.
   */
  readonly placement: 'on' | 'before' | 'after';
  readonly range: TextRange;
  /** The aligned words of the other side. */
  readonly counterpart: readonly string[];
}

type Anchor = Pick<ErrorMark, 'placement' | 'range'>;

/** The errors within the ranges. None without a reference. */
export function computeErrorMarks(view: FileView, ranges: readonly TextRange[]): ErrorMark[] {
  const { otherTokenized } = view;
  if (!otherTokenized) {
    return [];
  }
  const excerpt = view.createExcerpt(ranges);
  return excerpt.findUtterances().flatMap((utterance) => {
    const spans = getAlignedPieces(view, utterance);
    return spans.flatMap(({ word, operation, otherPositions, part }, index): ErrorMark[] => {
      if (operation === Operation.Correct) {
        return [];
      }
      const anchor = findAnchor(view, excerpt, utterance, spans, index);
      if (!anchor) {
        return [];
      }
      const error = OPERATION_NAMES[operation];
      const counterpart = view.spellTokens(otherTokenized, otherPositions);
      if (word === ABSENT || part) {
        return [{ error, ...anchor, counterpart }];
      }
      return view.getTokenWords(word).map((wordIndex, wordOffset, tokenWords) => ({
        error,
        placement: 'on',
        range: view.getWordRange(wordIndex),
        counterpart: wordOffset === tokenWords.length - 1 ? counterpart : [],
      }));
    });
  });
}

/** Finds where `spans[index]` is drawn; undefined if that is outside `excerpt`. */
function findAnchor(
  view: FileView,
  excerpt: Excerpt,
  utterance: number,
  spans: readonly AlignedPiece[],
  index: number,
): Anchor | undefined {
  const createAnchor = (placement: Anchor['placement'], piece: WordPart): Anchor | undefined =>
    excerpt.hasWord(piece.word) ? { placement, range: getPartRange(view, piece) } : undefined;
  if (spans[index].word !== ABSENT) {
    return createAnchor('on', spans[index]);
  }
  if (index + 1 < spans.length) {
    return createAnchor('before', spans[index + 1]);
  }
  if (index > 0) {
    return createAnchor('after', { word: Math.max(...view.getTokenWords(spans[index - 1].word)) });
  }
  const { transcript, entries, offsets, words } = view.tokenized;
  const entry = entries[utterance];
  if (entry === ABSENT) {
    return undefined;
  }
  // A CTM that is cut by the reference's segments has no line for a segment of silence.
  const previousWord = words[offsets[utterance] - 1];
  const { wordOffsets, starts, ends } = transcript.entries;
  if (wordOffsets[entry] <= previousWord && previousWord < wordOffsets[entry + 1]) {
    return createAnchor('after', { word: previousWord });
  }
  const range = excerpt.hasEntry(entry) && view.getRange(starts[entry], ends[entry]);
  return range ? { placement: 'after', range } : undefined;
}
