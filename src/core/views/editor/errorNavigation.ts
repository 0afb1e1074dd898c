import {
  HYPOTHESIS_TOKENS,
  Operation,
  REFERENCE_TOKENS,
  getEditType,
} from '../../alignment/alignment.ts';
import type { Span } from '../../base/problem.ts';
import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { positionToOffset, type Position } from '../../base/source.ts';
import { ABSENT } from '../../transcript/tokenizedTranscript.ts';
import type { FileView, TokenPair, TextRange } from './fileView.ts';
import { toSourceLocation, findNearestSpan, type SourceLocation } from './sourceLocation.ts';

const RULER_BIN_COUNT = 600;
/** Limits the marks, because a fully marked ruler carries no information. */
const MAX_RULER_MARKS = 120;
const MAX_OCCURRENCES = 2000;

export type Direction = 'next' | 'previous';

/** One of a series of locations that the user steps through. */
export interface NavigationTarget {
  readonly range: TextRange;
  /** 1-based. */
  readonly ordinal: number;
  /** How many of `total` share this range, as adjacent deletions do. By default 1. */
  readonly count?: number;
  readonly total: number;
}

/**
 * Calls `visit` with each error and the span of its mark. Allocates no objects for correct words.
 */
function forEachError(view: FileView, visit: (pair: TokenPair, span: Span) => void): void {
  const { tokenized, otherTokenized, side, evaluation } = view;
  if (!otherTokenized) {
    return;
  }
  const currentTokenCounts = side === 'reference' ? REFERENCE_TOKENS : HYPOTHESIS_TOKENS;
  const otherTokenCounts = side === 'reference' ? HYPOTHESIS_TOKENS : REFERENCE_TOKENS;
  for (let utterance = 0; utterance < tokenized.entries.length; utterance++) {
    evaluation.progress.report('Finding errors', utterance / tokenized.entries.length);
    let currentToken = tokenized.offsets[utterance];
    let otherToken = otherTokenized.offsets[utterance];
    for (const code of view.getOperations(utterance)) {
      const operation = getEditType(code);
      const span =
        operation === Operation.Correct
          ? undefined
          : findNearestSpan(tokenized, utterance, currentToken);
      if (span) {
        const pair = {
          operation,
          currentToken: currentTokenCounts[code] ? currentToken : ABSENT,
          otherToken: otherTokenCounts[code] ? otherToken : ABSENT,
        };
        visit(pair, span);
      }
      currentToken += currentTokenCounts[code];
      otherToken += otherTokenCounts[code];
    }
  }
}

/** `errorOffsets` counts the errors before each span, and ends with the total. */
type MarkedSpans = Readonly<Record<'starts' | 'ends' | 'errorOffsets', Int32Array>>;

function getMarkedSpans(views: readonly FileView[]): MarkedSpans {
  return views.at(0)?.getOrCompute(computeMarkedSpans, views) ?? computeMarkedSpans([]);
}

/** The file's marked spans, sorted by start offset. */
function computeMarkedSpans(views: readonly FileView[]): MarkedSpans {
  const ends = new Map<number, number>();
  const errorCounts = new Map<number, number>();
  for (const view of views.filter(({ isAlternative }) => !isAlternative)) {
    forEachError(view, (_, { source, start, end }) => {
      if (source.path === view.path) {
        ends.set(start, end);
        errorCounts.set(start, (errorCounts.get(start) ?? 0) + 1);
      }
    });
  }
  const starts = Int32Array.from(ends.keys()).sort();
  const errorOffsets = new Int32Array(starts.length + 1);
  starts.forEach((start, index) => {
    errorOffsets[index + 1] = errorOffsets[index] + (errorCounts.get(start) ?? 0);
  });
  return { starts, ends: starts.map((start) => ends.get(start) ?? start), errorOffsets };
}

/**
 * Finds the next or previous error, wrapping around at the ends of the file. Undefined if there are
 * no errors.
 */
export function findAdjacentError(
  views: readonly FileView[],
  from: Position,
  direction: Direction,
): NavigationTarget | undefined {
  const { starts, ends, errorOffsets } = getMarkedSpans(views);
  if (starts.length === 0) {
    return undefined;
  }
  const offset = positionToOffset(views[0].source, from);
  const unwrappedIndex =
    direction === 'next'
      ? findLastIndexAtMost(starts, offset) + 1
      : findLastIndexAtMost(starts, offset - 1);
  const index = (unwrappedIndex + starts.length) % starts.length;
  return {
    range: views[0].getRange(starts[index], ends[index]),
    ordinal: errorOffsets[index] + 1,
    count: errorOffsets[index + 1] - errorOffsets[index],
    total: errorOffsets[starts.length],
  };
}

/**
 * Returns the ranges of all errors if there are few; otherwise the ranges with the highest error
 * density.
 */
export function computeErrorClusters(views: readonly FileView[]): TextRange[] {
  const { starts, ends } = getMarkedSpans(views);
  const bins = new Map<number, { start: number; end: number; count: number }>();
  starts.forEach((start, index) => {
    const key = Math.floor((RULER_BIN_COUNT * start) / views[0].source.text.length);
    const bin = bins.get(key) ?? { start, end: start, count: 0 };
    bin.end = ends[index];
    bin.count++;
    bins.set(key, bin);
  });
  // Ties are broken by a hash of the bin key, so that the marks are not biased towards the start of
  // the file.
  const hashBinKey = (key: number): number => (key * 0.618034) % 1;
  return [...bins]
    .sort(([keyA, a], [keyB, b]) => b.count - a.count || hashBinKey(keyA) - hashBinKey(keyB))
    .slice(0, MAX_RULER_MARKS)
    .map(([, { start, end }]) => views[0].getRange(start, end));
}

/**
 * Finds the other side's word that is aligned with the word at `position` or, if there is none, the
 * next one.
 */
export function findCounterpart(view: FileView, position: Position): SourceLocation | undefined {
  const occurrence = view.findWord(position);
  if (!occurrence || !view.otherTokenized) {
    return undefined;
  }
  const pairs = view.getPairs(occurrence.utterance);
  const index = pairs.findIndex(({ currentToken }) => currentToken === occurrence.token);
  const alignedPair = pairs
    .slice(Math.max(0, index))
    .find(({ otherToken }) => otherToken !== ABSENT);
  const span = findNearestSpan(
    view.otherTokenized,
    occurrence.utterance,
    alignedPair?.otherToken ?? Infinity,
  );
  return span && toSourceLocation(span);
}

/**
 * Finds all occurrences of the error at `position` in the system's output. Empty for a correct
 * word.
 */
export function findOccurrences(view: FileView, position: Position): SourceLocation[] {
  const { tokenized, otherTokenized } = view;
  const occurrence = view.findWord(position);
  if (!occurrence || !otherTokenized) {
    return [];
  }
  const errors = view
    .getPairs(occurrence.utterance)
    .filter(({ operation }) => operation !== Operation.Correct);
  const wordError = errors.find(
    ({ currentToken }) => tokenized.words[currentToken] === occurrence.word,
  );
  const targetError =
    wordError ?? findAdjacentGap(view.getPairs(occurrence.utterance), occurrence.token);
  const spans: Span[] = [];
  if (targetError) {
    forEachError(view, ({ currentToken, otherToken }, span) => {
      const isSameError =
        tokenized.tokens[currentToken] === tokenized.tokens[targetError.currentToken] &&
        otherTokenized.tokens[otherToken] === otherTokenized.tokens[targetError.otherToken];
      if (isSameError && spans.length < MAX_OCCURRENCES) {
        spans.push(span);
      }
    });
  }
  return spans.map(toSourceLocation);
}

function findAdjacentGap(pairs: readonly TokenPair[], token: number): TokenPair | undefined {
  const index = pairs.findIndex(({ currentToken }) => currentToken === token);
  return [pairs[index - 1], pairs[index + 1]].find(
    (pair) => pair?.currentToken === ABSENT && pair.operation !== Operation.Correct,
  );
}
