import { Lazy } from '../../base/lazy.ts';
import type { Cell } from '../tables/cells.ts';
import { sliceJsonString } from './jsonWords.ts';
import {
  PUNCTUATION,
  createUntimedItem,
  isUnspacedBoundary,
  mergePieces,
  type WordItem,
} from './wordItems.ts';

/** With surrogates, because text is scanned by code unit. */
const SPOKEN_CHARACTER = /[\p{L}\p{M}\p{N}\p{Cs}]/u;
const UNSPOKEN_CHARACTERS = new Lazy(() => /[^\p{L}\p{M}\p{N}]+/gu);
const TRIMMED_SPELLING = new Lazy(() => /[\p{L}\p{N}](.*[\p{L}\p{N}])?/u);
const OPEN_BRACKET = /[[(<（【][^\])>）】]*$/;
const MAX_BRACKETED_LENGTH = 20;

/** A piece, and its position in the words of the text. */
interface LocatedPiece {
  readonly piece: WordItem;
  readonly wordIndex: number;
  readonly offset: number;
}

/** The lower-case letters and digits of `value`, which a text and its word list have in common. */
export function toMatchKey(value: string): string {
  return value.replace(UNSPOKEN_CHARACTERS.value, '').toLowerCase().replaceAll('ς', 'σ');
}

/**
 * Returns `textWords` with the times and confidences of `pieces`, which may be tokens or characters,
 * and may lack punctuation. With `allowsGaps` they may also lack whole words. Returns undefined if
 * they spell something else.
 */
export function alignPiecesToText(
  sourceText: string,
  textWords: readonly Cell[],
  pieces: readonly WordItem[],
  allowsGaps: boolean,
): readonly WordItem[] | undefined {
  const areEqual =
    textWords.length === pieces.length &&
    pieces.every(({ word }, index) => word.value === textWords[index].value);
  if (areEqual) {
    return pieces;
  }
  const locatedPieces = locatePieces(textWords, pieces, allowsGaps);
  if (!locatedPieces) {
    return undefined;
  }
  const piecesByWord = Map.groupBy(locatedPieces, ({ wordIndex }) => wordIndex);
  return textWords.flatMap((word, index) =>
    splitTextWord(sourceText, word, piecesByWord.get(index) ?? []),
  );
}

function locatePieces(
  textWords: readonly Cell[],
  pieces: readonly WordItem[],
  allowsGaps: boolean,
): LocatedPiece[] | undefined {
  const wordKeys = textWords.map(({ value }) => toMatchKey(value));
  const textKey = wordKeys.join('');
  const locatedPieces: LocatedPiece[] = [];
  let keyOffset = 0;
  let wordIndex = 0;
  let wordKeyStart = 0;
  for (const piece of pieces) {
    const key = toMatchKey(piece.word.value);
    if (key === '') {
      // A symbol such as `%` has a time only where it is a word of the text too.
      const nextIndex = wordIndex + Number(keyOffset > wordKeyStart);
      if (textWords.at(nextIndex)?.value === piece.word.value) {
        locatedPieces.push({ piece, wordIndex: nextIndex, offset: 0 });
      }
      continue;
    }
    for (;;) {
      while (
        wordIndex < wordKeys.length &&
        wordKeyStart + wordKeys[wordIndex].length <= keyOffset
      ) {
        wordKeyStart += wordKeys[wordIndex++].length;
      }
      if (textKey.startsWith(key, keyOffset)) {
        break;
      }
      if (!allowsGaps || keyOffset > wordKeyStart || wordIndex === wordKeys.length) {
        return undefined;
      }
      keyOffset += wordKeys[wordIndex].length;
    }
    const offset = findKeyOffset(textWords[wordIndex].value, keyOffset - wordKeyStart);
    locatedPieces.push({ piece, wordIndex, offset });
    keyOffset += key.length;
  }
  const endsAtWordEnd = keyOffset === wordKeyStart + wordKeys[wordIndex]?.length;
  const isComplete = keyOffset === textKey.length || (allowsGaps && endsAtWordEnd);
  return isComplete ? locatedPieces : undefined;
}

/** The offset in `value` of the character at `keyOffset` in its match key. */
function findKeyOffset(value: string, keyOffset: number): number {
  let remainingCount = keyOffset;
  let offset = 0;
  for (; offset < value.length; offset++) {
    if (SPOKEN_CHARACTER.test(value[offset]) && remainingCount-- === 0) {
      break;
    }
  }
  return offset;
}

/** In a script without spaces, `word` is a whole phrase, and is split where its pieces begin. */
function splitTextWord(
  sourceText: string,
  word: Cell,
  locatedPieces: readonly LocatedPiece[],
): WordItem[] {
  if (locatedPieces.length === 0) {
    return [createUntimedItem(word)];
  }
  const groups: WordItem[][] = [];
  const boundaries: number[] = [];
  for (const { piece, offset } of locatedPieces) {
    const group = groups.at(-1);
    if (group && group[0].isSound === piece.isSound && !canSplitAt(word.value, offset)) {
      group.push(piece);
    } else {
      // A sound's opening bracket precedes its first letter.
      const bracketLength = piece.isSound ? findLeadingSymbolLength(piece.word.value) : 0;
      boundaries.push(group ? Math.max(0, offset - bracketLength) : 0);
      groups.push([piece]);
    }
  }
  const parts = sliceJsonString(sourceText, word, [...boundaries, word.value.length]);
  return groups.map((group, index) => mergePieces(group, selectCell(group, parts[index])));
}

function findLeadingSymbolLength(value: string): number {
  return Math.max(0, value.search(SPOKEN_CHARACTER));
}

/** A tag such as `[音楽]` stays whole, so that normalisation recognises it. */
function canSplitAt(value: string, offset: number): boolean {
  const before = value.slice(Math.max(0, offset - MAX_BRACKETED_LENGTH), offset);
  return isUnspacedBoundary(before, value.slice(offset, offset + 2)) && !OPEN_BRACKET.test(before);
}

/**
 * A word of one piece keeps that piece's source offsets, and any correction made there. Another
 * has its offsets in the text.
 */
function selectCell(pieces: readonly WordItem[], textCell: Cell): Cell {
  const [{ word }, ...otherPieces] = pieces;
  const isWholeWord =
    otherPieces.every((piece) => PUNCTUATION.test(piece.word.value)) &&
    toMatchKey(word.value) === toMatchKey(textCell.value);
  if (!isWholeWord) {
    return textCell;
  }
  const spelling = TRIMMED_SPELLING.value.exec(word.value)?.[0] ?? '';
  const isCorrected = !textCell.value.toLowerCase().includes(spelling.toLowerCase());
  return isCorrected ? word : { ...word, value: textCell.value };
}
