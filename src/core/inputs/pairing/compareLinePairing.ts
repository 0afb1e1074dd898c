import { findLastIndexAtMost } from '../../base/binarySearch.ts';
import { InputError } from '../../base/problem.ts';
import { sampleEvenly } from '../../formats/fileSample.ts';
import { countSharedTokens, tokenizeLoosely } from '../../formats/scanning/looseTokens.ts';
import type { Transcript } from '../../transcript/transcript.ts';
import { getEntryText, isClearlyGreater } from '../loading/compareWords.ts';
import { selectLinesToPair } from './pairByLine.ts';

const SAMPLED_LINES = 200;
/** Fewer anchors than this may be in order by chance. */
const MIN_EXTRA_ANCHORS = 3;
/** A recogniser moves fewer than this fraction of the words into the neighbouring utterance. */
const MIN_EXTRA_FRACTION = 0.05;
/** This many consecutive lines whose words are all on other lines are a shift, not errors. */
const MIN_SHIFTED_LINES = 3;
const MIN_MOVED_ANCHORS = 8;
const ADVICE = 'Pass --long-form to align the files whole, or --no-long-form to pair them by line.';

/** A word that occurs once in each file, alone or together with the next word. */
interface Anchor {
  /** Its token index in the second file. */
  readonly position: number;
  readonly firstLine: number;
  readonly secondLine: number;
}

/**
 * Compares pairing the plain-line `transcripts` by line with aligning them whole. Returns the reason
 * if whole is clearly right, and throws an `InputError` if some lines do not pair and it is not.
 */
export function findReasonToAlignWhole(transcripts: readonly Transcript[]): string | undefined {
  const pairedLines = selectLinesToPair(transcripts);
  const lines = pairedLines ?? transcripts.map(({ entries }) => [...entries.ids.keys()]);
  const [first] = transcripts;
  for (let index = 1; index < transcripts.length; index++) {
    const second = transcripts[index];
    const tokenizeFirst = (line: number): string[] => tokenizeLoosely(getEntryText(first, line));
    const tokenizeSecond = (line: number): string[] => tokenizeLoosely(getEntryText(second, line));
    const isUnpaired = (line: number): boolean => {
      const tokens = tokenizeFirst(lines[0][line]);
      return 2 * countSharedTokens(tokens, tokenizeSecond(lines[index][line])) <= tokens.length;
    };
    if (pairedLines && !mayHaveShift(lines[0].length, isUnpaired)) {
      continue;
    }
    const anchors = findAnchors(lines[0].map(tokenizeFirst), lines[index].map(tokenizeSecond));
    const ordered = findLongestOrderedSubsequence(anchors);
    const countByLine = anchors.filter(isOnSameLine).length;
    const counts = `${ordered.length} distinctive words pair with ${first.path} in order, and ${countByLine} by line`;
    if (2 * ordered.length <= anchors.length) {
      if (pairedLines && areLinesPermuted(anchors)) {
        const advice = 'Begin each line with an id, or pass --no-long-form to pair them by line.';
        const message = `The lines are in another order: ${counts}, of ${anchors.length}.`;
        throw InputError.fromMessage(second.path, `${message} ${advice}`);
      }
      continue;
    }
    const isClear = isClearlyGreater(ordered.length, countByLine);
    const shiftedLine = isClear ? undefined : findShiftedLine(ordered);
    if (shiftedLine !== undefined) {
      const location = `From line ${lines[index][shiftedLine] + 1}, the lines are shifted`;
      throw InputError.fromMessage(second.path, `${location}: ${counts}. ${ADVICE}`);
    }
    const hasSingleLine = lines[0].length === 1 || lines[index].length === 1;
    const minExtraCount = Math.max(MIN_EXTRA_ANCHORS, MIN_EXTRA_FRACTION * ordered.length);
    if (ordered.length - countByLine >= (hasSingleLine ? 1 : minExtraCount)) {
      return `in ${second.path}, ${counts}`;
    }
  }
  return undefined;
}

/** Spares a long file the full comparison, unless consecutive lines fail to pair somewhere in it. */
function mayHaveShift(lineCount: number, isUnpaired: (line: number) => boolean): boolean {
  if (lineCount <= SAMPLED_LINES) {
    return lineCount > 1;
  }
  const offsets = Array.from({ length: 2 * MIN_SHIFTED_LINES }, (_, offset) => offset);
  const startLines = [...new Array(lineCount - offsets.length + 1).keys()];
  return sampleEvenly(startLines, SAMPLED_LINES).some((line) =>
    offsets.every((offset) => isUnpaired(line + offset)),
  );
}

function isOnSameLine({ firstLine, secondLine }: Anchor): boolean {
  return firstLine === secondLine;
}

/** Anchors that match by chance are isolated. Those of a moved line share both of their lines. */
function areLinesPermuted(anchors: readonly Anchor[]): boolean {
  const movedAnchors = anchors.filter(
    (anchor, index) =>
      !isOnSameLine(anchor) &&
      anchor.firstLine === anchors[index - 1]?.firstLine &&
      anchor.secondLine === anchors[index - 1].secondLine,
  );
  return movedAnchors.length >= MIN_MOVED_ANCHORS && 3 * movedAnchors.length > anchors.length;
}

/** Returns the anchors in the order of `firstLines`, which like `secondLines` holds each line's tokens. */
function findAnchors(firstLines: string[][], secondLines: string[][]): Anchor[] {
  const [first, second] = [firstLines, secondLines].map((lines) => ({
    lineByToken: lines.flatMap((tokens, line) => tokens.map(() => line)),
    positionByNgram: indexNgrams(lines.flat()),
  }));
  const matches = new Int32Array(first.lineByToken.length).fill(-1);
  for (const [ngram, position] of first.positionByNgram) {
    const match = second.positionByNgram.get(ngram) ?? -1;
    if (position >= 0 && match >= 0 && matches[position] < 0) {
      matches[position] = match;
    }
  }
  return first.lineByToken.flatMap((firstLine, token) => {
    const position = matches[token];
    return position < 0 ? [] : { position, firstLine, secondLine: second.lineByToken[position] };
  });
}

/** The position of each unigram and bigram, or -1 if it occurs more than once. */
function indexNgrams(tokens: readonly string[]): Map<string, number> {
  const positionByNgram = new Map<string, number>();
  tokens.forEach((token, position) => {
    const bigrams = position + 1 < tokens.length ? [`${token} ${tokens[position + 1]}`] : [];
    for (const ngram of [token, ...bigrams]) {
      positionByNgram.set(ngram, positionByNgram.has(ngram) ? -1 : position);
    }
  });
  return positionByNgram;
}

/** The longest subsequence whose positions increase, by patience sorting. */
function findLongestOrderedSubsequence(anchors: readonly Anchor[]): Anchor[] {
  const tailPositions = new Int32Array(anchors.length);
  const tails: number[] = [];
  const predecessors = anchors.map(({ position }, index) => {
    const length = findLastIndexAtMost(tailPositions.subarray(0, tails.length), position - 1) + 1;
    tailPositions[length] = position;
    tails[length] = index;
    return tails[length - 1] ?? -1;
  });
  const subsequence: Anchor[] = [];
  for (let index = tails.at(-1) ?? -1; index >= 0; index = predecessors[index]) {
    subsequence.push(anchors[index]);
  }
  return subsequence.reverse();
}

/** The second file's line at which the first run of `MIN_SHIFTED_LINES` shifted lines begins. */
function findShiftedLine(anchors: readonly Anchor[]): number | undefined {
  let run: Anchor[] = [];
  for (const anchor of anchors) {
    if (isOnSameLine(anchor)) {
      run = [];
    } else if (anchor.firstLine !== run.at(-1)?.firstLine) {
      run.push(anchor);
    }
    if (run.length >= MIN_SHIFTED_LINES) {
      return run[0].secondLine;
    }
  }
  return undefined;
}
