import { APPROXIMATE_COUNT_WARNING } from '../../confidence/prediction/builtInModel.ts';
import { scoreWordPieces } from '../../confidence/prediction/wordPieces.ts';
import { NO_KNOWN_CAUSE } from '../../confidence/prediction/wordPrediction.ts';
import { selectConfidence, type SelectedConfidence } from '../../confidence/selectedConfidence.ts';
import { getWordSpelling } from '../../transcript/transcript.ts';
import type { FileView, TextRange } from './fileView.ts';
import { LOW_CONFIDENCE_THRESHOLD } from './editorThresholds.ts';
import { Operation } from '../../alignment/alignment.ts';
import { getAlignedPieces } from './alignedPieces.ts';

/**
 * A model that is not calibrated for the input gives nearly every word a moderately low confidence.
 */
const UNCALIBRATED_MARK_THRESHOLD = 0.75;

/** Empty for a reference, and for an N-best alternative. `reason` is why nothing is predicted. */
export function selectViewConfidence(
  view: FileView,
): Partial<SelectedConfidence> & { reason?: string } {
  const { systemIndex, rank } = view.hypothesisId;
  if (view.side === 'reference' || view.isAlternative) {
    return {};
  }
  const selected = selectConfidence(view.evaluation, systemIndex, rank, view.labelled);
  return { ...selected, reason: selected.prediction.source.reason };
}

export function isConfidenceMarked(view: FileView, confidence: number): boolean {
  if (confidence < UNCALIBRATED_MARK_THRESHOLD) {
    return true;
  }
  const caveat = selectViewConfidence(view).prediction?.source.caveat;
  return caveat === undefined || caveat === APPROXIMATE_COUNT_WARNING;
}

export interface ScoredWord {
  readonly word: number;
  /** The index, within the utterance, of the token that `confidence` belongs to. */
  readonly position: number;
  readonly confidence: number;
}

/**
 * Returns the written words whose confidence is known. A word's confidence is the minimum over its
 * tokens.
 */
export function getScoredWords(view: FileView, utterance: number): ScoredWord[] {
  const { offsets, words } = view.tokenized;
  const scoredWords: ScoredWord[] = [];
  selectViewConfidence(view)
    .confidence?.getValues(utterance)
    .forEach((confidence, position) => {
      const word = words[offsets[utterance] + position];
      const previousWord = scoredWords.at(-1);
      if (previousWord?.word === word && confidence < previousWord.confidence) {
        scoredWords[scoredWords.length - 1] = { word, position, confidence };
      } else if (previousWord?.word !== word && !Number.isNaN(confidence)) {
        scoredWords.push({ word, position, confidence });
      }
    });
  return scoredWords;
}

/**
 * Returns the characters of each word in a script without spaces, by word index. A word that the
 * file writes with escapes is omitted, because its characters' ranges are unknown.
 */
export function getScoredPieces(
  view: FileView,
  utterance: number,
): Map<number, (ScoredWord & { readonly range: TextRange })[]> {
  const { tokenized, evaluation } = view;
  const { starts, ends } = tokenized.transcript.words;
  const confidences = selectViewConfidence(view).confidence?.getValues(utterance) ?? [];
  const piecesByWord = scoreWordPieces(tokenized, evaluation.vocabulary, utterance, confidences);
  return new Map(
    [...piecesByWord]
      .filter(
        ([word]) =>
          ends[word] - starts[word] === getWordSpelling(tokenized.transcript, word).length,
      )
      .map(([word, pieces]) => [
        word,
        pieces.map(({ spelling, start, position, confidence }) => {
          const offset = starts[word] + start;
          return {
            word,
            position,
            confidence,
            range: view.getRange(offset, offset + spelling.length),
          };
        }),
      ]),
  );
}

/**
 * Returns undefined unless the word is predicted to be wrong, with a cause that the model knows.
 */
export function findLikeliestCause(
  view: FileView,
  utterance: number,
  { position, confidence }: Omit<ScoredWord, 'word'>,
): string | undefined {
  const prediction =
    confidence < LOW_CONFIDENCE_THRESHOLD ? selectViewConfidence(view).prediction : undefined;
  const cause = prediction?.getLikeliestCause(utterance, position);
  return cause === NO_KNOWN_CAUSE ? undefined : cause;
}

export interface ConfidenceMark {
  readonly range: TextRange;
  readonly confidence: number;
  /** Absent if `isCorrect`. */
  readonly cause?: string;
  /** The reference shows the word to be correct. */
  readonly isCorrect?: boolean;
}

/** For each token of `utterance`, 1 if the reference shows its word or character to be correct. */
function findCorrectTokens(view: FileView, utterance: number): Uint8Array {
  const { offsets } = view.tokenized;
  const flags = new Uint8Array(offsets[utterance + 1] - offsets[utterance]);
  const pieces = view.otherTokenized ? getAlignedPieces(view, utterance) : [];
  let endPosition = flags.length;
  for (const { firstToken, operation } of pieces.toReversed()) {
    if (firstToken >= offsets[utterance]) {
      const position = firstToken - offsets[utterance];
      flags.fill(Number(operation === Operation.Correct), position, endPosition);
      endPosition = position;
    }
  }
  return flags;
}

/** The words within the ranges whose confidence is known. */
export function computeConfidenceMarks(
  view: FileView,
  ranges: readonly TextRange[],
): ConfidenceMark[] {
  const excerpt = view.createExcerpt(ranges);
  const shouldMark = ({ word, confidence }: ScoredWord): boolean =>
    excerpt.hasWord(word) && isConfidenceMarked(view, confidence);
  return excerpt.findUtterances().flatMap((utterance) => {
    view.evaluation.progress.report('Scoring words', 0);
    const scoredWords = getScoredWords(view, utterance).filter(shouldMark);
    const piecesByWord = getScoredPieces(view, utterance);
    const correctTokens = findCorrectTokens(view, utterance);
    const createMark = (
      range: TextRange,
      scored: ScoredWord,
      hasLabel: boolean,
    ): ConfidenceMark => {
      const { confidence, position } = scored;
      return correctTokens[position]
        ? { range, confidence, isCorrect: true }
        : {
            range,
            confidence,
            cause: hasLabel ? findLikeliestCause(view, utterance, scored) : undefined,
          };
    };
    return scoredWords.flatMap((scored) => {
      const pieces = piecesByWord.get(scored.word)?.filter(shouldMark);
      if (pieces) {
        return pieces.map((piece) => createMark(piece.range, piece, true));
      }
      return view
        .getTokenWords(scored.word)
        .map((word, index, tokenWords) =>
          createMark(view.getWordRange(word), scored, index === tokenWords.length - 1),
        );
    });
  });
}
