import { Operation, OPERATION_NAMES } from '../../alignment/alignment.ts';
import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { getWrittenTimes } from '../../evidence/writtenTimes.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import { FIRST_WORD_ID, getWordEntry, getWordSpelling } from '../../transcript/transcript.ts';
import { getAlignedPieces, type AlignedPiece } from '../editor/alignedPieces.ts';
import type { FileView } from '../editor/fileView.ts';
import { joinWords } from '../editor/textDirection.ts';
import type { ParagraphRange } from './paragraphRanges.ts';
import type { TranscriptWord } from './transcriptViews.ts';

/** For each written word, 1 if some token derives from it. */
function computeTokenizedFlags({
  transcript,
  words,
  lastWords = words,
}: TokenizedTranscript): Uint8Array {
  const flags = new Uint8Array(transcript.words.ids.length);
  words.forEach((word, token) => flags.fill(1, word, lastWords[token] + 1));
  return flags;
}

/** An utterance's alignment, from which each paragraph takes its own pieces. */
export class UtterancePieces {
  private readonly pieces: readonly AlignedPiece[];
  /** For each piece, its first token. A gap has that of the previous piece, and so its paragraph. */
  private readonly tokens: Int32Array;

  constructor(view: FileView, utterance: number) {
    this.pieces = getAlignedPieces(view, utterance);
    let token = view.tokenized.offsets[utterance];
    this.tokens = new Int32Array(this.pieces.length);
    this.pieces.forEach(({ firstToken }, index) => {
      token = Math.max(token, firstToken);
      this.tokens[index] = token;
    });
  }

  slice({ firstToken, endToken }: ParagraphRange): readonly AlignedPiece[] {
    const { pieces, tokens } = this;
    const countBefore = (token: number): number =>
      token <= tokens[0] ? 0 : findLastIndexAtMost(tokens, token - 1) + 1;
    return firstToken === endToken
      ? pieces
      : pieces.slice(countBefore(firstToken), countBefore(endToken));
  }
}

/** Returns the words of a paragraph's `pieces` as written, with their observed errors. */
export function createParagraphWords(
  view: FileView,
  { utterance, endToken }: ParagraphRange,
  pieces: readonly AlignedPiece[],
): TranscriptWord[] {
  const { transcript, offsets, entries } = view.tokenized;
  const { wordOffsets } = transcript.entries;
  const tokenizedFlags = view.getOrCompute(computeTokenizedFlags, view.tokenized);
  const { beginSeconds } = getWrittenTimes(view.evaluation, transcript);
  const words: TranscriptWord[] = [];
  let position = 0;

  /** Adds the words from `firstWord` that normalisation removed, such as fillers and punctuation. */
  const addRemovedWords = (firstWord: number, entry: number): void => {
    for (let word = firstWord; word < wordOffsets[entry + 1] && !tokenizedFlags[word]; word++) {
      if (transcript.words.ids[word] >= FIRST_WORD_ID) {
        const writtenWords = { first: word, end: word + 1 };
        words.push({
          text: getWordSpelling(transcript, word),
          position,
          tokenCount: 0,
          writtenWords,
        });
      }
    }
  };

  const tokenPieces = pieces.filter(({ word }) => word !== ABSENT);
  let tokenPieceIndex = 0;
  for (const piece of pieces) {
    const { word, firstToken, part } = piece;
    if (word === ABSENT) {
      words.push({ text: '', position, tokenCount: 0, ...describeError(view, piece) });
      continue;
    }
    const nextPiece = tokenPieces.at(++tokenPieceIndex);
    const entry = getWordEntry(transcript, word);
    const endWord = word + view.getTokenWords(word).length;
    position = firstToken - offsets[utterance];
    if (!part?.start && tokenizedFlags.indexOf(1, wordOffsets[entry]) === word) {
      addRemovedWords(wordOffsets[entry], entry);
    }
    words.push({
      text: part?.spelling ?? view.spellWord(word),
      position,
      tokenCount: (nextPiece?.firstToken ?? endToken) - firstToken,
      writtenWords: { first: word, end: endWord },
      ...(part && part.start > 0 && { isJoined: true }),
      ...(beginSeconds[word] >= 0 && { beginSeconds: beginSeconds[word] }),
      ...describeError(view, piece),
    });
    if (nextPiece?.word !== word) {
      addRemovedWords(endWord, entry);
    }
  }
  const entry = entries[utterance];
  if (tokenPieces.length === 0 && entry !== ABSENT) {
    const entryFlags = tokenizedFlags.subarray(wordOffsets[entry], wordOffsets[entry + 1]);
    if (!entryFlags.includes(1)) {
      addRemovedWords(wordOffsets[entry], entry);
    }
  }
  return words.length > 0 ? joinUnspacedWords(words) : [{ text: '', position, tokenCount: 0 }];
}

function describeError(
  view: FileView,
  { operation, otherPositions }: AlignedPiece,
): Pick<TranscriptWord, 'error' | 'referenceText'> {
  if (operation === Operation.Correct || !view.otherTokenized) {
    return {};
  }
  const referenceText = joinWords(view.spellTokens(view.otherTokenized, otherPositions));
  return { error: OPERATION_NAMES[operation], ...(referenceText && { referenceText }) };
}

/** A format with a word on each line separates Chinese words, which running text does not. */
function joinUnspacedWords(words: readonly TranscriptWord[]): TranscriptWord[] {
  return words.map((word, index) => {
    const isJoined =
      index > 0 && !joinWords([words[index - 1].text.slice(-1), word.text[0]]).includes(' ');
    return isJoined ? { ...word, isJoined } : word;
  });
}
