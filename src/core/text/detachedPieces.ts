import type { PhraseRule, Rewrite, WordGetter } from './stages/phraseStage.ts';

/** Bounds the length of a joined word. */
const MAX_PIECE_COUNT = 16;

const CLITIC = /^(['’](s|d|m|t|re|ve|ll)|n['’]t)[.,;:!?]*$/i;

/** Contractions that occur only in English. Dutch has `'s`, `'m` and `'t` as separate words. */
const ENGLISH_CONTRACTION =
  /^((it|he|she|that|there|here|what|who|where|how|let)'s|i'm|(do|does|did|ca|wo|is|are|was|were|has|have|had|[cw]ould|should|ai)n't|.+'(d|re|ve|ll))\W*$/i;

/** A SentencePiece token that begins a word, or a BPE token that does not end one. */
const FIRST_SUBWORD = /^▁[^▁]*$|.@@$/;
const WORD_PIECE_CONTINUATION = /^##\p{L}/u;

/** Joins the word at `start` with the following words that satisfy `isContinuation`. */
function joinPieces(
  getWord: WordGetter,
  start: number,
  isContinuation: (offset: number) => boolean,
): Rewrite | undefined {
  let piece = getWord(start);
  let last = start;
  while (last < MAX_PIECE_COUNT && getWord(last + 1) && isContinuation(last + 1)) {
    piece = piece.replace(/@@$/, '') + getWord(++last).replace(/^##/, '');
  }
  return getWord(start) && last > start
    ? { start, length: last + 1, alignedPieces: [{ piece, first: start, last }] }
    : undefined;
}

/**
 * Joins words that a tokenizer has split: `▁fol der`, `fol@@ der`, `fol ##der` and `it 's`. Unless
 * `isEnglish`, a clitic is joined only if the contraction cannot be of another language.
 */
export function createDetachedPieceRule(isEnglish: boolean): PhraseRule {
  const isContraction = (host: string, clitic: string): boolean =>
    CLITIC.test(clitic) &&
    /\p{L}$/u.test(host) &&
    (isEnglish || ENGLISH_CONTRACTION.test((host + clitic).replace('’', "'")));
  return {
    isTrigger: (word) =>
      /['’▁@#]/.test(word) &&
      (CLITIC.test(word) || FIRST_SUBWORD.test(word) || WORD_PIECE_CONTINUATION.test(word)),
    rewrite: (getWord) => {
      const word = getWord(0);
      if (word.endsWith('@@')) {
        return joinPieces(getWord, 0, (offset) => getWord(offset - 1).endsWith('@@'));
      }
      if (word.startsWith('▁')) {
        return joinPieces(getWord, 0, (offset) => !getWord(offset).includes('▁'));
      }
      return joinPieces(
        getWord,
        -1,
        (offset) =>
          WORD_PIECE_CONTINUATION.test(getWord(offset)) ||
          isContraction(getWord(offset - 1), getWord(offset)),
      );
    },
  };
}
