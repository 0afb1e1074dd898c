import { distributeWords, type CorrectedTranscript } from '../../review/correctedTranscript.ts';
import { findWordAfter } from '../../review/reviewTargets.ts';
import { getWordEntry } from '../../transcript/transcript.ts';
import type { LiveTranscript } from '../transcript/liveTranscript.ts';
import type {
  TranscriptPosition,
  TranscriptWord,
  WordCorrection,
} from '../transcript/transcriptViews.ts';

interface PositionedWord extends TranscriptWord {
  readonly displayPosition: TranscriptPosition;
}

/** Lists what the decisions of `corrected` change in the transcript view. */
export function listWordCorrections(
  liveTranscript: LiveTranscript,
  corrected: CorrectedTranscript,
): WordCorrection[] {
  if (corrected.decisions.length === 0) {
    return [];
  }
  const words = Array.from({ length: liveTranscript.paragraphCount }, (_, paragraph) =>
    liveTranscript
      .getParagraph(paragraph, 'quick')
      .words.map((word, index) => ({ ...word, displayPosition: { paragraph, word: index } })),
  ).flat();
  const piecesByWord = Map.groupBy(words, ({ writtenWords }) => writtenWords?.first);
  const corrections = [...piecesByWord.values()].flatMap((pieces) =>
    correctPieces(corrected, pieces),
  );
  const { transcript } = corrected;
  const insertions = corrected.decisions.flatMap(({ gap, text }): WordCorrection[] => {
    if (!gap) {
      return [];
    }
    // The same word as has the label for dropped speech.
    const nextWord = findWordAfter(transcript, gap);
    const candidates = words.filter(
      ({ writtenWords, tokenCount }) =>
        tokenCount > 0 &&
        transcript.entries.ids[getWordEntry(transcript, writtenWords!.first)] === gap.id,
    );
    const previous = candidates.findLast(({ writtenWords }) => writtenWords!.first < nextWord);
    const anchor = previous ?? candidates.at(0);
    const insertion = { placement: previous ? 'after' : 'before', text } as const;
    return anchor ? [{ ...anchor.displayPosition, insertion }] : [];
  });
  return [...corrections, ...insertions];
}

/** `pieces` are one written word, or the characters of one in a script without spaces. */
function correctPieces(
  corrected: CorrectedTranscript,
  pieces: readonly PositionedWord[],
): WordCorrection[] {
  const [{ writtenWords }] = pieces;
  if (!writtenWords || !corrected.hasReplacement(writtenWords.first, writtenWords.end)) {
    return [];
  }
  const text = corrected.getText(writtenWords.first, writtenWords.end);
  const characters = pieces.map((piece) => Array.from(piece.text));
  const groups = distributeWords(characters.flat(), Array.from(text));
  const isReviewed = corrected.reviewedWords.has(writtenWords.first);
  return pieces.map((piece, index) => {
    const replacement = groups.splice(0, characters[index].length).flat().join('');
    return {
      ...piece.displayPosition,
      isReviewed,
      ...(replacement !== piece.text && { replacement }),
    };
  });
}
