import { Operation, OPERATION_NAMES } from '../../alignment/alignment.ts';
import type { Position } from '../../base/source.ts';
import { ERROR_KIND_LABELS } from '../../metrics/kinds/errorKind.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import {
  findPartAtColumn,
  getAlignedPieces,
  getPartRange,
  type AlignedPiece,
} from './alignedPieces.ts';
import { groupPairsByWord } from './alignedWordSpans.ts';
import type { FileView, Side, TextRange } from './fileView.ts';
import { classifyWordError } from './wordErrorKind.ts';
import { getTimedTranscript } from '../../evidence/verifier/verifierEvidence.ts';

/** The observed properties of one written word. They need no other system and no model. */
export interface WordFacts {
  readonly word: string;
  readonly range: TextRange;
  readonly side: Side;
  readonly system: string;
  readonly utteranceId: string;
  /** Undefined without a reference. */
  readonly alignment?: WordAlignmentResult;
  /** The transcriber, in a crowdsourced table. */
  readonly transcriber?: string;
  readonly times?: { readonly beginSeconds: number; readonly endSeconds: number };
}

interface WordAlignmentResult {
  readonly operation: (typeof OPERATION_NAMES)[number];
  /** The error kind. It is observed, whereas a cause is predicted. */
  readonly kind?: string;
  /**
   * The other side's words: those aligned with this word, and those in the gaps before and after
   * it.
   */
  readonly counterpart: readonly string[];
  readonly gapBefore: readonly string[];
  readonly gapAfter: readonly string[];
}

/** Undefined where there is no scored word. */
export function computeWordFacts(view: FileView, position: Position): WordFacts | undefined {
  const occurrence = view.findWord(position);
  if (!occurrence) {
    return undefined;
  }
  const { utterance, word, range } = occurrence;
  const piece = findPartAtColumn(view, occurrence, position);
  const alignment = findAlignmentResult(view, utterance, word, piece);
  // Markup, or a branch of an alternation that the system did not take.
  if (view.otherTokenized && !alignment) {
    return undefined;
  }
  const { transcript, entries } = view.tokenized;
  return {
    word: piece?.part?.spelling ?? view.spellWord(word),
    range: piece ? getPartRange(view, piece) : range,
    side: view.side,
    system: view.system.name,
    utteranceId: view.evaluation.utteranceIds[utterance],
    alignment,
    transcriber: transcript.entries.list?.transcribers?.[entries[utterance]],
    times: getWordTimes(view, word),
  };
}

function findAlignmentResult(
  view: FileView,
  utterance: number,
  word: number,
  piece: AlignedPiece | undefined,
): WordAlignmentResult | undefined {
  const { tokenized, otherTokenized } = view;
  if (!otherTokenized) {
    return undefined;
  }
  const spans = piece
    ? getAlignedPieces(view, utterance)
    : groupPairsByWord(tokenized, view.getPairs(utterance));
  const index = spans.findIndex((span) =>
    piece ? span.firstToken === piece.firstToken : span.word === word,
  );
  if (index < 0) {
    return undefined;
  }
  const getGapWords = (spanIndex: number): string[] =>
    spans[spanIndex]?.word === ABSENT
      ? view.spellTokens(otherTokenized, spans[spanIndex].otherPositions)
      : [];
  const { operation, otherPositions } = spans[index];
  const kind =
    operation === Operation.Correct
      ? undefined
      : classifyWordError(view, utterance, word, piece?.firstToken);
  return {
    operation: OPERATION_NAMES[operation],
    kind: kind && kind !== 'other' ? ERROR_KIND_LABELS[kind] : undefined,
    counterpart: view.spellTokens(otherTokenized, otherPositions),
    gapBefore: getGapWords(index - 1),
    gapAfter: getGapWords(index + 1),
  };
}

function getWordTimes({ tokenized, evaluation, side }: FileView, word: number): WordFacts['times'] {
  const { beginSeconds, durationSeconds } = (
    side === 'reference'
      ? tokenized.transcript
      : getTimedTranscript(evaluation, tokenized.transcript)
  ).words;
  const begin = beginSeconds?.[word] ?? NaN;
  const endSeconds = begin + (durationSeconds?.[word] || 0);
  return Number.isNaN(begin) ? undefined : { beginSeconds: begin, endSeconds };
}
