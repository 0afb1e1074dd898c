import { Aligner } from '../../alignment/aligner.ts';
import { convertToSteps, Operation, type Alignment } from '../../alignment/alignment.ts';
import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { searchAssignment } from '../../inputs/pairing/overlapSearch.ts';
import { ABSENT, type TokenizedTranscript } from '../../transcript/tokenizedTranscript.ts';
import type { AlignmentSide, Region, TokenSegment } from './overlapRegions.ts';
import { divideAtAnchors, type TokenRange } from './segmentPieces.ts';

/** Besides those that overlap its own, a word may move to a segment this near in the order. */
const MAX_SEGMENT_DISTANCE = 2;

/**
 * Returns the region's hypothesis positions in the order that matches the reference, given that
 * the segments of `side` are simultaneous. Undefined if no order has more correct tokens.
 */
export function findWordOrder(
  alignment: Alignment,
  region: Region,
  side: AlignmentSide,
): number[] | undefined {
  // A region of the hypothesis may end inside an alternation of the reference.
  const hasAlternation = side === 'hypothesis' && region.operations.includes(Operation.Unchosen);
  if (hasAlternation || !hasMisplacedToken(alignment, region)) {
    return undefined;
  }
  const pieces = assignWords(alignment, region, side);
  return side === 'reference'
    ? pieces.flatMap(({ otherPositions }) => otherPositions)
    : interleavePieces(alignment, pieces);
}

/** Whether one token is wrong on both sides. */
function hasMisplacedToken({ reference, hypothesis }: Alignment, region: Region): boolean {
  const { operations, starts } = region;
  const wrongSteps = convertToSteps(operations, starts.reference, starts.hypothesis).filter(
    ({ operation }) => operation !== Operation.Correct,
  );
  const missedTokens = new Set(wrongSteps.map((step) => reference.tokens[step.reference]));
  return wrongSteps.some(
    (step) => step.hypothesis !== ABSENT && missedTokens.has(hypothesis.tokens[step.hypothesis]),
  );
}

/** A part of a segment, with the positions on the other side that align with it. */
interface AssignedPiece extends TokenRange {
  readonly otherPositions: number[];
}

/** Divides the other side's words among the segments of `side`. */
function assignWords(alignment: Alignment, region: Region, side: AlignmentSide): AssignedPiece[] {
  const { tokens } = alignment[side];
  const otherSide = side === 'reference' ? 'hypothesis' : 'reference';
  const other = alignment[otherSide];
  const otherStart = region.starts[otherSide];
  const otherTokens = other.tokens.subarray(otherStart, region.ends[otherSide]);
  const pieces: AssignedPiece[] = [];
  const pieceFinders = region.segments.map((segment) => {
    const firstPiece = pieces.length;
    const ownPieces = divideAtAnchors(tokens, segment, otherTokens);
    ownPieces.forEach(({ start, end }) => pieces.push({ start, end, otherPositions: [] }));
    const indices = Int32Array.from(ownPieces, ({ firstOtherIndex }) => firstOtherIndex);
    return (position: number) => firstPiece + findLastIndexAtMost(indices, position - otherStart);
  });
  const words = listWords(other, region, side);
  const candidateLists = region.segments.map((_, index) => listCandidates(region.segments, index));
  const assignment = searchAssignment(
    pieces.map(({ start, end }) => [...tokens.subarray(start, end)]),
    words.map(({ positions, segment }) => ({
      tokens: positions.map((position) => other.tokens[position]),
      segments: candidateLists[segment].map((candidate) => pieceFinders[candidate](positions[0])),
    })),
  );
  words.forEach(({ positions }, word) => {
    positions.forEach((position) => pieces[assignment[word]].otherPositions.push(position));
  });
  return pieces;
}

/** Returns the token positions of each written word of `other`, and the segment of `side` that it is aligned with. */
function listWords(
  other: TokenizedTranscript,
  { segments, operations, starts }: Region,
  side: AlignmentSide,
): { positions: number[]; segment: number }[] {
  const words: { positions: number[]; segment: number }[] = [];
  let segment = 0;
  for (const step of convertToSteps(operations, starts.reference, starts.hypothesis)) {
    while (step[side] >= segments[segment].end) {
      segment++;
    }
    const position = side === 'reference' ? step.hypothesis : step.reference;
    if (position === ABSENT) {
      continue;
    }
    if (words.length > 0 && other.words[position] === other.words[position - 1]) {
      words.at(-1)!.positions.push(position);
    } else {
      words.push({ positions: [position], segment });
    }
  }
  return words;
}

function listCandidates(segments: readonly TokenSegment[], current: number): number[] {
  const { beginSeconds, endSeconds } = segments[current];
  const isCandidate = (index: number): boolean =>
    Math.abs(index - current) <= MAX_SEGMENT_DISTANCE ||
    (segments[index].beginSeconds < endSeconds && segments[index].endSeconds > beginSeconds);
  return [current, ...segments.keys().filter((index) => index !== current && isCandidate(index))];
}

/** Sorts the tokens of the hypothesis's `pieces` by the reference token that each pairs with. */
function interleavePieces(
  { reference, hypothesis }: Alignment,
  pieces: readonly AssignedPiece[],
): number[] {
  const aligner = new Aligner();
  let key = 0;
  const keyedPositions = pieces.flatMap(({ start, end, otherPositions: referencePositions }) => {
    const operations = aligner.align(
      Int32Array.from(referencePositions, (position) => reference.tokens[position]),
      hypothesis.tokens.subarray(start, end),
    );
    key = referencePositions.at(0) ?? key;
    return convertToSteps(operations, 0, start).flatMap((step) => {
      // An inserted token, and a later token of a word, follow the token before them.
      const position = step.hypothesis;
      const startsWord = hypothesis.words[position] !== hypothesis.words[position - 1];
      key = startsWord ? (referencePositions[step.reference] ?? key) : key;
      return position === ABSENT ? [] : { position, key };
    });
  });
  return keyedPositions.sort((a, b) => a.key - b.key).map(({ position }) => position);
}
